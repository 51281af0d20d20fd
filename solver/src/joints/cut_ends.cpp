// Joints on pieces that are cut at run time.
#include <algorithm>

#include "joints/joints.hpp"

namespace rubble::joints {
namespace {

/// About how far a point of the collection's frame is outside a piece; negative inside.
float height_above(const clusters::Asset& asset, uint32_t id, Vec3 point) {
  const Piece& piece = asset.collection.pieces()[id];
  float least = Bounds::kFar;
  for (const collision::Geometry& geometry : piece.hulls.of(asset.hulls)) {
    float height = -Bounds::kFar;
    for (uint32_t face = 0; face < geometry.hull.face_count(); ++face)
      height = std::max(height,
                        geometry.hull.height_above(face, point - piece.center - geometry.center));
    least = std::min(least, height);
  }
  return least;
}

uint32_t nearest_fragment(const clusters::Asset& asset, const CutEvent& cut, Vec3 point) {
  uint32_t best = cut.first;
  for (uint32_t piece = cut.first + 1; piece < cut.first + cut.count; ++piece)
    if (height_above(asset, piece, point) < height_above(asset, best, point)) best = piece;
  return best;
}

}  // namespace

void Joints::follow_cuts(const clusters::Destructibles& destructibles) {
  for (const CutEvent& cut : events_.cuts) {
    const clusters::Asset& asset = *destructibles.all()[cut.destructible.index].asset;
    all_.for_each([&](JointId id, Joint& joint) {
      for (const int side : {0, 1}) {
        BodyOrPiece& what = side == 0 ? joint.options.a : joint.options.b;
        if (what.destructible != cut.destructible) continue;
        if (what.piece == cut.piece) {
          fragments_.try_emplace({id, side}, 1, cut.piece);
          what.piece = nearest_fragment(asset, cut, Vec3(joint.mounts[side].point));
        }
        const auto known = fragments_.find({id, side});
        if (known == fragments_.end() || std::erase(known->second, cut.piece) == 0) continue;
        for (uint32_t i = 0; i < cut.count; ++i) known->second.push_back(cut.first + i);
        changed_ = true;
      }
    });
  }
  follow();
}

std::vector<dynamics::Ties::Thing> Joints::things_at(JointId id, int side) const {
  const JointOptions& options = all_[id.index].options;
  const BodyOrPiece what = side == 0 ? options.a : options.b;
  if (!what.destructible) return {{dynamics::kNone, what.body.index}};
  const auto known = fragments_.find({id, side});
  if (known == fragments_.end()) return {{what.destructible.index, what.piece}};
  std::vector<dynamics::Ties::Thing> things;
  for (const uint32_t piece : known->second) things.emplace_back(what.destructible.index, piece);
  return things;
}

}  // namespace rubble::joints
