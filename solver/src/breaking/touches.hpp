// Finds where the pieces of a cluster meet another body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "breaking/body.hpp"
#include "collision/prober.hpp"

namespace rubble::breaking {

/// Where two convex parts overlap or nearly do. Index 0 is the target and 1 the striker.
struct Touch {
  std::array<uint32_t, 2> pieces{};  ///< Zero for an ordinary body.
  std::array<uint32_t, 2> hulls{};
  std::array<Vec3, 2> arms;  ///< From each piece's centre of mass to the point.
  Vec3 point;
  Vec3 normal;      ///< From the target into the striker.
  float depth = 0;  ///< Negative across a gap.
  float area = 0;   ///< Over which two faces lie flat on each other; m².
};

/// A body as it stands at some time, with its pieces displaced by `lattice` if there is one.
struct Posed {
  const Body& body;
  float time = 0;
  const Lattice* lattice = nullptr;
};

/// No point of the smaller body passes the other faster than this.
float passing_speed(const Body& a, const Body& b);

/// Two bodies, less the pieces that are far from the other, so that searches need not visit those.
class Vicinity {
 public:
  /// Keeps the pieces that are now within `reach` of the other body's bounds.
  void narrow(const Body& target, const Body& striker, float reach);

  const Body& target() const { return bodies_[0]; }
  const Body& striker() const { return bodies_[1]; }

 private:
  /// Those of the body's pieces that may be within `reach` of the other's bounds, in their order.
  std::span<const uint32_t> candidates(const Body& body, const Body& other, float reach);

  std::array<Body, 2> bodies_;
  std::array<std::vector<uint32_t>, 2> pieces_;
  std::vector<uint32_t> found_;
};

class TouchFinder {
 public:
  explicit TouchFinder(Simd simd)
      : simd_(simd), kernels_(&collision::hull_kernels(simd)), prober_(*kernels_) {}

  /// The touches whose gap is under `margin`, in the world, valid until the next call. The target
  /// must be a cluster.
  std::span<const Touch> find(const Posed& target, const Posed& striker, float margin);

  /// Spare memory, for a caller that searches more than once.
  Vicinity& vicinity() { return vicinity_; }

  /// If the last call found nothing, the bodies are at least this far apart.
  float clearance() const { return clearance_; }
  /// What the last call cost, counted in spring steps.
  uint64_t work() const { return work_; }

 private:
  struct Placed {
    uint32_t piece = 0;
    Transform pose;  ///< From the frame of its shapes to the world.
    Vec3 center;     ///< Of mass, in the world.
    float radius = 0;
  };

  static Placed place(const Posed& posed, const Transform& pose, uint32_t piece);
  void place_near(const Posed& posed, const Transform& frame, const Bounds& bounds, float margin,
                  std::vector<Placed>& placed);
  void meet(const Body& target, const Placed& a, const Body& striker, const Placed& b,
            float margin);

  collision::Manifold collide(const collision::Placed& a, const collision::Placed& b,
                              const collision::Reach& reach, std::array<uint32_t, 2> hulls);
  /// Of a cluster's piece, in the frame that `into` leads to.
  Bounds box_of(const Body& body, const Placed& placed, const Transform& into) const;
  /// Meets the pieces whose boxes in the target's frame are within `margin` of each other.
  void match(const Posed& target, const Body& striker, float margin);

  Simd simd_;
  const collision::HullKernels* kernels_;
  collision::Prober prober_;
  /// The directions that last parted pairs of hulls, by a hash of each pair. Any direction is a
  /// sound first try, so pairs may share one.
  std::vector<Vec3> partings_;
  std::vector<Bounds> boxes_;  // For each of `strikers_`.
  std::vector<uint32_t> found_;
  Vicinity vicinity_;
  std::vector<Placed> targets_, strikers_;
  std::vector<Touch> touches_;
  float clearance_ = 0;
  uint64_t work_ = 0;
};

}  // namespace rubble::breaking
