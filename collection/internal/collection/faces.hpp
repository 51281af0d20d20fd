// Where two closed surfaces lie face to face, whatever their triangles.
#pragma once

#include <rubble/collection.hpp>

#include "collection/box_tree.hpp"

namespace rubble::cutting {

/// A triangle in the collection's frame.
struct Face {
  std::array<Vec3d, 3> corners;
  Vec3d normal;
  double area = 0;
  uint32_t piece = 0, triangle = 0;

  Extent extent() const { return extent_of(corners); }
};

/// Adds a piece's triangles that have an area.
void add_faces(const CollectionData& data, uint32_t piece, std::vector<Face>& faces);

/// Faces that can be searched.
class Faces {
 public:
  explicit Faces(std::vector<Face> faces = {});

  const std::vector<Face>& all() const { return faces_; }
  const BoxTree& tree() const { return tree_; }
  const Extent& extent() const { return extent_; }
  double area() const { return area_; }
  /// Distances below this are the rounding of the files that such faces come from; m.
  double tolerance() const;

  /// Where a whole line along an axis passes through the faces, in order.
  std::vector<Hit> hits_along(int axis, Vec3d through) const;
  /// Only for closed faces.
  bool encloses(Vec3d point) const;

 private:
  std::vector<Face> faces_;
  BoxTree tree_;
  Extent extent_;
  double area_ = 0;
};

/// What two faces share, midway between them.
struct Patch {
  std::array<const Face*, 2> faces{};
  double area = 0;
  Vec3d center;
  Vec3d normal;    ///< From the first face toward the second.
  Mat3d spread;    ///< As a bond's.
  double gap = 0;  ///< At the centre, and negative where the solids overlap; m.
};

/// Every patch where a face of each is turned toward the other, no more than `gap` in front of it
/// or `depth` behind.
std::vector<Patch> facing_patches(const Faces& first, const Faces& second, double gap,
                                  double depth);

/// A bond with its first and second piece replaced by these, which may come in either order.
inline Bond between(uint32_t first, uint32_t second, Bond bond) {
  bond.pieces = {std::min(first, second), std::max(first, second)};
  if (first > second) bond.normal = -bond.normal;
  return bond;
}

/// A sum of patches.
class Joint {
 public:
  void add(const Patch& patch);

  double area() const { return area_; }
  double gap() const { return gap_ / area_; }
  /// The area divided by the length; m.
  double width() const;
  /// Between the pieces of the first faces and of the second, which may come in either order.
  Bond bond(uint32_t first, uint32_t second) const;

 private:
  Mat3d spread() const;

  double area_ = 0;
  Vec3d origin_, first_normal_;
  // Each is weighted by area.
  double gap_ = 0;
  Vec3d offset_, normal_;
  Mat3d moment_;
};

}  // namespace rubble::cutting
