#include "runtime/footage.hpp"
#include "runtime/network.hpp"

#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#endif

namespace rubble::test::replication_test {
namespace {

constexpr uint32_t kWallKey = 7, kBallKey = 8;

Collection wall_of_2000() {
#if __has_include(<rubble/fracture.hpp>)
  return must(fracture(must(to_mesh(Box{{4, 3, 0.2f}})), {.pieces = 2000}));
#else
  return boxes(even_cuts({4, 3, 0.2f}, {50, 40, 1}));
#endif
}

/// A server whose wall is shot after half a second, and has its top blown off after one.
struct Siege {
  explicit Siege(Collection collection) : asset(std::move(collection)) {
    add_ground(world);
    wall = must(world.add_destructible(asset, options));
    must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
    ball = add(world, shot);
    must(server.add(kWallKey, wall));
    must(server.add(kBallKey, ball));
  }

  BodyId invite(Guest& guest) const {
    must(guest.client.add(kWallKey, asset, options));
    const BodyId copy = add(guest.world, shot);
    must(guest.client.add(kBallKey, copy));
    return copy;
  }

  void step() {
    if (steps == 30) {
      must(world.set_pose(ball, {{0.1f, 1.2f * options.position.y, -1}}));
      must(world.set_velocity(ball, {0, 0, 25}));
    }
    if (steps == 60) {
      must(world.damage({{-3, 0.7f * options.position.y, 0}, {6, 0.3f, 0}, 0.15f}));
      must(world.add_field({.effect = Explosion{.radius = 1, .speed = 4},
                            .start = world.time(),
                            .position = {0.3f, 1.5f * options.position.y, -0.4f}}));
    }
    ++steps;
    must(world.step(kFrame));
    must(server.update());
  }

  /// The furthest that a piece of a cluster of over 0.3 m is from the server's; m.
  float worst_error(const Guest& guest) const {
    const std::vector<PieceState> ours = pieces_of(world, wall);
    const auto theirs = pieces_of(guest.world, must(guest.client.destructible(kWallKey)));
    REQUIRE(ours.size() == theirs.size());
    std::map<uint32_t, float> volumes;
    for (size_t i = 0; i < ours.size(); ++i) volumes[ours[i].cluster] += asset.pieces()[i].volume;
    float worst = 0;
    for (size_t i = 0; i < ours.size(); ++i)
      if (!ours[i].removed && volumes[ours[i].cluster] > 0.0271f)
        worst = std::max(worst, length(ours[i].center - theirs[i].center));
    return worst;
  }

  void check_agrees(const Guest& guest) const {
    const DestructibleId copy = must(guest.client.destructible(kWallKey));
    CHECK(std::ranges::equal(world.broken_bonds(wall), guest.world.broken_bonds(copy)));
    CHECK(worst_error(guest) < 0.05f);
  }

  Collection asset;
  DestructibleOptions options{.position = {0, asset.bounds().high.y, 0}};
  BodyOptions shot{
      .shape = Box{{0.3f, 0.3f, 0.3f}}, .material = {.density = 7800}, .position = {0, 0.15f, -3}};
  World world;
  ReplicationServer server = must(ReplicationServer::create(world));
  DestructibleId wall;
  BodyId ball;
  int steps = 0;
};

TEST_CASE("over a bad network, a client ends with the server's wall", "[replication]") {
  Siege siege(wall_of_2000());
  Guest guest(siege.server, {});
  const BodyId ball = siege.invite(guest);
  for (int still = 0; still < 60 && siege.world.time() < 30;) {
    siege.step();
    still = siege.world.stats().awake_bodies == 0 ? still + 1 : 0;
    guest.exchange(siege.server, siege.world.time());
  }
  REQUIRE(count_clusters(siege.world, siege.wall) > 200);
  siege.check_agrees(guest);
  CHECK(length(state(guest.world, ball).position - state(siege.world, siege.ball).position) <
        0.05f);
  CAPTURE(count_broken(siege.world, siege.wall), siege.worst_error(guest),
          guest.down.bytes_between(0, 30), guest.up.busiest_second());
  CHECK(guest.down.busiest_second() <= Bandwidth{}.bytes_per_second);
  CHECK(guest.down.busiest_second() + guest.up.busiest_second() < 30000);
}

TEST_CASE("clients agree whatever is lost, however thin the line, and whenever they join",
          "[replication]") {
  const uint64_t seed = GENERATE(1, 2, 3);
  Siege siege(wall_of_blocks());
  Guest lossy(siege.server, {.loss = 0.4, .jitter = 0.09, .seed = seed}),
      thin(siege.server, {.seed = seed}, {.bytes_per_second = 2000, .packet_size = 200}),
      during(siege.server, {.seed = seed}), after(siege.server, {.seed = seed});
  siege.invite(lossy);
  siege.invite(thin);
  while (siege.steps < 720) {
    if (siege.steps == 50 + 10 * int(seed)) siege.invite(during);
    if (siege.steps == 540) siege.invite(after);
    siege.step();
    for (Guest* guest : {&lossy, &thin, &during, &after})
      guest->exchange(siege.server, siege.world.time());
  }
  for (const Guest* guest : {&lossy, &thin, &during, &after}) {
    CAPTURE(guest->id.index);
    siege.check_agrees(*guest);
  }
  CHECK(thin.down.busiest_second() <= 2000);
  // A late joiner hears no old cracks, and gets a few bytes for each bond and piece.
  CHECK(after.breaks == 0);
  CHECK(after.down.bytes_between(0, 12) <
        2 * siege.asset.bonds().size() + 30 * siege.asset.pieces().size());
  // What lies still costs nothing.
  CHECK(during.down.bytes_between(11, 12) == 0);
}

TEST_CASE("a damaged packet is refused, and changes nothing", "[replication]") {
  Siege siege(wall_of_blocks());
  Guest clean(siege.server, {}), pestered(siege.server, {});
  siege.invite(clean);
  siege.invite(pestered);
  Random random(5);
  size_t tried = 0, refused = 0;
  const auto meddle = [&](const Packet& packet) {
    for (size_t size = 0; size < packet.size(); ++size) {
      Packet changed = packet;
      changed[size] ^= uint8_t(1 + random.below(255));
      refused += !pestered.client.read(changed);
      refused += !pestered.client.read(std::span(packet).first(size));
      refused += !siege.server.read(pestered.id, changed);
      tried += 3;
    }
    check_error(siege.server.read(pestered.id, packet), "not from a client");
  };
  while (siege.steps < 150) {
    siege.step();
    clean.exchange(siege.server, siege.world.time());
    pestered.exchange(siege.server, siege.world.time(), meddle);
  }
  CHECK(tried > 5000);
  CHECK(refused == tried);
  CHECK(clean.breaks > 0);
  CHECK(pestered.world.state_hash() == clean.world.state_hash());
}

TEST_CASE("what leaves the server's world leaves the client's", "[replication]") {
  Siege siege(wall_of_blocks());
  Guest guest(siege.server, {});
  const BodyId ball = siege.invite(guest);
  const auto play = [&](int steps) {
    for (; steps > 0; --steps) {
      must(siege.world.step(kFrame));
      must(siege.server.update());
      guest.exchange(siege.server, siege.world.time());
    }
  };
  play(90);
  const DestructibleId wall = must(guest.client.destructible(kWallKey));
  const uint32_t corner[] = {143};
  must(siege.world.remove_pieces(siege.wall, corner));
  must(siege.world.remove(siege.ball));
  play(90);
  CHECK(must(guest.world.piece(wall, 143)).removed);
  CHECK_FALSE(guest.world.body(ball));
  siege.check_agrees(guest);

  must(siege.world.remove(siege.wall));
  play(90);
  CHECK_FALSE(guest.world.collection(wall));
  check_error(guest.client.destructible(kWallKey), "key 7: the server has no such object");
}

TEST_CASE("a client's own debris neither moves a resting body nor crowds out pieces",
          "[replication]") {
  Siege siege(wall_of_blocks());
  Guest guest(siege.server, {});
  must(guest.world.set_options({.max_debris = 0}));
  const BodyId ball = siege.invite(guest);
  must(siege.world.set_pose(siege.ball, {{0, 0.65f, -3}}));
  add(siege.world, {.shape = Box{}, .motion = Motion::Static, .position = {0, 0, -3}});
  must(siege.world.damage({{-3, 1.5f, 0}, {6, 0, 0}, 0.15f}));
  for (int step = 0; step < 300; ++step) {
    must(siege.world.step(kFrame));
    must(siege.server.update());
    guest.exchange(siege.server, siege.world.time());
  }
  CHECK(state(guest.world, ball).position.y == Approx(0.65).margin(0.005));
  CHECK(state(guest.world, ball).sleeping);
  const auto pieces = pieces_of(guest.world, must(guest.client.destructible(kWallKey)));
  CHECK(std::ranges::none_of(pieces, &PieceState::removed));
}

TEST_CASE("a client with another asset is told so", "[replication]") {
  Siege siege(wall_of_blocks());
  Guest guest(siege.server, {.loss = 0});
  must(guest.client.add(kWallKey, boxes(even_cuts({2, 2, 0.11f}, {12, 12, 1}))));
  must(siege.server.read(guest.id, guest.client.write()));
  must(guest.client.read(must(siege.server.write(guest.id))));
  check_error(guest.client.advance(kFrame), "key 7: the server has another collection");
  check_error(siege.server.add(kWallKey, siege.ball), "key 7 is in use");
  check_error(guest.client.add(1, siege.asset, {.cutting = {10}}), "cutting");
}

}  // namespace
}  // namespace rubble::test::replication_test
