#include "directory.hpp"

#include <string>

#include "solver/checks.hpp"

namespace rubble {

using dynamics::kNone;

Error stale(const char* thing) {
  return {std::string("no such ") + thing + ": the handle is stale or empty"};
}

uint32_t Directory::body_of(BodyOrPiece what) const {
  if (!what.destructible) return ordinary_.exists(what.body) ? what.body.index : kNone;
  const clusters::Destructible* owner = destructibles_.all().find(what.destructible);
  return owner && what.piece < owner->pieces.size() ? owner->pieces[what.piece].body : kNone;
}

Result<uint32_t> Directory::find(BodyOrPiece what) const {
  if (const uint32_t body = body_of(what); body != kNone) return body;
  if (!what.destructible) return stale("body");
  const clusters::Destructible* owner = destructibles_.all().find(what.destructible);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_index("piece", what.piece, owner->pieces.size()); !valid)
    return valid.error();
  return Error{"piece " + std::to_string(what.piece) + " has been removed"};
}

BodyOrPiece Directory::owner_of(uint32_t collider, uint32_t body) const {
  const dynamics::Collider& info = dynamics_.colliders.info[collider];
  if (info.destructible == kNone) return ordinary_.id_of(body);
  return {destructibles_.all().id_at(info.destructible), info.piece};
}

}  // namespace rubble
