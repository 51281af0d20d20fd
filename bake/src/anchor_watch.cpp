#include "anchor_watch.hpp"

#include <algorithm>

#include "fields/region.hpp"
#include "job.hpp"

namespace rubble::baking {
namespace {

float radius_of(const Piece& piece, const CollectionData& data) {
  float radius = 0;
  for (const Hull& hull : piece.hulls.of(data.hulls))
    for (const Vec3 point : hull.points.of(data.hull_points))
      radius = std::max(radius, length(point));
  return radius;
}

/// Errs only towards yes: for a near miss of something that another anchor holds.
bool holds_something(const Region& region, const Simulation& simulation) {
  for (const Roster::Entry& entry : simulation.roster().entries()) {
    const CollectionData& data = entry.collection.data();
    for (uint32_t piece = 0; piece < data.pieces.size(); ++piece) {
      const PieceState state = *simulation.world().piece(entry.id, entry.pieces[piece]);
      if (state.fixed &&
          may_reach(region, state.center, 1.01f * radius_of(data.pieces[piece], data)))
        return true;
    }
  }
  return false;
}

}  // namespace

AnchorWatch::AnchorWatch(const SceneFile& scene) {
  for (const SceneFile::PlacedField& entry : scene.fields)
    if (std::holds_alternative<Anchor>(entry.field.effect)) waiting_.push_back(entry);
}

void AnchorWatch::check(const Simulation& simulation, const JobContext& context) {
  // The world rounds a field's start to a step, so look on either side of it.
  const double now = simulation.world().time(), step = 1 / simulation.scene().fps;
  std::erase_if(waiting_, [&](const SceneFile::PlacedField& anchor) {
    if (now < anchor.field.start - step) return false;
    Region region = anchor.field.region;
    region.pose = Transform{anchor.field.position, anchor.field.rotation} * region.pose;
    if (holds_something(region, simulation)) return true;
    if (anchor.field.start > 0 && now < anchor.field.start + 2 * step) return false;
    warn(context, anchor.place + ": the anchor holds nothing: no piece reaches into its region");
    return true;
  });
}

}  // namespace rubble::baking
