// The stress wave on its own, against theory, on blocks built from boxes.
#include "breaking/wave.hpp"

#include <cmath>
#include <numeric>
#include <rubble/materials.hpp>

#include "blocks.hpp"
#include "breaking/impact.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"

namespace rubble::breaking::wave_test {
namespace {

using test::boxes;
using test::Cuts;
using test::even_cuts;

/// A whole block of boxes as one free cluster, at rest about the origin.
struct Block {
  explicit Block(const Cuts& cuts, const Material& material = {})
      : collection(boxes(cuts)),
        network(collection, Fabric(collection, {material})),
        pieces(collection.pieces().size()),
        broken(collection.bonds().size()),
        anchored(pieces.size()) {
    std::iota(pieces.begin(), pieces.end(), 0);
    for (const Hull& hull : collection.data().hulls) {
      const Vec3 size = hull.points.of(collection.data().hull_points).back() * 2;
      hulls.push_back(collision::solid_of(Box{size}).geometry);
    }
    const collision::Solid whole = collision::solid_of(Box{collection.bounds().size()});
    body.mass = float(whole.mass.volume) * material.density;
    body.inertia = Mat3(whole.mass.gyration) * body.mass;
    body.bounds = collection.bounds();
    body.cluster = {&network, pieces, float(whole.mass.volume), broken, anchored};
    body.hulls = hulls;
  }
  Block(const Block&) = delete;

  Collection collection;
  Network network;
  std::vector<uint32_t> pieces;
  std::vector<uint8_t> broken;
  std::vector<uint32_t> anchored;
  std::vector<collision::Geometry> hulls;
  Body body;
};

struct Ball {
  Ball(float radius, Vec3 position, Vec3 velocity) : solid(collision::solid_of(Sphere{radius})) {
    body.pose.position = position;
    body.velocity.linear = velocity;
    body.mass = float(solid.mass.volume) * 7800;
    body.inertia = Mat3(solid.mass.gyration) * body.mass;
    body.bounds = Bounds{{}, {}}.grown(radius);
    body.hulls = {&solid.geometry, 1};
  }
  Ball(const Ball&) = delete;

  collision::Solid solid;
  Body body;
};

struct Ground {
  explicit Ground(float height) {
    body.pose.position.y = height;
    body.bounds = {Vec3{-1, -1, -1} * Bounds::kFar, Vec3{1, 0, 1} * Bounds::kFar};
    body.hulls = {&plane, 1};
  }
  Ground(const Ground&) = delete;

  collision::Geometry plane = collision::Geometry::plane();
  Body body;
};

struct Totals {
  Vec3d momentum, angular_momentum;
  double energy = 0;

  void add(double mass, Vec3 center, const Mat3& inertia, Quat rotation, const Twist& velocity) {
    const Vec3d linear(velocity.linear);
    const Vec3d spin(rotation * (inertia * (inverse(rotation) * velocity.angular)));
    momentum += linear * mass;
    angular_momentum += cross(Vec3d(center), linear * mass) + spin;
    energy += (mass * dot(linear, linear) + dot(spin, Vec3d(velocity.angular))) / 2;
  }
};

Totals before(std::span<const Body> bodies) {
  Totals totals;
  for (const Body& body : bodies)
    totals.add(body.mass, body.pose * body.center, body.inertia, body.pose.rotation, body.velocity);
  return totals;
}

Totals after(std::span<const Body> bodies, Wave& wave) {
  Totals totals;
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    if (!body.is_cluster())
      totals.add(body.mass, body.pose * body.center, body.inertia, body.pose.rotation,
                 wave.velocities(i)[0]);
    for (size_t row = 0; row < body.cluster.pieces.size(); ++row) {
      const Node& node = body.cluster.network->nodes[body.cluster.pieces[row]];
      totals.add(node.mass, body.pose * node.center, node.inertia, body.pose.rotation,
                 wave.velocities(i)[row]);
    }
  }
  return totals;
}

void check_conservation(std::span<const Body> bodies, Wave& wave) {
  const Totals first = before(bodies), last = after(bodies, wave);
  const double scale = bodies[1].mass * length(bodies[1].velocity.linear);
  CHECK(length(last.momentum - first.momentum) < 1e-4 * scale);
  CHECK(length(last.angular_momentum - first.angular_momentum) <
        1e-4 * scale * length(bodies[0].bounds.size()));
  CHECK(last.energy <= first.energy * (1 + 1e-5));
}

const Simd kBest = resolve(Simd::Best);
const float kModulus = softening_of(materials::concrete) * materials::concrete.young_modulus;
const float kWaveSpeed = std::sqrt(kModulus / materials::concrete.density);
/// So strong that it is not softened, and so with the modulus that concrete has in a wave.
const Material kStrong{
    .tension = 1e12f, .shear = 1e12f, .compression = 1e12f, .young_modulus = kModulus};

/// Moves the second of two 10 cm cubes slowly along `motion`, about the face between them, and
/// returns the multiple of it at which they part.
float motion_at_break(const Twist& motion) {
  Block block(even_cuts({0.2f, 0.1f, 0.1f}, {2, 1, 1}));
  block.anchored[0] = 1;
  Lattice lattice(kBest);
  lattice.reset(block.body.cluster, {});
  const uint32_t node = lattice.touch(1);
  const float dt = block.network.time_step, stride = 2e-7f;
  const Twist wanted{motion.at({0.05f, 0, 0}) * (stride / dt), motion.angular * (stride / dt)};
  for (int step = 0; step < 100'000; ++step) {
    lattice.kick(dt);
    if (!lattice.breaks().empty()) return float(step) * stride;
    const Twist now = lattice.velocity(node);
    lattice.add_velocity(node, {wanted.linear - now.linear, wanted.angular - now.angular});
    lattice.drift(dt);
  }
  return 0;
}

TEST_CASE("A bond breaks at its strength, under each kind of load") {
  const float per_pascal = 0.1f / kModulus;
  const auto near = [](float value) { return Approx(value).epsilon(0.01); };
  CHECK(motion_at_break({{1, 0, 0}, {}}) == near(3e6f * per_pascal));
  CHECK(motion_at_break({{-1, 0, 0}, {}}) == near(30e6f * per_pascal));
  CHECK(motion_at_break({{0, 1, 0}, {}}) == near(6e6f * per_pascal));
  // Pressure as great as the shear adds 0.7 of itself to the strength.
  CHECK(motion_at_break({{-1, 1, 0}, {}}) == near(6e6f * per_pascal / 0.3f));
  // Bending counts at the face's edge, and twist at its corner, to within 20%.
  CHECK(motion_at_break({{}, {0, 0, 1}}) == near(3e6f * per_pascal / 0.05f));
  CHECK(motion_at_break({{}, {1, 0, 0}}) == Approx(6e6f * per_pascal / 0.0707f).epsilon(0.25));
}

TEST_CASE("A wave runs along a bar at the speed of sound, and only then reaches its springs") {
  const Block bar(even_cuts({20, 0.1f, 0.1f}, {200, 1, 1}));
  Lattice lattice(kBest);
  lattice.reset(bar.body.cluster, {});
  const uint32_t end = lattice.touch(0);
  const auto speed_of = [&](uint32_t piece) {
    const uint32_t node = lattice.node_of(piece);
    return node == Lattice::kNoNode ? 0 : lattice.velocity(node).linear.x;
  };
  float time = 0;
  for (; speed_of(150) < 0.5f && time < 1; time += bar.network.time_step) {
    lattice.kick(bar.network.time_step);
    lattice.add_velocity(end, {{1 - speed_of(0), 0, 0}, {}});
    lattice.drift(bar.network.time_step);
  }
  CHECK(15 / time == Approx(kWaveSpeed).epsilon(0.02));
  CHECK(speed_of(75) == Approx(1).epsilon(0.02));
  CHECK(lattice.spring_count() < 170);
}

TEST_CASE("A bar that lands on its end feels the stress of density x wave speed x speed") {
  const float speed = 4, stress = materials::concrete.density * kWaveSpeed * speed;
  for (const float strength : {0.93f, 1.07f}) {
    Material material = kStrong;
    material.compression = strength * stress;
    Block bar(even_cuts({0.1f, 20, 0.1f}, {1, 200, 1}), material);
    bar.body.velocity.linear.y = -speed;
    const Ground ground(-10);
    Wave wave(kBest);
    wave.run(std::array{bar.body, ground.body});
    CHECK(wave.breaks(0).empty() == (strength > 1));
    CHECK(wave.struck(0).size() == 1);
    // It is stopped and sent back by a wave that runs to the far end and returns.
    CHECK(wave.duration() > 2 * 20 / kWaveSpeed);
    CHECK(wave.velocities(0)[100].linear.y > 0.7f * speed);
  }
}

TEST_CASE("A pulse that is reflected from a free end pulls that end off") {
  const Block bar(even_cuts({10, 0.1f, 0.1f}, {100, 1, 1}), {.compression = 1e12f});
  const Ball ball(0.08f, {-5.08f, 0, 0}, {8, 0, 0});
  Wave wave(kBest);
  wave.run(std::array{bar.body, ball.body});
  REQUIRE_FALSE(wave.breaks(0).empty());
  CHECK(wave.breaks(0)[0] > 70);
  CHECK(wave.velocities(0)[99].linear.x > 1);
}

TEST_CASE("A shot keeps momentum and gains no energy, at any size and speed") {
  const float size = GENERATE(0.01f, 1.0f, 100.0f), speed = GENERATE(10.0f, 50.0f, 300.0f);
  CAPTURE(size, speed);
  Block block(even_cuts(Vec3{1, 1, 0.5f} * size, {8, 8, 4}));
  Random random(7);
  const Transform pose{random.in_cube() * size, random.rotation()};
  block.body.pose = pose;
  block.body.velocity = {random.in_cube(), random.in_cube() / size};
  const Ball ball(0.2f * size, pose * (Vec3{0.2f, 0.1f, -0.45f} * size),
                  pose.rotation * Vec3{0.3f, 0, 1} * speed);
  const std::array bodies{block.body, ball.body};
  Wave wave(kBest);
  wave.run(bodies);
  CHECK(wave.breaks(0).size() > 5);
  check_conservation(bodies, wave);
  // The blow is plastic, so it loses energy without the help of the final check.
  CHECK(after(bodies, wave).energy < 0.98 * before(bodies).energy);
}

TEST_CASE("Slivers and tiny bonds stay stable") {
  Random random(GENERATE(1, 2, 3));
  Cuts cuts = even_cuts({1, 1, 1}, {9, 9, 9});
  for (std::vector<float>& axis : cuts)
    for (const int i : {2, 5, 8})
      axis[i] = axis[i - 1] + std::pow(10.0f, -2 - 3 * float(random.unit()));
  const Block block(cuts, kStrong);
  Lattice lattice(kBest);
  lattice.reset(block.body.cluster, {});
  const auto energy = [&] {
    Totals totals;
    for (const uint32_t piece : block.pieces) {
      const Node& node = block.network.nodes[piece];
      totals.add(node.mass, {}, node.inertia, {}, lattice.velocity(lattice.touch(piece)));
    }
    return totals.energy;
  };
  for (const uint32_t piece : block.pieces)
    lattice.add_velocity(lattice.touch(piece), {random.in_cube() * 1e6f, random.in_cube() * 1e6f});
  const double first = energy();
  for (int step = 0; step < 500; ++step) {
    lattice.kick(block.network.time_step);
    lattice.drift(block.network.time_step);
  }
  CHECK(lattice.spring_count() > block.broken.size() / 2);
  CHECK(energy() < first);
}

TEST_CASE("Two clusters that collide both break") {
  Block left(even_cuts({1, 1, 1}, {5, 5, 5})), right(even_cuts({1, 1, 1}, {4, 4, 4}));
  right.body.pose.position = {1, 0.3f, 0.15f};
  right.body.velocity.linear.x = -25;
  const std::array bodies{left.body, right.body};
  Wave wave(kBest);
  wave.run(bodies);
  CHECK(wave.breaks(0).size() > 10);
  CHECK(wave.breaks(1).size() > 10);
  check_conservation(bodies, wave);
}

TEST_CASE("Every instruction set gives the same wave, and so does memory that was used before") {
  Block wall(even_cuts({2, 2, 0.2f}, {15, 15, 2}));
  for (const uint32_t piece : wall.pieces)
    wall.anchored[piece] = wall.network.nodes[piece].center.y < -0.9f;
  wall.body.mass = 0;
  const Ball ball(0.15f, {0.03f, 0.1f, -0.25f}, {1, 2, 30});
  const std::array bodies{wall.body, ball.body};
  Wave first(Simd::Portable);
  first.run(bodies);
  CHECK(first.breaks(0).size() > 20);
  CHECK(first.velocities(0)[0] == Twist{});

  for (const Simd simd : {Simd::Portable, Simd::Sse4, Simd::Avx2, Simd::Avx512}) {
    if (!is_supported(simd)) continue;
    Wave wave(simd);
    const Block other(even_cuts({3, 3, 0.2f}, {25, 25, 1}));
    wave.run(std::array{other.body, ball.body});
    wave.run(bodies);
    CHECK(std::ranges::equal(wave.breaks(0), first.breaks(0)));
    CHECK(std::ranges::equal(wave.velocities(0), first.velocities(0)));
    CHECK(wave.velocities(1)[0] == first.velocities(1)[0]);
  }
}

TEST_CASE("Overlap from before the wave does not push") {
  const Block block(even_cuts({1, 1, 1}, {5, 5, 5}));
  Wave wave(kBest);
  for (const float overlap : {0.0f, 0.08f}) {
    const Ball ball(0.3f, {0, 0, overlap - 0.8f}, {0, 0, 0.3f});
    wave.run(std::array{block.body, ball.body});
    CHECK(wave.breaks(0).empty());
    CHECK_FALSE(wave.struck(0).empty());
  }
}

TEST_CASE("The gate passes only what is both fast and heavy enough") {
  const Block block(even_cuts({1, 1, 1}, {5, 5, 5}));
  const auto passes = [&](const Body& target, float radius, float speed) {
    const Ball ball(radius, {0, 0, -0.5f - radius}, {0, 0, speed});
    return could_break(target, target.cluster.find_limits(), ball.body,
                       {0, {0, 0, -0.5f}, {0, 0, -1}, speed});
  };
  CHECK(passes(block.body, 0.5f, 0.6f));
  CHECK_FALSE(passes(block.body, 0.5f, 0.5f));
  CHECK(passes(block.body, 0.02f, 40));
  CHECK_FALSE(passes(block.body, 0.02f, 20));
  CHECK_FALSE(passes(Block(even_cuts({1, 1, 1}, {1, 1, 1})).body, 0.5f, 100));
}

TEST_CASE("An impact is found at its time, and a near miss is not one") {
  const Block block(even_cuts({1, 1, 1}, {5, 5, 5}));
  TouchFinder finder(kBest);
  const auto impact_of = [&](float x, float until) {
    const Ball ball(0.1f, {x, 0, -3.6f}, {0, 0, 300});
    return find_impact(block.body, ball.body, 0, until, 1, finder);
  };
  const Impact impact = impact_of(0.2f, 0.02f).value_or(Impact{});
  CHECK(impact.time == Approx(0.01).epsilon(0.002));
  CHECK(impact.speed == Approx(300));
  CHECK(length(impact.point - Vec3{0.2f, 0, -0.5f}) < 0.005f);
  CHECK_FALSE(impact_of(0.2f, 0.009f));
  CHECK_FALSE(impact_of(0.62f, 0.02f));
}

}  // namespace
}  // namespace rubble::breaking::wave_test
