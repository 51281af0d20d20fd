// Between the handles that users hold and the solver's own bodies and colliders.
#pragma once

#include <rubble/handles.hpp>

#include "clusters/destructibles.hpp"
#include "ordinary_bodies.hpp"

namespace rubble {

class Directory {
 public:
  Directory(const dynamics::Dynamics& dynamics, const OrdinaryBodies& ordinary,
            const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), ordinary_(ordinary), destructibles_(destructibles) {}

  /// kNone if it is stale, removed or empty. A piece's body has the collection's frame, through
  /// every split.
  uint32_t body_of(BodyOrPiece what) const;
  /// Like body_of(), but says why there is none.
  Result<uint32_t> find(BodyOrPiece what) const;
  /// The collider must belong to `body`, though it may be buried in it.
  BodyOrPiece owner_of(uint32_t collider, uint32_t body) const;

 private:
  const dynamics::Dynamics& dynamics_;
  const OrdinaryBodies& ordinary_;
  const clusters::Destructibles& destructibles_;
};

/// For a handle that names no "body", "joint" and so on.
Error stale(const char* thing);

}  // namespace rubble
