// The names of what is in a world.
#pragma once

#include <compare>
#include <cstdint>
#include <rubble/id.hpp>

namespace rubble {

using BodyId = Id<struct BodyTag>;
using DestructibleId = Id<struct DestructibleTag>;
using FieldId = Id<struct FieldTag>;
using JointId = Id<struct JointTag>;

/// An ordinary body, or one piece of a destructible. The default one names nothing.
struct BodyOrPiece {
  BodyId body;
  DestructibleId destructible;
  uint32_t piece = 0;

  BodyOrPiece() = default;
  BodyOrPiece(BodyId body) : body(body) {}
  BodyOrPiece(DestructibleId destructible, uint32_t piece)
      : destructible(destructible), piece(piece) {}

  explicit operator bool() const { return body || destructible; }
  friend auto operator<=>(const BodyOrPiece&, const BodyOrPiece&) = default;
};

}  // namespace rubble
