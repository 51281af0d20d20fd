// Breaking for a host with its own physics.
#include <map>
#include <rubble/breaker.hpp>

#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::breaker_test {
namespace {

/// What a host keeps: the clusters that there are now.
struct Host {
  void apply(const Breaker::Changes& changes) {
    for (const ClusterId id : changes.removed) REQUIRE(clusters.erase(id) == 1);
    for (const Breaker::Cluster& cluster : changes.created) clusters[cluster.id] = cluster;
    breaks += changes.breaks.size();
  }
  ClusterId add(const Collection& collection, const DestructibleOptions& options,
                const std::vector<uint32_t>& anchored = {}) {
    const Breaker::Changes changes = must(breaker.add(collection, options, anchored));
    apply(changes);
    REQUIRE(changes.created.size() == 1);
    return changes.created[0].id;
  }

  Breaker breaker = must(Breaker::create());
  std::map<ClusterId, Breaker::Cluster> clusters;
  size_t breaks = 0;
};

const std::vector<uint32_t> kBottomRow{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
constexpr float kBallMass = 110.3f;  // Steel, of 0.15 m radius.

Collection panel() { return boxes(even_cuts({2, 2, 0.1f}, {12, 12, 1})); }

Breaker::Body ball(float speed) {
  return {.shape = Sphere{0.15f},
          .mass = kBallMass,
          .movement = {.position = {0.03f, 1.22f, -0.201f}, .velocity = {0, 0, speed}}};
}

TEST_CASE("a new cluster has the mass, inertia and hulls of its pieces", "[breaker]") {
  Host host;
  const Breaker::Cluster& whole = host.clusters[host.add(panel(), {.position = {0, 1, 0}})];
  CHECK(whole.mass == Approx(960));
  CHECK(whole.inertia.z.z == Approx(960 * (4 + 4) / 12.0));
  CHECK(length(whole.movement.position - Vec3{0, 1, 0}) < 1e-5f);
  CHECK_FALSE(whole.fixed);
  Bounds bounds;
  for (const Breaker::Hull& hull : whole.hulls)
    for (const Vec3 point : hull.points) bounds.add(point);
  CHECK(length(bounds.high - Vec3{1, 1, 0.05f}) < 1e-4f);
}

TEST_CASE("a blow breaks about what it does in a world, and a tap nothing", "[breaker]") {
  Host host;
  const ClusterId wall = host.add(panel(), {.position = {0, 1, 0}}, kBottomRow);
  const Breaker::Changes tap = must(host.breaker.strike({wall, ball(0.1f)}));
  CHECK((tap.removed.empty() && tap.breaks.empty() && !tap.rebound));
  const Breaker::Changes shot = must(host.breaker.strike({wall, ball(25)}));
  host.apply(shot);
  CHECK_FALSE(host.breaker.set_movement(wall, {}));

  World world;
  const DestructibleId twin = must(world.add_destructible(panel(), {.position = {0, 1, 0}}));
  must(world.set_anchored(twin, kBottomRow, true));
  const BodyId body = add(world, {.shape = Sphere{0.15f},
                                  .material = {.density = 7800},
                                  .position = ball(25).movement.position,
                                  .velocity = {0, 0, 25}});
  run(world, 0.1f);
  const Breaker::Rebound rebound = shot.rebound.value_or(Breaker::Rebound{});
  CHECK(rebound.passes);
  CHECK(rebound.movement.velocity.z == Approx(state(world, body).velocity.z).epsilon(0.15));
  CHECK(double(host.breaks) == Approx(double(count_broken(world, twin))).epsilon(0.35));

  std::vector<int> owners(144);
  for (const auto& [id, cluster] : host.clusters)
    for (const uint32_t piece : cluster.pieces) ++owners[piece];
  CHECK(std::ranges::count(owners, 1) == 144);
}

TEST_CASE("a blow on something loose keeps momentum, and adds no energy", "[breaker]") {
  Host host;
  const Breaker::Changes shot =
      must(host.breaker.strike({host.add(panel(), {.position = {0, 1, 0}}), ball(25)}));
  host.apply(shot);
  REQUIRE(host.clusters.size() > 3);
  const Vec3 left = shot.rebound.value_or(Breaker::Rebound{}).movement.velocity;
  Vec3 momentum = left * kBallMass;
  float energy = kBallMass * length_squared(left) / 2;
  for (const auto& [id, cluster] : host.clusters) {
    momentum += cluster.movement.velocity * cluster.mass;
    energy += cluster.mass * length_squared(cluster.movement.velocity) / 2;
  }
  CHECK(length(momentum - Vec3{0, 0, 25 * kBallMass}) < 0.005f * 25 * kBallMass);
  CHECK(energy < kBallMass * 25 * 25 / 2);
}

TEST_CASE("a load that the host reports breaks a beam when beam theory says", "[breaker]") {
  const float share = GENERATE(0.7f, 1.4f);
  Host host{must(Breaker::create({.gravity = {}}))};
  const ClusterId beam = host.add(boxes(even_cuts({2, 0.2f, 0.2f}, {10, 1, 1})), {}, {0});
  // The first bond is 1.8 m from the tip.
  const float limit = Material{}.tension * (0.2f * 0.2f * 0.2f / 6) / 1.8f;
  const Breaker::Load load[] = {{.piece = 9, .point = {1, 0, 0}, .force = {0, -share * limit, 0}}};
  must(host.breaker.set_loads(beam, load));
  for (int step = 0; step < 60; ++step) host.apply(must(host.breaker.step(kFrame)));
  CHECK((host.clusters.size() > 1) == (share > 1));
}

TEST_CASE("a breaker releases and removes clusters, and refuses nonsense", "[breaker]") {
  Host host;
  const ClusterId wall = host.add(panel(), {}, kBottomRow);
  const DestructibleId id = host.clusters[wall].destructible;
  CHECK(host.clusters[wall].fixed);
  check_error(host.breaker.add(panel(), {}, std::array{144u}), "no piece 144");
  check_error(host.breaker.strike({.target = wall, .striking_cluster = wall}), "itself");
  check_error(host.breaker.strike({wall, {.mass = -1}}), "the striker");

  host.apply(must(host.breaker.release(id, kBottomRow)));
  REQUIRE(host.clusters.size() == 1);
  CHECK_FALSE(host.clusters.begin()->second.fixed);
  must(host.breaker.remove(host.clusters.begin()->first));
  CHECK_FALSE(host.breaker.bond(id, 0));
}

}  // namespace
}  // namespace rubble::test::breaker_test
