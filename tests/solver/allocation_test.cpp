// A steady step allocates nothing. This file replaces operator new for the whole test program.
// On Windows the C++ library would go on using its own.
#ifndef _WIN32
#include <atomic>
#include <cstdlib>
#include <new>

#include "blocks.hpp"
#include "stage.hpp"

namespace {

std::atomic<size_t> allocations = 0;

void* allocate(size_t size, std::align_val_t alignment = std::align_val_t(alignof(max_align_t))) {
  allocations.fetch_add(1, std::memory_order_relaxed);
  void* memory = nullptr;
  const size_t boundary = std::max(size_t(alignment), sizeof(void*));
  return posix_memalign(&memory, boundary, std::max<size_t>(size, 1)) == 0 ? memory : nullptr;
}

void* or_throw(void* memory) { return memory ? memory : throw std::bad_alloc(); }

}  // namespace

// AddressSanitizer has its own of every form, so each must be replaced together with its partners.
// The array forms are left to it; containers do not use them.
void* operator new(size_t size) { return or_throw(allocate(size)); }
void* operator new(size_t size, std::align_val_t to) { return or_throw(allocate(size, to)); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new(size_t size, std::align_val_t to, const std::nothrow_t&) noexcept {
  return allocate(size, to);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { operator delete(memory); }

namespace rubble::test::allocation_test {
namespace {

/// Over some seconds of steps, on any thread.
size_t allocations_in(World& world, float seconds) {
  const size_t before = allocations;
  bool stepped = true;
  for (long steps = std::lround(seconds / kFrame); steps > 0; --steps)
    stepped &= world.step(kFrame).ok();
  const size_t count = allocations - before;
  REQUIRE(stepped);
  return count;
}

TEST_CASE("allocation: a settled heap that may not sleep needs none") {
  World world({.sleep = false, .executor = make_executor(GENERATE(1, 2))});
  add_ground(world);
  Random random(1);
  for (int layer = 0; layer < 3; ++layer)
    for (int row = 0; row < 10; ++row)
      for (int column = 0; column < 10; ++column)
        add(world, {.shape = Box{{0.5f, 0.2f, 0.5f}},
                    .position = Vec3{0.6f * float(column) + 0.3f * float(layer % 2),
                                     0.15f + 0.3f * float(layer), 0.6f * float(row)} +
                                random.in_cube() * 0.02f});
  CHECK(allocations_in(world, 3) > 0);
  CHECK(allocations_in(world, 1) == 0);
  CHECK(world.stats().contacts >= 300);
}

TEST_CASE("allocation: a box that sleeps again needs none") {
  World world;
  add_ground(world);
  const BodyId box = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  size_t count = 0;
  for (int nap = 0; nap < 8; ++nap) {
    must(world.set_velocity(box, {0.1f, 0, 0}));
    count = allocations_in(world, 2);
    CHECK(state(world, box).sleeping);
  }
  CHECK(count == 0);
}

TEST_CASE("allocation: ruins among fields, joints and sensors need none") {
  const bool sleep = GENERATE(false, true);
  World world({.sleep = sleep, .executor = make_executor(GENERATE(1, 2)), .max_debris = 1000});
  add_ground(world);
  const Collection wall = boxes(even_cuts({2, 1, 0.25f}, {8, 4, 1})),
                   slab = boxes(even_cuts({1, 0.2f, 1}, {3, 1, 3}));
  const DestructibleId ruin = must(world.add_destructible(
      wall, {.position = {0, 0.5f, 0}, .contact_events = true, .debris = {.after_break = 100}}));
  must(world.add_field(
      {.effect = Explosion{.radius = 0.7f, .speed = 3}, .position = {0, 0.6f, -0.2f}}));
  // One that is anchored and bears a box, one that lies free, and one that has thresholds.
  must(world.add_destructible(slab, {.position = {8, 0.1f, 0}, .cutting = {.pieces = 8}}));
  must(world.add_field({Anchor{}, Region::box({0.1f, 1, 1}, {7.5f, 0, 0})}));
  add(world, {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = {8.1f, 0.4f, 0}});
  must(world.add_destructible(slab, {.position = {11, 0.1f, 0}}));
  must(world.add_destructible(slab, {.position = {14, 0.1f, 0}, .damage_thresholds = {100}}));

  must(world.add_field({Force{{1, 0, 0}}}));
  must(world.add_field({Drag{}, Region::box({10, 10, 10})}));
  must(world.add_field({Kill{}, Region::box({2, 2, 2}, {0, 20, 0})}));
  add(world, {.shape = Box{{4, 1, 4}}, .motion = Motion::Static, .sensor = true});
  const BodyId rotor = add(world, {.shape = Box{{1, 0.1f, 0.1f}}, .position = {-8, 2, 0}});
  must(
      world.add_joint({.type = HingeJoint{}, .a = rotor, .anchor = {-8, 2, 0}, .motor = {3, 100}}));

  CHECK(allocations_in(world, 6) > 0);
  CHECK(allocations_in(world, 2) == 0);
  CHECK(count_clusters(world, ruin) > 4);
  CHECK(world.events().contacts.empty() == sleep);
  CHECK(length(state(world, rotor).angular_velocity) > 2.9f);
}

}  // namespace
}  // namespace rubble::test::allocation_test
#endif
