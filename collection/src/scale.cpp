#include "collection/scale.hpp"

#include <cmath>
#include <utility>

#include "collection/mass.hpp"

namespace rubble {
namespace {

class Stretch {
 public:
  explicit Stretch(Vec3 factors)
      : factors_(factors),
        inverse_{1 / factors_.x, 1 / factors_.y, 1 / factors_.z},
        determinant_(factors_.x * factors_.y * factors_.z) {}

  bool mirrors() const { return determinant_ < 0; }
  Vec3 point(Vec3 p) const { return Vec3(multiply(Vec3d(p), factors_)); }
  Vec3 normal(Vec3 n) const { return Vec3(normalized(multiply(Vec3d(n), inverse_))); }
  float volume(float v) const { return float(v * std::abs(determinant_)); }
  float area(float a, Vec3 n) const {
    return float(a * std::abs(determinant_) * length(multiply(normalized(Vec3d(n)), inverse_)));
  }

  Mat3d second_moment(const Mat3d& m) const {
    const Mat3d f = Mat3d::outer(factors_, factors_);
    return {multiply(m.x, f.x), multiply(m.y, f.y), multiply(m.z, f.z)};
  }
  Mat3 gyration(const Mat3& before) const {
    const Mat3d g(before);
    const Mat3d moment = second_moment(Mat3d::identity() * (trace(g) / 2) - g);
    return rounded_gyration(Mat3d::identity() * trace(moment) - moment);
  }

 private:
  Vec3d factors_, inverse_;
  double determinant_;
};

}  // namespace

Result<Collection> scaled(const Collection& collection, Vec3 factors) {
  if (!is_finite(factors) || factors.x == 0 || factors.y == 0 || factors.z == 0)
    return Error{"a scale must be finite and not zero"};
  if (factors == Vec3{1, 1, 1}) return collection;

  const Stretch stretch(factors);
  CollectionData data = collection.data();
  for (Vec3& position : data.mesh.positions) position = stretch.point(position);
  for (Vec3& normal : data.mesh.normals) normal = stretch.normal(normal);
  for (Vec3& point : data.hull_points) point = stretch.point(point);
  if (stretch.mirrors())
    for (Triangle& triangle : data.mesh.triangles) std::swap(triangle[1], triangle[2]);
  for (Piece& piece : data.pieces) {
    piece.center = stretch.point(piece.center);
    piece.volume = stretch.volume(piece.volume);
    piece.gyration = stretch.gyration(piece.gyration);
  }
  for (Bond& bond : data.bonds) {
    bond.area = stretch.area(bond.area, bond.normal);
    bond.center = stretch.point(bond.center);
    bond.normal = stretch.normal(bond.normal);
    bond.spread = Mat3(stretch.second_moment(Mat3d(bond.spread)));
  }
  auto result = Collection::create(std::move(data));
  if (!result) return Error{"the scale is too extreme: after it, " + result.error().message};
  return result;
}

}  // namespace rubble
