#include "direction/damages.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "directory.hpp"
#include "solver/checks.hpp"

namespace rubble::direction {
namespace {

/// A point that a ray found on a surface counts as in it, within this share of a piece's radius.
constexpr float kSkin = 0.005f;

collision::SweptBox box_around(const Damage& damage, float radius) {
  return {Bounds{damage.position, damage.position}.grown(radius), damage.path};
}

/// The point of the damage's line that is nearest to `point`.
Vec3d nearest_on_line(const Damage& damage, Vec3 point) {
  const Vec3d start(damage.position), path(damage.path);
  if (damage.path == Vec3{}) return start;
  return start +
         path * std::clamp(dot(Vec3d(point) - start, path) / length_squared(path), 0.0, 1.0);
}

bool reaches(const Damage& damage, float radius, const collision::Placed& hull,
             collision::Prober& prober) {
  const Vec3d center(hull.pose.position), nearest = nearest_on_line(damage, hull.pose.position);
  const double distance = length(nearest - center);
  if (distance <= radius) return true;
  const double reach = radius + hull.geometry.outer_radius();
  if (distance > reach) return false;

  // Only the stretch of the line that is near the hull, so that a long one loses no precision.
  const Vec3d from(damage.position), path(damage.path);
  const double whole = length(path), before = std::min(length(nearest - from), reach),
               after = std::min(whole - length(nearest - from), reach);
  const Vec3d way = whole > 0 ? path / whole : Vec3d{};
  const collision::Geometry sphere = collision::Geometry::sphere(radius);
  const collision::Placed start{sphere, {Vec3(nearest - way * before - center)}},
      obstacle{hull.geometry, {{}, hull.pose.rotation}};
  return prober.overlap(start, obstacle) ||
         (before + after > 0 && prober.cast(start, Vec3(way), float(before + after), obstacle));
}

}  // namespace

Result<void> Damages::add(const Damage& damage) {
  if (auto valid = checks::of(damage); !valid) return valid;
  if (damage.only != DestructibleId{} && !destructibles_.all().find(damage.only))
    return stale("destructible");
  pending_.push_back(damage);
  return {};
}

void Damages::shift_origin(Vec3 origin) {
  for (Damage& damage : pending_) damage.position -= origin;
}

void Damages::find_pieces(const Damage& damage, float radius, uint32_t body) {
  reached_.clear();
  for (const uint32_t collider : nearby_.colliders(body, box_around(damage, radius))) {
    const uint32_t piece = dynamics_.colliders.info[collider].piece;
    if ((reached_.empty() || reached_.back() != piece) &&
        reaches(damage, radius, nearby_.place(body, collider), prober_))
      reached_.push_back(piece);
  }
}

void Damages::harm(const Damage& damage, uint32_t body) {
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster || cluster->pieces.size() < 2) return;
  const auto& all = destructibles_.all();
  if (damage.only != DestructibleId{} && damage.only != all.id_at(cluster->destructible)) return;

  const bool whole_pieces = damage.radius == 0;
  find_pieces(damage, whole_pieces ? kSkin * dynamics_.bodies.grain[body] : damage.radius, body);
  harms_.clear();
  for (const uint32_t piece : reached_) {
    for (const clusters::Asset::Link& link : all[cluster->destructible].asset->links_of(piece)) {
      // A face is what two pieces have in common, so it is within reach if both of them are.
      const bool both = std::binary_search(reached_.begin(), reached_.end(), link.piece);
      if (both ? piece < link.piece : whole_pieces) harms_.push_back({link.bond, damage.amount});
    }
  }
  if (!harms_.empty()) destructibles_.harm_bonds(body, harms_, BreakCause::Damage);
}

void Damages::apply() {
  for (const Damage& damage : pending_) {
    nearby_.forget();
    // Bodies' boxes are not tight, but need not be loose enough for the skin.
    constexpr float kSlack = 0.01f;
    for (const uint32_t body : nearby_.bodies(box_around(damage, damage.radius + kSlack)))
      harm(damage, body);
  }
  pending_.clear();
}

}  // namespace rubble::direction
