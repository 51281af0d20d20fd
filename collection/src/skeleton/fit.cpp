#include <algorithm>

#include "collection/mass.hpp"
#include "collection/polyhedron.hpp"
#include "collection/skeleton.hpp"

namespace rubble {
namespace {

constexpr uint32_t kHullVertices = 32;
/// Of the whole character's volume. A hand has about 0.6%, and a finger 0.03%.
constexpr double kLeastVolume = 0.0025;
/// Of the whole skeleton's size.
constexpr float kLeastLength = 0.03f;

/// Turns y to a unit vector.
Quat from_y_to(Vec3 direction) {
  if (direction.y < -0.9999f) return {1, 0, 0, 0};
  return normalized(Quat{direction.z, 0, -direction.x, 1 + direction.y});
}

Vec3 axis_towards(Vec3 point) {
  return length_squared(point) > 1e-12f ? normalized(point) : Vec3{0, 1, 0};
}

double volume_of(const std::optional<Polyhedron>& hull) {
  return hull ? mass_properties(*hull).volume : 0;
}

/// Where an edge runs from one bone's part to another's, they meet in its middle.
std::vector<std::vector<Vec3>> points_by_bone(const rigging::Skin& skin, size_t bone_count) {
  std::vector<std::vector<Vec3>> points(bone_count);
  for (size_t i = 0; i < skin.positions.size(); ++i)
    points[skin.bones[i]].push_back(skin.positions[i]);
  for (const Triangle& triangle : skin.triangles)
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t a = triangle[corner], b = triangle[(corner + 1) % 3];
      if (skin.bones[a] == skin.bones[b]) continue;
      for (const uint32_t end : {a, b})
        points[skin.bones[end]].push_back((skin.positions[a] + skin.positions[b]) / 2);
    }
  return points;
}

std::optional<Polyhedron> hull_of(std::span<const Vec3> points) {
  return points.size() < 4 ? std::nullopt : convex_hull(points, kHullVertices);
}

}  // namespace

Result<void> fit_colliders(Skeleton& skeleton, float thickness) {
  if (!(thickness > 0 && thickness <= 10))
    return Error{"the bones' thickness must be more than zero, and at most 10"};
  const auto rest = pose_of(skeleton);
  if (!rest) return rest.error();
  Bounds bounds;
  for (const Transform& bone : *rest) bounds.add(bone.position);

  std::vector<Vec3> reaches(rest->size());
  for (Bone& bone : skeleton.bones) bone.collider = {};
  for (size_t child = 0; child < rest->size(); ++child) {
    const int32_t parent = skeleton.bones[child].parent;
    if (parent < 0) continue;
    const Vec3 tip = inverse((*rest)[parent]) * (*rest)[child].position;
    const float reach = length(tip);
    if (!(reach > kLeastLength * length(bounds.size()))) continue;
    skeleton.bones[parent].collider.parts.push_back(
        {Capsule{thickness * reach, reach}, tip / 2, from_y_to(tip / reach)});
    reaches[parent] += tip;
  }
  for (size_t bone = 0; bone < rest->size(); ++bone)
    skeleton.bones[bone].axis = axis_towards(reaches[bone]);
  return {};
}

Result<void> rigging::fit_colliders(Skeleton& skeleton, const Skin& skin) {
  const auto rest = pose_of(skeleton);
  if (!rest) return rest.error();
  std::vector<std::vector<Vec3>> points = points_by_bone(skin, rest->size());
  double whole = 0;
  for (const std::vector<Vec3>& part : points) whole += volume_of(hull_of(part));

  // Whether a bone has a part of its own, or is below one that has.
  std::vector<uint8_t> covered(rest->size());
  const auto has_heir = [&](const Bone& bone) { return bone.parent >= 0 && covered[bone.parent]; };
  for (size_t i = 0; i < rest->size(); ++i)
    covered[i] = !points[i].empty() || has_heir(skeleton.bones[i]);

  for (size_t i = rest->size(); i-- > 0;) {
    Bone& bone = skeleton.bones[i];
    std::vector<Vec3> own = points[i];
    for (Vec3& point : own) point = inverse((*rest)[i]) * point;
    const std::optional<Polyhedron> hull = hull_of(own);
    bone.collider = {};
    if (has_heir(bone) && volume_of(hull) < kLeastVolume * whole) {
      points[bone.parent].insert(points[bone.parent].end(), points[i].begin(), points[i].end());
    } else if (hull) {
      bone.collider.parts.push_back({Convex{hull->vertices}});
      bone.axis = axis_towards(Vec3(mass_properties(*hull).center));
    }
  }
  return {};
}

}  // namespace rubble
