#include "standing/cracks.hpp"

#include <algorithm>
#include <utility>

namespace rubble::standing {
namespace {

/// A bond with less than this share of the worst load waits to see what the first cracks change.
constexpr float kWaitingShare = 0.4f;
/// Within a section too the worst go first, though together with those nearly as bad.
constexpr float kTogetherShare = 0.7f;

class Cracks {
 public:
  Cracks(const Structure& structure, const clusters::Destructible& owner,
         std::span<const Screw> motions, std::vector<uint32_t>& bonds)
      : structure_(structure),
        owner_(owner),
        motions_(motions),
        bonds_(bonds),
        links_at_(structure.pieces.size(),
                  [&](const auto& add) {
                    for (uint32_t link = 0; link < structure.links.size(); ++link)
                      for (const uint32_t node : structure.links[link].nodes)
                        if (!structure.links[link].open) add(node, link);
                  }),
        relieved_(structure.pieces.size()),
        visits_(structure.pieces.size(), kNoNode) {}

  Work run(std::span<const float> loads) {
    const float least = std::max(1.0f, kWaitingShare * *std::ranges::max_element(loads));
    std::vector<std::pair<float, uint32_t>> seeds;
    for (uint32_t link = 0; link < loads.size(); ++link)
      if (loads[link] >= least) seeds.emplace_back(-loads[link], link);
    std::sort(seeds.begin(), seeds.end());
    for (const auto& seed : seeds) {
      const auto [a, b] = structure_.links[seed.second].nodes;
      if (relieved_[a] || relieved_[b]) continue;
      find_section(seed.second);
      tear_section();
      relieve(loads, least);
    }
    return work_ + 3 * Work(loads.size()) + 10 * Work(seeds.size());
  }

 private:
  /// A link that crosses the section.
  struct Fibre {
    const Structure::Link* link;
    double side;  // -1 if it crosses backwards.
    Screw motion;
    Stiffness stiffness;
    float load = 0;
  };

  /// The way in which the worst place on the face is pulled or pressed. The face itself may lie at
  /// any slant to that.
  Vec3d direction_of_stress(const Structure::Link& link) const {
    const Bond& bond = structure_.bond_of(link);
    const Screw motion = motion_across(link, motions_);
    const Stress stress = structure_.stress_of(link, motion);
    const breaking::Fabric::Seam& seam = structure_.fabric->seams[link.bond];
    const Vec3d normal(bond.normal), slope = cross(normal, motion.angular);
    const Vec3d lean = Mat3d(bond.spread) * slope;
    const double tilt = dot(slope, lean);
    const bool torn = stress.tension() / seam.tension >= stress.compression() / seam.compression;
    const Vec3d edge = tilt > 0 ? lean * ((torn ? 1 : -1) * std::sqrt(3 / tilt)) : Vec3d{};
    const Vec3d direction =
        normalized(motion.shift_at(Vec3d(bond.center) - structure_.origin + edge));
    const Vec3d apart =
        normalized(structure_.center_of(link.nodes[1]) - structure_.center_of(link.nodes[0]));
    return std::abs(dot(direction, apart)) > 0.5 ? direction : apart;
  }

  /// Finds the links that cross a plane through the seed, as far as the solid there reaches.
  void find_section(uint32_t seed) {
    const Structure::Link& first = structure_.links[seed];
    const Vec3d normal = direction_of_stress(first);
    const double level =
        dot(normal, structure_.center_of(first.nodes[0]) + structure_.center_of(first.nodes[1])) /
        2;
    const auto is_beyond = [&](uint32_t node) {
      return dot(normal, structure_.center_of(node)) > level;
    };
    fibres_.clear();
    rim_.clear();
    queue_.assign(1, first.nodes[0]);
    visits_[first.nodes[0]] = seed;
    for (size_t next = 0; next < queue_.size(); ++next) {
      const uint32_t node = queue_[next];
      const bool beyond = is_beyond(node);
      bool on_rim = false;
      for (const uint32_t index : links_at_[node]) {
        const Structure::Link& link = structure_.links[index];
        // Pieces that wrap around each other may have one centre, and then no plane parts them.
        if (index != seed && is_beyond(other_end(index, node)) == beyond) continue;
        on_rim = true;
        if (node == link.nodes[0])
          fibres_.push_back({&link, beyond ? -1.0 : 1.0, motion_across(link, motions_),
                             structure_.stiffness_of(link)});
      }
      work_ += 2 * Work(links_at_[node].size());
      if (!on_rim) continue;
      rim_.push_back(node);
      for (const uint32_t index : links_at_[node])
        if (std::exchange(visits_[other_end(index, node)], seed) != seed)
          queue_.push_back(other_end(index, node));
    }
  }

  /// Hands the load of the fibres that fail to the rest, as if the two sides were rigid.
  void tear_section() {
    while (!fibres_.empty()) {
      work_ += 10 * Work(fibres_.size());
      float worst = 0;
      for (Fibre& fibre : fibres_) {
        const uint32_t bond = fibre.link->bond;
        const Stress stress = structure_.stress_of(*fibre.link, fibre.motion);
        fibre.load = fibre.link->cracked
                         ? float(!stress.suits_crack())
                         : stress.load_on(structure_.fabric->seams[bond], owner_.damage_of(bond));
        worst = std::max(worst, fibre.load);
      }
      if (worst < 1) return;
      Screw dropped;
      Stiffness left;
      size_t kept = 0;
      for (const Fibre& fibre : fibres_) {
        if (fibre.load >= (fibre.link->cracked ? 1 : std::max(1.0f, kTogetherShare * worst))) {
          dropped += fibre.stiffness * fibre.motion * fibre.side;
          bonds_.push_back(fibre.link->bond);
        } else {
          left += fibre.stiffness;
          fibres_[kept++] = fibre;
        }
      }
      fibres_.resize(kept);
      const Screw opening = inverse(Block::of(left)) * dropped;
      for (Fibre& fibre : fibres_) fibre.motion += opening * fibre.side;
    }
  }

  /// Marks the overloaded region around the section, which its crack may well have relieved.
  void relieve(std::span<const float> loads, float least) {
    for (const uint32_t node : rim_) relieved_[node] = true;
    const auto is_overloaded = [&](uint32_t link) { return loads[link] >= least; };
    for (size_t next = 0; next < rim_.size(); ++next)
      for (const uint32_t link : links_at_[rim_[next]]) {
        const uint32_t other = other_end(link, rim_[next]);
        work_ += 2;
        if (relieved_[other] || std::ranges::none_of(links_at_[other], is_overloaded)) continue;
        relieved_[other] = true;
        rim_.push_back(other);
      }
  }

  uint32_t other_end(uint32_t link, uint32_t node) const {
    const auto [a, b] = structure_.links[link].nodes;
    return a == node ? b : a;
  }

  const Structure& structure_;
  const clusters::Destructible& owner_;
  std::span<const Screw> motions_;
  std::vector<uint32_t>& bonds_;
  Buckets links_at_;
  std::vector<uint8_t> relieved_;  // For each node.
  std::vector<uint32_t> visits_;   // For each node, the last seed whose section came by.
  std::vector<uint32_t> queue_, rim_;
  std::vector<Fibre> fibres_;
  Work work_ = 0;
};

}  // namespace

Work run_cracks(const Structure& structure, const clusters::Destructible& owner,
                std::span<const Screw> motions, std::span<const float> loads,
                std::vector<uint32_t>& bonds) {
  return Cracks(structure, owner, motions, bonds).run(loads);
}

}  // namespace rubble::standing
