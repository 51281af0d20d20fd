#include "breaking/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace rubble::breaking {
namespace {

/// The share of the pieces whose springs are softened, so that the rest may take longer steps.
constexpr double kSoftenedShare = 0.25;
/// The most that (angular frequency × time step)² may be. Damping lowers it from the usual 4.
constexpr double kStabilityLimit = 4 / (1 + 2 * double(kLookAhead));

Node make_node(const CollectionData& data, const Piece& piece, float density) {
  Node node{.center = piece.center, .mass = piece.volume * density, .hulls = piece.hulls};
  node.inertia = piece.gyration * node.mass;
  node.inverse_inertia = invert_inertia(piece.gyration) * (1 / node.mass);
  for (const Hull& hull : piece.hulls.of(data.hulls))
    for (const Vec3 point : hull.points.of(data.hull_points))
      node.radius = std::max(node.radius, length(point));
  return node;
}

Spring make_spring(const Bond& bond, const Fabric::Seam& seam) {
  const float compliance = bond.area / (kSoftening * seam.stiffness);
  return {.pieces = bond.pieces,
          .center = bond.center,
          .normal = bond.normal,
          .area = bond.area,
          .stiffness = bond.area / compliance,
          .rocking = Mat3::identity() * trace(bond.spread) - bond.spread,
          .tension = seam.tension * compliance,
          .shear = seam.shear * compliance,
          .compression = seam.compression * compliance};
}

void list_bonds_by_piece(Network& network) {
  for (const Spring& spring : network.springs)
    for (const uint32_t piece : spring.pieces) ++network.nodes[piece].bonds.count;
  uint32_t rows = 0;
  for (Node& node : network.nodes) {
    node.bonds.first = rows;
    rows += std::exchange(node.bonds.count, 0);
  }
  network.bonds_by_piece.resize(rows);
  for (uint32_t bond = 0; bond < network.springs.size(); ++bond)
    for (const uint32_t piece : network.springs[bond].pieces) {
      Range& bonds = network.nodes[piece].bonds;
      network.bonds_by_piece[bonds.end()] = bond;
      ++bonds.count;
    }
}

/// A 6 × 6 matrix over translation and rotation, as [a b; c d].
struct Matrix6 {
  Mat3d a, b, c, d;
};

/// At most 12% above the greatest eigenvalue, given that none is negative: it is the 16th root of
/// the sum of their 16th powers.
double eigenvalue_bound(Matrix6 m) {
  const double sum = trace(m.a) + trace(m.d);
  if (!(sum > 0)) return 0;
  m = {m.a * (1 / sum), m.b * (1 / sum), m.c * (1 / sum), m.d * (1 / sum)};
  for (int i = 0; i < 4; ++i)
    m = {m.a * m.a + m.b * m.c, m.a * m.b + m.b * m.d, m.c * m.a + m.d * m.c,
         m.c * m.b + m.d * m.d};
  return sum * std::sqrt(std::sqrt(std::sqrt(std::sqrt(trace(m.a) + trace(m.d)))));
}

/// No mode of the network has a squared angular frequency above the greatest of these. Each is
/// twice what the piece has among neighbours held still, since they may swing against it.
double squared_frequency_bound(const Network& network, uint32_t piece) {
  const Node& node = network.nodes[piece];
  double pulling = 0;
  Mat3d coupling, turning;
  for (const uint32_t bond : network.bonds_of(piece)) {
    const Spring& spring = network.springs[bond];
    const Vec3d arm = Vec3d(spring.center) - Vec3d(node.center);
    const Mat3d crossing{{0, arm.z, -arm.y}, {-arm.z, 0, arm.x}, {arm.y, -arm.x, 0}};
    pulling += spring.stiffness;
    coupling += crossing * spring.stiffness;
    turning += (Mat3d(spring.rocking) - crossing * crossing) * spring.stiffness;
  }
  const double inverse_mass = 1.0 / node.mass;
  const Mat3d inverse_inertia(node.inverse_inertia);
  return 2 * eigenvalue_bound({Mat3d::identity() * (pulling * inverse_mass),
                               transposed(coupling) * inverse_mass, inverse_inertia * coupling,
                               inverse_inertia * turning});
}

/// Sets the time step that most pieces can bear, and softens the springs of the others. A softened
/// spring breaks at the same stress as before.
void stabilise(Network& network) {
  std::vector<double> bounds(network.nodes.size()), bonded;
  for (uint32_t piece = 0; piece < bounds.size(); ++piece) {
    bounds[piece] = squared_frequency_bound(network, piece);
    if (bounds[piece] > 0) bonded.push_back(bounds[piece]);
  }
  network.time_step = std::numeric_limits<float>::max();
  if (bonded.empty()) return;
  std::sort(bonded.begin(), bonded.end());
  const double allowed = bonded[size_t(double(bonded.size() - 1) * (1 - kSoftenedShare))];
  network.time_step = float(std::sqrt(kStabilityLimit / allowed));

  for (Spring& spring : network.springs) {
    const auto excess =
        float(std::max(bounds[spring.pieces[0]], bounds[spring.pieces[1]]) / allowed);
    if (excess <= 1) continue;
    spring.stiffness /= excess;
    spring.tension *= excess;
    spring.shear *= excess;
    spring.compression *= excess;
  }
}

}  // namespace

Network::Network(const Collection& collection, const Fabric& fabric)
    : density(fabric.materials[0].density),
      modulus(kSoftening * fabric.materials[0].young_modulus),
      tension(fabric.materials[0].tension),
      compression(fabric.materials[0].compression),
      wave_speed(std::sqrt(modulus / density)),
      critical_speed(tension / (density * wave_speed)) {
  nodes.reserve(collection.pieces().size());
  for (const Piece& piece : collection.pieces())
    nodes.push_back(
        make_node(collection.data(), piece, fabric.material_of(uint32_t(nodes.size())).density));
  springs.reserve(collection.bonds().size());
  for (const Bond& bond : collection.bonds())
    springs.push_back(make_spring(bond, fabric.seams[springs.size()]));
  list_bonds_by_piece(*this);
  stabilise(*this);

  for (uint32_t piece = 0; piece < nodes.size(); ++piece) {
    float& give = nodes[piece].give = nodes[piece].radius;
    for (const uint32_t bond : bonds_of(piece))
      give =
          std::min({give, springs[bond].tension, springs[bond].shear, springs[bond].compression});
  }
}

Mat3 invert_inertia(const Mat3& inertia) {
  const Mat3d wide(inertia);
  return Mat3(inverse(wide + Mat3d::identity() * (1e-5 * trace(wide))));
}

}  // namespace rubble::breaking
