#include "breaking/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "simd.hpp"

namespace rubble::breaking {
namespace {

/// The share of the pieces whose springs are softened, so that the rest may take longer steps.
constexpr double kSoftenedShare = 0.25;
/// The most that (angular frequency × time step)² may be. Damping lowers it from the usual 4.
constexpr double kStabilityLimit = 4 / (1 + 2 * double(kLookAhead));

/// Softening brings the strain at which a material cracks up to this, as far as it may.
constexpr float kCrackingStrain = 1e-3f, kMostSoftening = 0.1f;
/// A bond with less than this share of the area of its pieces' other bonds holds nothing up.
constexpr float kTrifle = 0.02f;
/// Even a bond with no strength must not start a wave at every jitter.
constexpr float kLeastSpeed = 0.01f;     // m/s
constexpr float kLeastStrength = 1e-2f;  // Pa

/// A material that is far stronger in compression than in tension fails from flaws, and a crack is
/// the worst of flaws. If it takes more than this strain to start one, the material is brittle.
constexpr float kFlawed = 4, kTearingStrain = 1.5e-4f, kMostBrittle = 5;

/// Up to this many pieces, looking at each is about as quick as searching a tree.
constexpr size_t kFewBalls = 4096;

/// 1 for a material that crumbles or tears, and more for one that shatters.
float brittleness(const Material& material) {
  if (material.compression < kFlawed * material.tension) return 1;
  return std::clamp(material.tension / (kTearingStrain * material.young_modulus), 1.0f,
                    kMostBrittle);
}

/// The power is fitted to the stress at which a crack of 10 cm runs in glass, pottery and stone.
float notched_share(const Material& material) {
  const float brittle = brittleness(material);
  return 1 / (brittle * brittle * std::sqrt(brittle));
}

Node make_node(const CollectionData& data, const Piece& piece, const Material& material) {
  Node node{.center = piece.center, .mass = piece.volume * material.density, .hulls = piece.hulls};
  node.modulus = softening_of(material) * material.young_modulus;
  node.impedance = std::sqrt(node.modulus * material.density);
  node.hardness = node.modulus * brittleness(material) * brittleness(material);
  node.friction = material.friction;
  node.inertia = piece.gyration * node.mass;
  node.inverse_inertia = invert_inertia(piece.gyration) * (1 / node.mass);
  for (const Hull& hull : piece.hulls.of(data.hulls))
    for (const Vec3 point : hull.points.of(data.hull_points))
      node.radius = std::max(node.radius, length(point));
  return node;
}

Spring make_spring(const Bond& bond, const Fabric::Seam& seam, const Fabric& fabric) {
  const float softening = std::min(softening_of(fabric.material_of(bond.pieces[0])),
                                   softening_of(fabric.material_of(bond.pieces[1])));
  const float compliance = bond.area / (softening * seam.stiffness);
  const auto reach = [&](float strength) {
    return fabric.physical ? std::max(strength, kLeastStrength) * compliance : kUnbreakable;
  };
  return {.pieces = bond.pieces,
          .center = bond.center,
          .normal = bond.normal,
          .area = bond.area,
          .stiffness = bond.area / compliance,
          .rocking = Mat3::identity() * trace(bond.spread) - bond.spread,
          .tension = reach(seam.tension),
          .shear = reach(seam.shear),
          .compression = reach(seam.compression),
          .notched = std::max(notched_share(fabric.material_of(bond.pieces[0])),
                              notched_share(fabric.material_of(bond.pieces[1])))};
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
  network.neighbours.resize(rows);
  for (uint32_t bond = 0; bond < network.springs.size(); ++bond)
    for (const uint32_t piece : network.springs[bond].pieces) {
      Range& bonds = network.nodes[piece].bonds;
      network.bonds_by_piece[bonds.end()] = bond;
      network.neighbours[bonds.end()] = network.springs[bond].other(piece);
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

/// Sets the time step that most pieces of each material can bear, and softens the springs of the
/// others. A softened spring breaks at the same stress as before.
void stabilise(Network& network, const Fabric& fabric) {
  std::vector<double> bounds(network.nodes.size());
  std::vector<std::vector<double>> by_material(fabric.materials.size());
  for (uint32_t piece = 0; piece < bounds.size(); ++piece) {
    bounds[piece] = squared_frequency_bound(network, piece);
    if (bounds[piece] > 0) by_material[fabric.piece_materials[piece]].push_back(bounds[piece]);
  }
  double allowed = 0;
  for (std::vector<double>& bonded : by_material) {
    if (bonded.empty()) continue;
    std::sort(bonded.begin(), bonded.end());
    allowed = std::max(allowed, bonded[size_t(double(bonded.size() - 1) * (1 - kSoftenedShare))]);
  }
  network.time_step =
      allowed > 0 ? float(std::sqrt(kStabilityLimit / allowed)) : std::numeric_limits<float>::max();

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

/// The short side of the rectangle that has the face's area and polar moment.
double narrow_width(const Bond& bond) {
  const double squares = 12.0 * trace(bond.spread), area = bond.area;
  return (std::sqrt(squares + 2 * area) - std::sqrt(std::max(squares - 2 * area, 0.0))) / 2;
}

void set_limits(Network& network, const Collection& collection, const Fabric& fabric) {
  std::vector<float> areas(network.nodes.size());
  double area = 0, widths = 0;
  for (const Bond& bond : collection.bonds()) {
    for (const uint32_t piece : bond.pieces) areas[piece] += bond.area;
    area += bond.area;
    widths += bond.area * narrow_width(bond);
  }
  if (area > 0) network.thickness = float(widths / area);

  network.bond_limits.resize(network.springs.size());
  std::vector<float> crushing(network.nodes.size(), kUnbreakable);
  for (uint32_t bond = 0; fabric.physical && bond < network.springs.size(); ++bond) {
    const Spring& spring = network.springs[bond];
    const Fabric::Seam& seam = fabric.seams[bond];
    const auto [a, b] = spring.pieces;
    if (!seam.is_breakable() || spring.area < kTrifle * std::min(areas[a], areas[b])) continue;
    const float impedance = std::max(network.nodes[a].impedance, network.nodes[b].impedance);
    const float stress =
        std::max(std::min({seam.tension, seam.shear, seam.compression}), kLeastSpeed * impedance);
    network.bond_limits[bond] = {stress / impedance, stress};
    network.limits.include(network.bond_limits[bond]);
    for (const uint32_t piece : spring.pieces)
      crushing[piece] =
          std::min(crushing[piece], std::max(stress, seam.compression / 8) / impedance);
  }
  for (const float speed : crushing)
    if (speed < kUnbreakable) network.crushing_speed = std::max(network.crushing_speed, speed);
}

/// A strong piece must pass on a wave that could break a weak one behind it.
void set_gives(Network& network) {
  for (Node& node : network.nodes) node.give = node.radius;
  for (const Spring& spring : network.springs) {
    const float give = std::min({spring.tension, spring.shear, spring.compression,
                                 network.limits.stress * spring.area / spring.stiffness});
    for (const uint32_t piece : spring.pieces)
      network.nodes[piece].give = std::min(network.nodes[piece].give, give);
  }
}

}  // namespace

float softening_of(const Material& material) {
  return std::clamp(material.tension / (kCrackingStrain * material.young_modulus), kMostSoftening,
                    1.0f);
}

Network::Network(const Collection& collection, const Fabric& fabric) {
  nodes.reserve(collection.pieces().size());
  double volume_speed = 0;
  for (const Piece& piece : collection.pieces()) {
    const Material& material = fabric.material_of(uint32_t(nodes.size()));
    nodes.push_back(make_node(collection.data(), piece, material));
    balls.emplace_back(piece.center, nodes.back().radius);
    volume_speed += double(piece.volume) * nodes.back().impedance / material.density;
  }
  wave_speed = float(volume_speed / collection.volume());
  springs.reserve(collection.bonds().size());
  for (const Bond& bond : collection.bonds())
    springs.push_back(make_spring(bond, fabric.seams[springs.size()], fabric));
  list_bonds_by_piece(*this);
  stabilise(*this, fabric);
  set_limits(*this, collection, fabric);
  set_gives(*this);
  if (balls.size() <= kFewBalls) return;
  std::vector<Bounds> boxes;
  boxes.reserve(balls.size());
  for (const auto& [center, radius] : balls) boxes.push_back(Bounds{center, center}.grown(radius));
  ball_tree.emplace(resolve(Simd::Best), boxes);
}

Mat3 invert_inertia(const Mat3& inertia) {
  const Mat3d wide(inertia);
  return Mat3(inverse(wide + Mat3d::identity() * (1e-5 * trace(wide))));
}

}  // namespace rubble::breaking
