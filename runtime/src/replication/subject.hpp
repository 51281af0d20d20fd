// One of the server's objects, as it was after the last step.
#pragma once

#include "replication/layout.hpp"
#include "replication/packet.hpp"

namespace rubble::replication {

/// A body or a cluster.
struct Mover {
  Pose pose{};
  Build build{};
  float size = 1;  ///< m
};

/// All that a client is to know.
struct Picture {
  std::vector<Mark> marks;
  std::vector<Mover> movers;
  std::vector<uint32_t> steered;  ///< Of the movers.
  uint64_t revision = 1;          ///< Rises with any change, except to how the movers move.
};

class Subject {
 public:
  /// It must be in the world.
  Subject(const World& world, BodyOrPiece what, float min_size);

  /// Call it for each of its pieces that World::moved() or a removal lists, and then update().
  void notice(uint32_t piece) { stirred_.push_back(piece); }
  /// Looks again, `dt` seconds on. It is gone after an error.
  Result<void> update(const World& world, float dt);

  BodyOrPiece what() const { return what_; }
  bool is_gone() const { return gone_; }
  uint64_t fingerprint() const { return fingerprint_; }
  size_t piece_count() const { return velocities_.size(); }
  const Picture& picture() const { return picture_; }

 private:
  bool has_changed(const World& world) const;
  Result<void> redraw(const World& world);
  void follow(const World& world, Mover& mover, float dt);

  BodyOrPiece what_;
  float min_size_;
  uint64_t fingerprint_ = 0;
  bool gone_ = false;
  Picture picture_;
  Layout layout_;
  std::vector<uint8_t> broken_;
  std::vector<uint32_t> stirred_;
  std::vector<Vec3> velocities_;  // For each piece that is a mover's: that of the mover's centre.
};

}  // namespace rubble::replication
