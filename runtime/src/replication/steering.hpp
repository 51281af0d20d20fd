// Brings a client's body or cluster to where the server says that it is.
#pragma once

#include <rubble/world.hpp>

#include "replication/pose.hpp"

namespace rubble::replication {

/// The newest pose that has come for a body or a piece.
struct Sighting {
  Pose pose{};
  uint32_t sequence = 0;  ///< Zero if none has.
  double time = 0;        ///< s, on the server.
  bool done = false;      ///< It is of debris or a resting body, and has had its effect.
};

/// The step that a client is about to take.
struct Stride {
  double time = 0;  ///< s; the server's, as of a packet that would come now.
  float dt = 0;
  float pull = 0;  ///< The share of an error that it corrects.
};

/// Returns whether there is no more to do: it rests in its place, or the sighting is too old.
bool steer(World& world, BodyOrPiece what, const Sighting& sighting, const Build& build,
           const Stride& stride);

}  // namespace rubble::replication
