// What importers need to make a skeleton.
#pragma once

#include <rubble/skeleton.hpp>
#include <span>

namespace rubble::rigging {

/// Any linear map, then a translation.
struct Affine {
  Mat3d linear = Mat3d::identity();
  Vec3d position{};

  friend Vec3d operator*(const Affine& a, Vec3d point) { return a.linear * point + a.position; }
  friend Affine operator*(const Affine& a, const Affine& b) {
    return {a.linear * b.linear, a * b.position};
  }
};

/// The nearest rotation. A mirror is taken to be along x.
Quat rotation_of(Mat3d linear);

/// Like pose_of(), with the scales. The skeleton and the clip must be valid.
std::vector<Affine> frames_of(const Skeleton& skeleton, const Clip& clip = {}, float time = 0);

/// A mesh at rest, in the skeleton's frame.
struct Skin {
  std::vector<Vec3> positions;
  std::vector<uint32_t> bones;  ///< For each vertex, the one that moves it most.
  std::vector<Triangle> triangles;
};

/// Gives each bone the convex hull of its part of the skin. Small parts go to their parents.
Result<void> fit_colliders(Skeleton& skeleton, const Skin& skin);

}  // namespace rubble::rigging
