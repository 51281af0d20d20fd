#include "cuts/cuts.hpp"

#include <algorithm>

#include "breaking/makeup.hpp"
#include "core/random.hpp"
#include "impacts/approach.hpp"
#include "impacts/describe.hpp"
#include "sorted.hpp"

namespace rubble::cuts {
namespace {

using clusters::Destructible;
using dynamics::kNone;

/// A hit cuts if it has this many times the energy that brings the material near it to its
/// strength. With less, most cuts would crack nothing.
constexpr float kEnergyRatio = 9;
/// The material near a hit: in a plate, this many thicknesses across; in a block, this many of the
/// striker's breadths.
constexpr float kPlateReach = 20, kBlockReach = 2;
/// A piece is small for a hit below this share of the breadth of the smaller of the two bodies.
constexpr float kSmall = 0.5f;
/// The finest fragments, as shares of the striker's breadth and of the piece's.
constexpr float kGrainOfStriker = 0.25f, kGrainOfPiece = 1.0f / 6, kFinestGrain = 1e-3f;
/// Each cut copies its destructible's collection.
constexpr ptrdiff_t kMostCutsInStep = 2;

/// The middle one of a box's three sizes.
float breadth_of(const Bounds& bounds) {
  const Vec3 size = bounds.size();
  return std::max(std::min(size.x, size.y), std::min(std::max(size.x, size.y), size.z));
}

float breadth_of(const Destructible& owner, uint32_t piece) {
  return 2 * owner.network->nodes[piece].radius;
}

/// How many more pieces the cuts may add.
uint32_t allowance_of(const Destructible& owner) {
  // Authored pieces are their own origins, and come first.
  const uint32_t* origins = owner.origins.data();
  const auto added =
      std::partition_point(owner.origins.begin(), owner.origins.end(),
                           [&](const uint32_t& origin) { return origin == &origin - origins; });
  return owner.options.cutting.max_pieces - uint32_t(owner.origins.end() - added);
}

bool can_be_cut(const Destructible& owner, uint32_t piece) {
  const Cutting& cutting = owner.options.cutting;
  return cutting.pieces > 0 && owner.fabric->physical && owner.scales[piece] == 1 &&
         owner.asset->collection.pieces()[piece].volume >=
             cutting.min_size * cutting.min_size * cutting.min_size &&
         allowance_of(owner) >= 2;
}

/// A face that is stopped from this speed feels the strength of the piece's material; m/s.
float critical_speed(const Destructible& owner, uint32_t piece) {
  return owner.fabric->material_of(piece).tension / owner.network->nodes[piece].impedance;
}

/// No slower hit can cut the piece, whatever zones it is in; m/s.
float harmless_speed(const Destructible& owner, uint32_t piece) {
  const DestructibleOptions& options = owner.options;
  float factor = options.level_strengths.empty() ? 1 : options.level_strengths[0];
  for (const Zone& zone : options.zones) factor *= std::min(zone.strength, 1.0f);
  return breaking::kHarmless * factor * critical_speed(owner, piece);
}

/// The factor that zones and levels would give the bonds between its fragments.
float strength_of(const Destructible& owner, uint32_t piece) {
  if (owner.options.zones.empty() && owner.options.level_strengths.empty()) return 1;
  const breaking::Makeup makeup(owner.asset->collection, owner.options);
  return makeup.level_strengths[0] *
         makeup.strengths[owner.origins.empty() ? piece : owner.origins[piece]];
}

/// Of the material that a hit must bring to its strength; kg.
float mass_near_hit(const Destructible& owner, uint32_t piece, float striker_breadth) {
  const Piece& shape = owner.asset->collection.pieces()[piece];
  float thickness = 0;
  for (const collision::Geometry& hull : shape.hulls.of(owner.asset->hulls))
    thickness = std::max(thickness, 2 * hull.inner_radius());
  const float plate = kPlateReach * thickness, block = kBlockReach * striker_breadth;
  return owner.fabric->material_of(piece).density *
         std::min({shape.volume, plate * plate * thickness, block * block * block});
}

float inverse_mass_at(const breaking::Impact& impact, uint32_t body,
                      const dynamics::Bodies& bodies) {
  const Vec3 center = bodies.position[body] + bodies.velocity[body] * impact.time;
  const Vec3 lever = cross(impact.point - center, impact.normal);
  return bodies.inverse_mass[body] + dot(lever, bodies.world_inverse_inertia(body) * lever);
}

}  // namespace

bool Cuts::may_cut(const dynamics::Contact& contact, uint32_t collider) const {
  const dynamics::Collider& info = dynamics_.colliders.info[collider];
  if (info.destructible == kNone) return false;
  const Destructible& owner = destructibles_.all()[info.destructible];
  return can_be_cut(owner, info.piece) &&
         impacts::closing_of(contact, dynamics_).most() > harmless_speed(owner, info.piece);
}

std::optional<Cuts::Hit> Cuts::find_hit(uint32_t target, uint32_t striker) {
  const breaking::Body struck = impacts::describe(target, dynamics_, destructibles_),
                       striking = impacts::describe(striker, dynamics_, destructibles_);
  const uint32_t index = destructibles_.cluster_of(target)->destructible;
  const Destructible& owner = destructibles_.all()[index];
  const auto impact = find_impact(struck, striking, 0, impacts::kHorizon * dynamics_.context.dt,
                                  harmless_speed(owner, struck.cluster.pieces[0]), finder_);
  if (!impact) return std::nullopt;

  const uint32_t piece = impact->pieces[0];
  // Fragments that were cut again by each other, or as they land, would cascade into crumbs.
  const clusters::Cluster* other = destructibles_.cluster_of(striker);
  const bool is_fragment = !owner.origins.empty() && owner.origins[piece] != piece;
  if ((other && other->destructible == index) ||
      (is_fragment && dynamics_.bodies.top_speed(target) > dynamics_.bodies.top_speed(striker)))
    return std::nullopt;
  const float breadth = breadth_of(striking.bounds);
  if (!can_be_cut(owner, piece) ||
      breadth_of(owner, piece) < kSmall * std::min(breadth, breadth_of(struck.bounds)))
    return std::nullopt;
  const float excess = impact->speed / (critical_speed(owner, piece) * strength_of(owner, piece));
  const float inverse_mass = inverse_mass_at(*impact, target, dynamics_.bodies) +
                             inverse_mass_at(*impact, striker, dynamics_.bodies);
  const float overload =
      excess * excess / (kEnergyRatio * mass_near_hit(owner, piece, breadth) * inverse_mass);
  if (!(excess > breaking::kHarmless && overload > 1)) return std::nullopt;
  return Hit{index, piece, inverse(struck.pose_at(impact->time)) * impact->point, breadth,
             overload};
}

bool Cuts::cut(const Hit& hit) {
  const Destructible& owner = destructibles_.all()[hit.destructible];
  const Cutting& cutting = owner.options.cutting;
  std::vector<uint32_t> bonds;
  for (const clusters::Asset::Link& link : owner.asset->links_of(hit.piece))
    if (owner.pieces[link.piece].body != kNone) bonds.push_back(link.bond);
  const float breadth = breadth_of(owner, hit.piece);
  const float grain = std::max({std::min(kGrainOfStriker * hit.breadth, kGrainOfPiece * breadth),
                                cutting.min_size, kFinestGrain * breadth});
  const uint32_t allowance = allowance_of(owner);
  const auto grown = cut_piece(owner.asset->collection, hit.piece, bonds,
                               {hit.point, grain, std::min(cutting.pieces, allowance),
                                Random(cutting.seed).bits() + hit.piece});
  return grown && grown->collection.pieces().size() - owner.pieces.size() <= allowance &&
         destructibles_.replace_piece(hit.destructible, hit.piece, *grown).ok();
}

bool Cuts::run() {
  if (!expected_) return false;
  meetings_.clear();
  for (const dynamics::Contact& contact : dynamics_.contacts) {
    if (contact.ghost) continue;
    const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
    if (may_cut(contact, pair.a)) meetings_.emplace_back(contact.body_a, contact.body_b);
    if (may_cut(contact, pair.b)) meetings_.emplace_back(contact.body_b, contact.body_a);
  }
  sort_and_unique(meetings_);
  hits_.clear();
  for (const auto& [target, striker] : meetings_)
    if (const std::optional<Hit> hit = find_hit(target, striker)) hits_.push_back(*hit);
  std::stable_sort(hits_.begin(), hits_.end(),
                   [](const Hit& a, const Hit& b) { return a.overload > b.overload; });

  std::vector<uint32_t> done;  // Destructibles, once for each cut.
  for (const Hit& hit : hits_)
    if (std::count(done.begin(), done.end(), hit.destructible) < kMostCutsInStep &&
        destructibles_.all()[hit.destructible].pieces[hit.piece].body != kNone && cut(hit))
      done.push_back(hit.destructible);
  return !done.empty();
}

}  // namespace rubble::cuts
