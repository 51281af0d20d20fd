// The game's own copy of a world. Only the game's thread touches it.
#pragma once

#include <rubble/scene.hpp>
#include <set>

#include "scene/messages.hpp"

namespace rubble::scene {

/// What the game knows of one thing.
struct Record {
  enum class Stage : uint8_t {
    Coming,
    Present,
    Dropped,  ///< The game has removed it, and the world has yet to say so.
    Gone,     ///< It is kept for this frame, for its user pointer.
  };
  /// A body, a piece or a bone, over the last step in which it moved.
  struct Part {
    Transform from, to;
    uint64_t step = 0;  ///< Counted from 1; zero if it jumped.
    bool known = false;
    bool listed = false;   ///< Among those to blend.
    bool changed = false;  ///< In some way that its pose may not show.
  };

  Proxy name;
  ProxyOptions options{};
  Stage stage = Stage::Coming;
  Proxy handle{};
  Form form{};
  CharacterBone bone{};
  std::set<Proxy> bodies{};  ///< Of a character.
  std::vector<Part> parts{};
  // For each part.
  std::vector<Transform> poses{};
  std::vector<float> scales{};
  std::vector<PieceState> states{};  ///< Empty until one is sent.
  std::vector<uint8_t> bonds{};
  std::optional<JointState> joint{};

  bool is_live() const { return stage <= Stage::Present; }
};

class View {
 public:
  explicit View(Simd simd) : copy(simd) {}

  /// By its name or by its handle; null if there is no record.
  Record* find(const Proxy& proxy);
  void expect(Proxy name, const ProxyOptions& options) { records_[name] = {name, options}; }
  void drop(Record& record);
  void set_options(Record& record, const ProxyOptions& options);
  /// From the world's handle, which a query found.
  BodyOrPiece name_of(BodyOrPiece handle) const;

  /// Begins a frame with these. `clock` is the moment to draw, in steps, and one step early.
  void show(std::vector<Report> reports, double clock);
  uint64_t steps() const { return steps_; }

  QueryCopy copy;
  Events events;
  std::vector<CommandError> errors;
  std::vector<Proxy> added, removed;
  std::vector<BodyOrPiece> moved;
  FrameStats stats;
  double time = 0;

 private:
  void forget_last_frame();
  void apply(Update& update);
  void arrive(Presence& presence);
  void depart(Record& record);
  void move(Record& record, const Move& move, bool stepped);
  void blend_parts(float share);

  ProxyMap<Record> records_;     // By names.
  ProxyMap<Record*> by_handle_;  // Of bodies and destructibles.
  std::vector<std::pair<Record*, uint32_t>> blending_;
  std::vector<Proxy> gone_;  // In this frame.
  uint64_t steps_ = 0;
};

}  // namespace rubble::scene
