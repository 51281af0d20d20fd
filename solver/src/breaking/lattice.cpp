#include "breaking/lattice.hpp"

#include <algorithm>

namespace rubble::breaking {
namespace {

/// A piece's springs join once it has moved by this share of what would break the first of them.
constexpr float kStir = 0.1f;
/// A spring is calm below this share of its least strength. Above 0.7 a break could be missed.
constexpr float kCalm = 0.4f;

/// The cosine between the faces of two bonds that lie in one line.
constexpr float kStraight = 0.9f;

/// A load under this share of a sound bond's strength does no harm, however often it comes.
constexpr float kFatigueLimit = 0.6f;
/// The damage from a load that all but breaks a sound bond.
constexpr float kMostWear = 0.25f;

/// For most of a collection this big, the limits of the whole serve, and are quicker to find.
constexpr size_t kManyPieces = 256;

float square(float value) { return value * value; }

}  // namespace

Limits Cluster::find_limits() const {
  if (pieces.size() >= kManyPieces && 2 * pieces.size() > network->nodes.size()) {
    Limits limits = network->limits;
    for (size_t bond = 0; bond < damage.size(); ++bond)
      if (damage[bond] > 0 && !broken[bond])
        limits.include(network->bond_limits[bond], std::max(1 - damage[bond], kLeastSoundness));
    return limits;
  }
  Limits limits;
  for (const uint32_t piece : pieces)
    for (const uint32_t bond : network->bonds_of(piece))
      if (!broken[bond])
        limits.include(network->bond_limits[bond], std::max(soundness(bond), kLeastSoundness));
  return limits;
}

void Lattice::clear() {
  for (const uint32_t piece : members_) node_of_[piece] = kOutside;
  for (auto* list : {&members_, &pieces_, &bonds_, &breaks_}) list->clear();
  for (auto* list : {&twists_, &wrenches_}) list->clear();
  stirred_.clear();
  nodes_.clear();
  springs_.clear();
}

void Lattice::reset(const Cluster& cluster, Vec3 origin) {
  clear();
  cluster_ = cluster;
  origin_ = origin;
  confine(origin, Bounds::kFar);
  rigid_ = false;
  node_of_.resize(std::max(node_of_.size(), cluster.network->nodes.size()), kOutside);
  spring_of_.resize(std::max(spring_of_.size(), cluster.network->springs.size()));
  springs_.reserve(padded(cluster.network->springs.size()) / kMaxLanes);
  members_.assign(cluster.pieces.begin(), cluster.pieces.end());
  for (const uint32_t piece : members_) node_of_[piece] = kNoNode;
}

void Lattice::reset(const Cluster& cluster, Vec3 center, float inverse_mass,
                    const Mat3& inverse_inertia) {
  clear();
  cluster_ = cluster;
  origin_ = center;
  rigid_ = true;
  if (node_of_.empty()) node_of_.push_back(kOutside);
  members_.push_back(0);
  add_node(0, inverse_mass, inverse_inertia);
}

uint32_t Lattice::add_node(uint32_t piece, float inverse_mass, const Mat3& inverse_inertia) {
  const auto node = uint32_t(pieces_.size()), lane = node % kMaxLanes;
  if (lane == 0) {
    nodes_.emplace_back();
    for (auto* list : {&twists_, &wrenches_}) list->resize(node + kMaxLanes);
  }
  nodes_.back().inverse_mass[lane] = inverse_mass;
  nodes_.back().inverse_inertia.set(lane, inverse_inertia);
  pieces_.push_back(piece);
  stirred_.push_back(false);
  return node_of_[piece] = node;
}

uint32_t Lattice::touch(uint32_t piece) {
  if (rigid_) return 0;
  if (node_of_[piece] != kNoNode) return node_of_[piece];
  const Node& from = cluster_.network->nodes[piece];
  if (cluster_.is_anchored(piece) ||
      length(from.center - confines_.first) - from.radius > confines_.second)
    return add_node(piece, 0, {});

  const uint32_t node = add_node(piece, 1 / from.mass, from.inverse_inertia);
  const uint32_t lane = node % kMaxLanes;
  nodes_.back().center.set(lane, from.center - origin_);
  nodes_.back().radius_squared[lane] = square(from.radius);
  nodes_.back().stir_squared[lane] = square(kStir * from.give);
  return node;
}

void Lattice::add_spring(uint32_t bond) {
  const auto lane = uint32_t(bonds_.size() % kMaxLanes);
  if (lane == 0) springs_.emplace_back();
  spring_of_[bond] = uint32_t(bonds_.size());
  bonds_.push_back(bond);

  const Spring& from = cluster_.network->springs[bond];
  SpringBlock& to = springs_.back();
  to.first[lane] = touch(from.pieces[0]);
  to.second[lane] = touch(from.pieces[1]);
  to.center.set(lane, from.center - origin_);
  to.rocking.set(lane, from.rocking);
  to.stiffness[lane] = from.stiffness;
  to.calm_squared[lane] = cluster_.broken[bond] ? -1 : 0;
  to.normal.set(lane, from.normal);
  to.area[lane] = from.area;
  set_strength(spring_of_[bond], 1);
}

void Lattice::set_strength(uint32_t spring, float notched) {
  SpringBlock& to = springs_[spring / kMaxLanes];
  const uint32_t lane = spring % kMaxLanes;
  if (to.calm_squared[lane] < 0) return;
  const Spring& from = cluster_.network->springs[bonds_[spring]];
  const float soundness = std::max(cluster_.soundness(bonds_[spring]), 1e-6f);
  const float tension = soundness * notched * from.tension,
              shear = soundness * notched * from.shear, compression = soundness * from.compression;
  to.calm_squared[lane] = square(kCalm * std::min({tension, shear, compression}));
  to.per_tension[lane] = 1 / tension;
  to.per_shear[lane] = 1 / shear;
  to.per_compression[lane] = 1 / compression;
}

void Lattice::stir(uint32_t node) {
  stirred_[node] = true;
  nodes_[node / kMaxLanes].stir_squared[node % kMaxLanes] = 0;
  const auto bonds = cluster_.network->bonds_of(pieces_[node]);
  const auto neighbours = cluster_.network->neighbours_of(pieces_[node]);
  for (size_t i = 0; i < bonds.size(); ++i) {
    const uint32_t other = node_of_[neighbours[i]];
    if (other == kNoNode || (other != kOutside && !stirred_[other])) add_spring(bonds[i]);
  }
}

void Lattice::notch(uint32_t bond) {
  const Spring& spring = cluster_.network->springs[bond];
  const auto [a, b] = spring.pieces;
  if (node_of_[a] == kOutside || node_of_[b] == kOutside) return;
  if (const uint32_t node = touch(a); !stirred_[node]) stir(node);
  set_strength(spring_of_[bond], spring.notched);
}

/// At a crack's edge, either a third piece meets both of its own and it may fork, or two more
/// pieces do and it runs straight on between them.
void Lattice::notch_around(uint32_t crack) {
  const Network& network = *cluster_.network;
  if (network.springs[crack].notched == 1) return;
  const auto are_joined = [&](uint32_t a, uint32_t b) {
    return std::ranges::count(network.neighbours_of(a), b) > 0;
  };
  for (const uint32_t piece : network.springs[crack].pieces) {
    const uint32_t across = network.springs[crack].other(piece);
    for (const uint32_t bond : network.bonds_of(piece)) {
      const uint32_t third = network.springs[bond].other(piece);
      if (are_joined(across, third)) {
        notch(bond);
      } else if (third != across && piece < across) {
        for (const uint32_t ahead : network.bonds_of(third)) {
          const uint32_t fourth = network.springs[ahead].other(third);
          const float cosine = dot(network.springs[ahead].normal, network.springs[crack].normal);
          if (std::abs(cosine) > kStraight && fourth != piece && are_joined(across, fourth) &&
              !are_joined(piece, fourth))
            notch(ahead);
        }
      }
    }
  }
}

bool Lattice::kick(float dt) {
  if (springs_.empty()) return true;
  listed_.resize(std::max(listed_.size(), bonds_.size()));
  const Strain strain = kernels_.pull(springs_, twists_.data(), wrenches_.data(), listed_.data());
  for (uint32_t i = 0; i < strain.breaks; ++i) breaks_.push_back(bonds_[listed_[i]]);
  kernels_.kick(nodes_, wrenches_.data(), dt);
  for (const uint32_t crack : breaks().last(strain.breaks)) notch_around(crack);
  return strain.calm;
}

void Lattice::drift(float dt) {
  listed_.resize(std::max(listed_.size(), pieces_.size()));
  // Damping follows the network's own step, so that a shorter one gives the same wave.
  const float look_ahead = rigid_ ? 0 : kLookAhead * cluster_.network->time_step;
  const uint32_t count = kernels_.drift(nodes_, twists_.data(), dt, look_ahead, listed_.data());
  for (uint32_t i = 0; i < count; ++i) stir(listed_[i]);
}

void Lattice::list_wear(std::vector<Wear>& wear) const {
  wear.clear();
  for (size_t spring = 0; spring < bonds_.size(); ++spring) {
    const float peak = springs_[spring / kMaxLanes].peak[spring % kMaxLanes];
    if (peak <= kFatigueLimit || peak > 1) continue;
    const float excess = peak * cluster_.soundness(bonds_[spring]) - kFatigueLimit;
    if (excess > 0)
      wear.push_back({bonds_[spring], kMostWear * square(excess / (1 - kFatigueLimit))});
  }
}

Twist Lattice::response(uint32_t node, Vec3 arm, Vec3 direction) const {
  const NodeBlock& n = block(node);
  const uint32_t lane = node % kMaxLanes;
  const Vec3 d = n.inverse_inertia.diagonal.get(lane), a = n.inverse_inertia.across.get(lane);
  const Mat3 inverse_inertia{{d.x, a.z, a.y}, {a.z, d.y, a.x}, {a.y, a.x, d.z}};
  return {direction * n.inverse_mass[lane], inverse_inertia * cross(arm, direction)};
}

}  // namespace rubble::breaking
