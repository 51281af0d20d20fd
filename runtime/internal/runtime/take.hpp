// Turns a running world into a cache's frames. Its user says when they fall.
#pragma once

#include <map>
#include <rubble/cache.hpp>
#include <set>
#include <string>
#include <vector>

#include "collection/cache_writer.hpp"
#include "runtime/roster.hpp"

namespace rubble::recording {

class Take {
 public:
  /// The writer's destructibles must be the roster's, and it must have no bodies yet. The world
  /// must outlive the take.
  Take(const World& world, CacheWriter writer, double fps, Roster roster = {});

  Result<void> add(std::string name, DestructibleId id);
  Result<void> add(std::string name, BodyId id, const Shape& shape);
  /// A body's track that is absent until it is attached. Parts are numbered from 0, as they come.
  Result<void> add_part(std::string name, const Shape& shape);
  /// From now on the part follows that body, at a place in its frame. It gets the body's events,
  /// unless another track does.
  void attach(uint32_t part, BodyId id, const Transform& offset = {});

  /// Takes in the cuts and events of the world's last step, for the next frame.
  Result<void> follow_step();
  /// The world as it is now. The last frame gets its bonds' damage and load, due or not.
  Result<void> add_frame(bool is_last = false);

  CacheWriter& writer() { return writer_; }
  uint32_t frame_count() const { return frame_count_; }

 private:
  struct Body {
    BodyId id;
    Transform pose{};  ///< The last that it had.
    Transform offset{};
  };
  struct Happening {
    BodyOrPiece what;
    CacheEvent event;
  };

  bool has(BodyOrPiece what) const;
  void note(CacheEvent::Kind kind, const DebrisEvent& dust, CacheEvent details = {});
  void note_events();
  Result<void> check_piece_counts() const;
  Result<void> add_bonds(bool with_sample);
  void add_pieces(CacheFrame& frame);
  void add_bodies(CacheFrame& frame);
  std::vector<CacheEvent> take_events();

  const World* world_;
  CacheWriter writer_;
  uint32_t frames_per_sample_;
  Roster roster_;
  std::vector<std::vector<Transform>> last_poses_;  // For each of the roster's entries.
  std::vector<Body> bodies_;
  std::map<BodyId, uint32_t> body_places_;
  std::vector<uint32_t> parts_;  // Their places in `bodies_`.
  // Since the last frame.
  std::vector<Happening> happenings_;
  std::set<DestructibleId> changed_;  // Their bonds may have broken.
  uint32_t frame_count_ = 0;
};

}  // namespace rubble::recording
