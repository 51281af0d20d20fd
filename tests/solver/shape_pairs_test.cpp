// Every pair of convex and compound shapes, against a search of all directions.
#include "brute_force.hpp"
#include "collision/collide.hpp"
#include "collision/model.hpp"
#include "stage.hpp"

namespace rubble::collision::shape_pairs_test {
namespace {

using namespace test;

constexpr double kRounding = 1e-4;

/// A convex shape in the world: the hull of some balls, or with none, the ground.
struct Reference {
  Reference(const Shape& shape, const Transform& pose) {
    std::vector<Vec3> points;
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      points = {{}, {}}, radii = {sphere->radius, sphere->radius};
    } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
      points = {{0, -capsule->length / 2, 0}, {0, capsule->length / 2, 0}};
      radii = {capsule->radius, capsule->radius};
    } else if (const auto* tapered = std::get_if<TaperedCapsule>(&shape)) {
      points = {{0, -tapered->length / 2, 0}, {0, tapered->length / 2, 0}};
      radii = {tapered->bottom_radius, tapered->top_radius};
    } else if (!std::holds_alternative<Plane>(shape)) {
      hull.emplace(must(to_mesh(shape)).positions, pose);
      centers = hull->points;
      radii.resize(centers.size());
    }
    for (const Vec3 point : points) centers.emplace_back(pose * point);
  }

  double extent(Vec3d direction) const {
    if (centers.empty()) return direction.y > 1 - 1e-6 ? 0 : 1e30;
    double most = -1e30;
    for (size_t i = 0; i < centers.size(); ++i)
      most = std::max(most, dot(centers[i], direction) + radii[i]);
    return most;
  }

  /// Negative inside.
  double distance(Vec3d point) const {
    if (centers.empty()) return point.y;
    if (hull)
      return hull->height_of(point) > 1e-5 ? distance_to(*hull, point) : hull->height_of(point);
    double least = 1e30;
    for (int step = 0; step <= 1000; ++step) {
      const double t = step / 1000.0;
      least = std::min(least, length(point - centers[0] - (centers[1] - centers[0]) * t) -
                                  std::lerp(radii[0], radii[1], t));
    }
    return least;
  }

  std::vector<Vec3d> centers;
  std::vector<double> radii;
  std::optional<PlacedPoints> hull;
};

double gap_along(Vec3d normal, const Reference& a, const Reference& b) {
  return -b.extent(-normal) - a.extent(normal);
}

/// The widest gap among many directions, and then ever nearer to the best of them.
double searched_gap(const Reference& a, const Reference& b, Random& random) {
  Vec3d best{0, a.centers.empty() ? 1.0 : -1.0, 0};
  double widest = gap_along(best, a, b), spread = 1;
  if (a.centers.empty() || b.centers.empty()) return widest;
  for (int i = 0; i < 1500; ++i) {
    const Vec3d step(random.direction());
    const Vec3d normal = i < 500 ? step : normalized(best + step * (spread *= 0.992));
    const double gap = gap_along(normalized(normal), a, b);
    if (gap > widest) best = normalized(normal), widest = gap;
  }
  return widest;
}

enum class Kind { Sphere, Box, Capsule, Tapered, Convex, Compound, Plane };

/// Square shapes at square angles are the hard cases: faces, edges and axes are then parallel.
Quat random_rotation(Random& random, bool square) {
  if (!square) return random.rotation();
  const Quat quarter = about({1, 0, 0}, 1.5707964f), other = about({0, 1, 0}, 1.5707964f);
  Quat turn = about(random.direction(), random.below(2) ? 0 : float(random.between(0, 0.01)));
  for (uint32_t turns = random.below(6); turns > 0; --turns)
    turn = turn * (random.below(2) ? quarter : other);
  return normalized(turn);
}

Shape random_shape(Kind kind, Random& random, bool square) {
  const auto size = [&](double low, double high) { return float(random.between(low, high)); };
  switch (kind) {
    case Kind::Sphere: return Sphere{size(0.1, 0.7)};
    case Kind::Box: return Box{{size(0.05, 2), size(0.05, 2), size(0.05, 2)}};
    case Kind::Capsule: return Capsule{size(0.02, 0.5), size(0, 3)};
    case Kind::Tapered: return TaperedCapsule{size(0.02, 0.7), size(0.02, 0.7), size(0, 2)};
    case Kind::Convex: return random_rock(random, 1);
    case Kind::Plane: return Plane{};
    default: break;
  }
  Compound compound;
  for (int part = 0; part < 2; ++part)
    compound.parts.push_back({random_shape(Kind(random.below(5)), random, square),
                              random.in_cube() * 0.5f, random_rotation(random, square)});
  return compound;
}

std::vector<Reference> references_of(const Shape& shape, const Transform& pose) {
  const auto* compound = std::get_if<Compound>(&shape);
  if (!compound) return {{shape, pose}};
  std::vector<Reference> parts;
  for (const CompoundPart& part : compound->parts)
    parts.emplace_back(part.shape, pose * Transform{part.position, part.rotation});
  return parts;
}

struct Part {
  const Geometry& geometry;
  Transform pose;  ///< Of its shape.
  const Reference& reference;

  Transform frame() const { return pose * Transform{geometry.center}; }
};

/// Returns the gap between them.
double check_contact(const Part& a, const Part& b, const Reach& reach, Random& random) {
  const Manifold manifold =
      collide(a.geometry, b.geometry, Frame::of(inverse(a.frame()) * b.frame()), reach, {},
              hull_kernels(Simd::Portable));
  const Vec3d normal(a.pose.rotation * manifold.normal);
  const double searched = searched_gap(a.reference, b.reference, random);
  REQUIRE(length(normal) == Approx(1).margin(1e-5));
  // Unless the search finds a better axis, this makes the gap the true one.
  REQUIRE(manifold.gap == Approx(gap_along(normal, a.reference, b.reference)).margin(kRounding));
  REQUIRE((manifold.count > 0) == (manifold.gap <= reach.margin));
  // Two hulls settle for a good axis. A test of their own checks their points.
  const bool hulls = a.reference.hull && b.reference.hull;
  if (!hulls || reach.tolerance == 0) REQUIRE(manifold.gap >= std::min(searched, 0.0) - 0.001);
  if (manifold.count == 0 || hulls) return manifold.gap;

  REQUIRE(manifold.gap >= searched - kRounding);
  REQUIRE(manifold.points[0].separation == Approx(manifold.gap).margin(kRounding));
  const Vec3d on_b(a.frame() * manifold.points[0].position), on_a = on_b - normal * manifold.gap;
  REQUIRE(std::abs(b.reference.distance(on_b)) < 0.001);
  REQUIRE(std::abs(a.reference.distance(on_a)) < 0.001);
  return manifold.gap;
}

TEST_CASE("every pair of shapes meets where a search of all directions says") {
  const int first = GENERATE(range(0, 7)), second = GENERATE(range(0, 7));
  if (Kind(first) == Kind::Plane && Kind(second) == Kind::Plane) return;
  Random random(uint64_t(7 * first + second));
  int apart = 0, overlapping = 0;
  for (int trial = 0; trial < 60; ++trial) {
    CAPTURE(first, second, trial);
    const bool square = trial % 3 == 0;
    const auto random_pose = [&](int kind) {
      if (Kind(kind) == Kind::Plane) return Transform{};
      Vec3 position = random.in_cube() * float(random.between(0, 1.5));
      for (int axis = 0; square && axis < 3; ++axis) position[axis] *= float(random.below(2));
      return Transform{position, random_rotation(random, square)};
    };
    const Shape a = random_shape(Kind(first), random, square),
                b = random_shape(Kind(second), random, square);
    const Transform pose_a = random_pose(first), pose_b = random_pose(second);
    const Model model_a = must(Model::of(a, true, Simd::Portable)),
                model_b = must(Model::of(b, true, Simd::Portable));
    const auto parts_a = references_of(a, pose_a), parts_b = references_of(b, pose_b);
    const Reach reach = trial % 2 ? Reach{} : Reach{.margin = 0.5f, .tolerance = 0.001f};
    for (size_t i = 0; i < parts_a.size(); ++i) {
      for (size_t j = 0; j < parts_b.size(); ++j) {
        const double gap = check_contact({model_a.parts[i], pose_a, parts_a[i]},
                                         {model_b.parts[j], pose_b, parts_b[j]}, reach, random);
        ++(gap > 0 ? apart : overlapping);
      }
    }
  }
  CHECK(apart > 0);
  CHECK(overlapping > 5);
}

TEST_CASE("a point is as far from each shape as brute force says, even on its surface") {
  Random random(1);
  const Geometry point = Geometry::sphere(0);
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    const Shape shape = random_shape(Kind(trial % 5), random, false);
    const Geometry geometry = solid_of(shape).geometry;
    const Reference reference(shape, {});
    Transform pose{random.in_cube()};
    if (trial % 2) pose.position = Vec3(reference.centers[0]) + random.in_cube() * 1e-7f;
    const Reference at(Sphere{0}, pose);
    const Part a{geometry, {}, reference}, b{point, pose, at};
    const double expected = reference.distance(Vec3d(pose.position));
    CHECK(check_contact(a, b, {.margin = 9}, random) == Approx(expected).margin(0.001));
    CHECK(check_contact(b, a, {}, random) <= expected + kRounding);
  }
}

TEST_CASE("a capsule that lies on something touches at both ends of what they share") {
  const Geometry capsule = solid_of(Capsule{0.1f, 2}).geometry, box = solid_of(Box{}).geometry;
  const auto ends = [&](const Geometry& under, Vec3 position, float tilt) {
    const Manifold manifold =
        collide(under, capsule, Frame::of({position, about({0, 0, 1}, tilt)}),
                {.margin = 0.01f, .tolerance = 0.001f}, {}, hull_kernels(Simd::Portable));
    REQUIRE(manifold.count == 2);
    const float one = manifold.points[0].position.y, other = manifold.points[1].position.y;
    return Vec3{std::min(one, other), std::max(one, other), 0};
  };
  for (const float tilt : {0.0f, 0.002f, -0.002f}) {
    CAPTURE(tilt);
    CHECK(length(ends(box, {0.6f, 0, 0.2f}, tilt) - Vec3{-0.5f, 0.5f, 0}) < 0.005f);
    CHECK(length(ends(box, {0.6f, 0.8f, 0.2f}, tilt) - Vec3{-0.2f, 0.5f, 0}) < 0.005f);
    CHECK(length(ends(box, {0.57f, 0.8f, 0.57f}, tilt) - Vec3{-0.2f, 0.5f, 0}) < 0.005f);
    CHECK(length(ends(capsule, {0.2f, 0.8f, 0}, tilt) - Vec3{-0.2f, 1, 0}) < 0.005f);
  }
}

}  // namespace
}  // namespace rubble::collision::shape_pairs_test
