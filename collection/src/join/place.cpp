#include "collection/place.hpp"

#include "collection/mass.hpp"

namespace rubble {

void place(CollectionData& data, const Transform& pose) {
  for (Piece& piece : data.pieces) piece.center = pose * piece.center;
  for (Bond& bond : data.bonds) bond.center = pose * bond.center;
  if (pose.rotation == Quat{}) return;

  const Mat3d turn(to_matrix(pose.rotation));
  const auto turned = [&](const Mat3& m) { return turn * Mat3d(m) * transposed(turn); };
  for (Vec3& position : data.mesh.positions) position = pose.rotation * position;
  for (Vec3& normal : data.mesh.normals) normal = pose.rotation * normal;
  for (Vec3& point : data.hull_points) point = pose.rotation * point;
  for (Piece& piece : data.pieces) piece.gyration = rounded_gyration(turned(piece.gyration));
  for (Bond& bond : data.bonds) {
    bond.normal = pose.rotation * bond.normal;
    bond.spread = Mat3(turned(bond.spread));
  }
}

}  // namespace rubble
