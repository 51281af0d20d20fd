#include "dynamics/surface_pairs.hpp"

#include "collision/surface_contact.hpp"
#include "dynamics/patches.hpp"
#include "dynamics/sweep.hpp"

namespace rubble::dynamics {
namespace {

using collision::kMaxPatches;
using collision::Manifold;
using collision::Patches;

constexpr size_t kSurfacePairsPerRun = 64;
/// How far around an untouched shape to look for the surface, in its radii.
constexpr float kLookout = 1.5f;

Patches patches_of(const Pair& pair, const Relative& b, const Colliders& colliders,
                   const StepContext& context) {
  return collide_surface(*colliders.info[pair.a].geometry->surface,
                         *colliders.info[pair.b].geometry, b.frame, b.reach,
                         pair.gap < pair.margin ? pair.normal : Vec3{}, *context.hull_kernels);
}

const Manifold* most_like(Vec3 normal, const Patches& found) {
  if (found.count == 0) return nullptr;
  return &*std::ranges::max_element(found.all(), {},
                                    [&](const Manifold& m) { return dot(m.normal, normal); });
}

/// The rows of one pair, from its first, for one step.
class Rows {
 public:
  Rows(std::span<const uint32_t> rows, const Colliders& colliders, Pairs& pairs,
       const StepContext& context)
      : rows_(rows),
        colliders_(colliders),
        pairs_(pairs),
        context_(context),
        first_(pairs.pairs[rows[0]]),
        shape_(*colliders.info[first_.b].geometry),
        b_(relative(first_, colliders, context.dt)) {}

  void update(std::vector<ParkedPair>& added) {
    first_.landing_steps -= first_.landing_steps > 0;
    for (const uint32_t row : rows_) pairs_.pairs[row].landing_steps = first_.landing_steps;
    if (first_.point_count > 0 ? is_reusable() : stays_clear()) return;
    const Patches found = patches_of(first_, b_, colliders_, context_);
    if (found.count > 0 || first_.point_count > 0) replace(found, added);
  }

 private:
  /// The furthest that any point of b has moved since it was last collided.
  float moved() const {
    return length(b_.pose.position - first_.position) +
           turn_distance(first_.rotation, b_.pose.rotation) * shape_.turning_radius();
  }

  /// No one axis separates a shape from a surface, so an untouched pair's gap is all round it.
  bool stays_clear() {
    const float reach = b_.reach.margin + length(b_.reach.travel);
    if (first_.gap - moved() > reach) return true;
    const float lookout = kLookout * shape_.outer_radius();
    if (reach >= lookout) return false;
    const float gap = clearance(*colliders_.info[first_.a].geometry->surface, shape_, b_.frame,
                                lookout, *context_.hull_kernels);
    record(Manifold::apart({}, gap), b_, first_);
    return gap > reach;
  }

  bool is_reusable() const {
    if (moved() >= first_.reuse_distance) return false;
    // What has just been struck must look ahead, for triangles that are not in its patches.
    const Vec3 travel = b_.reach.travel;
    const float sinking = std::max(-dot(travel, first_.normal), 0.0f);
    return length(travel) < landing_speed(context_.dt) * context_.dt &&
           length(travel + first_.normal * sinking) < shape_.inner_radius() / 2 + first_.margin;
  }

  void replace(const Patches& found, std::vector<ParkedPair>& added) {
    const collision::Frame turned{b_.frame.rotation, {}};
    collision::Uninitialized<Patch, kMaxPatches> patches;
    std::array<Vec3, kMaxPatches> centers;
    Pair pair = first_;
    const Patch last =
        pair.point_count > 0 ? pairs_.patches[rows_[0]] : first_patch(pair, colliders_);
    for (uint32_t i = 0; i < found.count; ++i) {
      centers[i] = lay_patch(found.manifolds[i], turned, last, patches.items[i]);
      if (is_landing(found.manifolds[i], b_.reach, context_.dt)) pair.landing_steps = kLandingSteps;
    }

    for (const uint32_t row : rows_) {
      Pair& old = pairs_.pairs[row];
      const Patch& patch = pairs_.patches[row];
      const Manifold* heir = most_like(old.normal, found);
      if (heir && old.point_count > 0 && dot(heir->normal, old.normal) > kSameContactCosine) {
        const auto i = size_t(heir - found.manifolds.data());
        inherit_impulses(old, patch, turned * patch.center - centers[i], heir->normal, heir->count,
                         patches.items[i]);
      }
      record(Manifold::apart({}, 0), b_, old);
    }

    for (uint32_t i = 0; i < found.count; ++i) {
      record(found.manifolds[i], b_, pair);
      if (i < rows_.size()) {
        pairs_.pairs[rows_[i]] = pair;
        pairs_.patches[rows_[i]] = patches.items[i];
      } else {
        added.push_back({pair, patches.items[i]});
      }
      pair.row = Pair::Row::Extra;
    }
  }

  std::span<const uint32_t> rows_;
  const Colliders& colliders_;
  Pairs& pairs_;
  const StepContext& context_;
  Pair& first_;
  const collision::Geometry& shape_;
  const Relative b_;
};

}  // namespace

Manifold collide_surface_row(const Pair& row, const Colliders& colliders,
                             const StepContext& context) {
  const Relative b = relative(row, colliders, context.dt);
  const Patches found = patches_of(row, b, colliders, context);
  const Manifold* like = most_like(row.normal, found);
  Manifold manifold = like ? *like : Manifold::apart(row.normal, b.reach.margin);
  for (collision::ContactPoint& point : manifold.touching()) point.position += b.pose.position;
  return manifold;
}

void SurfacePairs::list_rows(const Colliders& colliders, const Pairs& pairs) {
  firsts_.clear();
  links_.clear();
  heads_.resize(colliders.state.size(), kNone);
  for (uint32_t row = 0; row < pairs.size(); ++row) {
    const Pair& pair = pairs.pairs[row];
    if (pair.row == Pair::Row::Surface) firsts_.push_back(row);
    if (pair.row != Pair::Row::Extra) continue;
    links_.push_back({row, pair.a, pair.b, heads_[pair.b]});
    heads_[pair.b] = uint32_t(links_.size() - 1);
  }
}

void SurfacePairs::update(const Colliders& colliders, Pairs& pairs, const StepContext& context) {
  list_rows(colliders, pairs);
  added_.resize(
      std::max(added_.size(), (firsts_.size() + kSurfacePairsPerRun - 1) / kSurfacePairsPerRun));
  sweep(context.executor, firsts_.size(), kSurfacePairsPerRun, [&](size_t begin, size_t end, int) {
    for (const uint32_t first : std::span(firsts_).subspan(begin, end - begin)) {
      const Pair& pair = pairs.pairs[first];
      uint32_t rows[kMaxPatches] = {first}, count = 1;
      for (uint32_t link = heads_[pair.b]; link != kNone; link = links_[link].next)
        if (links_[link].a == pair.a) rows[count++] = links_[link].row;
      Rows({rows, count}, colliders, pairs, context).update(added_[begin / kSurfacePairsPerRun]);
    }
  });

  for (const Link& link : links_) {
    heads_[link.b] = kNone;
    if (pairs.pairs[link.row].point_count == 0) pairs.remove(link.row);
  }
  pairs.rearrange(colliders, context.executor);
  for (std::vector<ParkedPair>& rows : added_) {
    for (const ParkedPair& row : rows) pairs.unpark(row);
    rows.clear();
  }
}

}  // namespace rubble::dynamics
