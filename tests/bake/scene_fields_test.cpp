#include <string>

#include "scene_file.hpp"
#include "support/catch.hpp"

namespace rubble::baking::scene_fields_test {
namespace {

using namespace values;
using test::check_error;
using test::must;

Result<SceneFile> parse(const std::string& keys) {
  return parse_scene(R"({"fields": [{)" + keys + "}]}", "a.json");
}
Field field_of(const std::string& keys) { return must(parse(keys)).fields[0].field; }
template <class Kind>
Kind effect_of(const std::string& keys) {
  const Field field = field_of(keys);
  REQUIRE(std::holds_alternative<Kind>(field.effect));
  return std::get<Kind>(field.effect);
}

TEST_CASE("a scene has every effect") {
  const Vec3 v{1, 2, 3};
  CHECK(effect_of<Torque>(R"("type": "torque", "value": [1, 2, 3])").value == v);
  CHECK(effect_of<Impulse>(R"("type": "impulse", "value": [1, 2, 3])").value == v);
  CHECK(effect_of<LinearVelocity>(R"("type": "linear_velocity", "value": [1, 2, 3])").value == v);
  CHECK(effect_of<AngularVelocity>(R"("type": "angular_velocity", "value": [1, 2, 3])").value == v);
  const auto drag = effect_of<Drag>(R"("type": "drag", "value": 4, "wind": [1, 2, 3])");
  CHECK((drag.rate == 4 && drag.wind == v));
  CHECK(effect_of<Strain>(R"("type": "strain", "value": 4)").stress == 4);
  CHECK(effect_of<Decay>(R"("type": "decay", "value": 4)").rate == 4);
  CHECK(effect_of<Disable>(R"("type": "disable", "value": 4)").speed == 4);
  effect_of<Release>(R"("type": "release")");
  const auto group = effect_of<CollisionGroup>(
      R"("type": "collision_group", "filter": {"layers": "dust", "collides_with": [0, 3]})");
  CHECK((group.layers == 2 && group.collides_with == 9));
  const auto charge = effect_of<Explosion>(R"("type": "explosion", "radius": 3, "pressure": 5)");
  CHECK((charge.radius == 3 && charge.pressure == 5 && charge.speed == Explosion{}.speed));
}

TEST_CASE("a scene's values are those of the API") {
  const auto force = effect_of<Force>(R"("type": "force", "value": {"type": "product", "of": [
    {"type": "curve", "points": [[0, 1], [2, 3]]},
    {"type": "sum", "of": [
      {"type": "radial", "magnitude": 2, "position": [1, 0, 0]},
      {"type": "cull", "value": {"type": "vortex", "axis": [1, 0, 0]},
       "where": {"type": "mask", "region": {"type": "sphere", "radius": 2}}},
      {"type": "max", "of": [{"type": "vector_noise", "size": 2, "rate": 3, "seed": 4}, [0, 0, 0]]}]},
    {"type": "min", "of": [{"type": "noise"},
      {"type": "falloff", "region": {"type": "half_space"}, "width": 2, "fade": "smooth"}]}]})");
  const VectorValue sum = radial(2, {1, 0, 0}) +
                          cull(vortex(1, {1, 0, 0}), mask(Region::sphere(2))) +
                          values::max(vector_noise({2, 3, 4}), Vec3{});
  CHECK(force.value ==
        curve({{0, 1}, {2, 3}}) * sum * min(noise(), falloff(Region::below(0), 2, Fade::Smooth)));
}

TEST_CASE("a scene's field has a frame") {
  const Field field = field_of(R"("type": "kill", "once": true, "where": {"type": "noise"},
    "position": [1, 0, 0], "velocity": [2, 0, 0], "angular_velocity": [3, 0, 0])");
  CHECK((field.once && field.where == noise()));
  CHECK(Vec3{field.position.x, field.velocity.x, field.angular_velocity.x} == Vec3{1, 2, 3});
  CHECK(field_of(R"("type": "kill", "start": 1, "keyframes": [
    {"time": 0}, {"time": 2, "position": [4, 0, 0]}])")
            .position == Vec3{2, 0, 0});
}

TEST_CASE("a fault in a field names its key") {
  check_error(parse(R"("type": "force", "value": 3)"), "fields[0].value: expected a vector");
  check_error(parse(R"("type": "strain", "value": {"type": "radial"})"),
              "fields[0].value: expected a scalar");
  check_error(parse(R"("type": "force", "value": {"type": "sum", "of": [[1, 0, 0], 2]})"),
              "value.of[1]: expected a vector");
  check_error(parse(R"("type": "force", "value": {"type": "product", "of": [[1,0,0], [1,0,0]]})"),
              "value.of[1]: expected a scalar");
  check_error(parse(R"("type": "drag", "wind": {"type": "vortex", "axis": [0, 0, 0]})"),
              "wind: an axis");
  check_error(parse(R"("type": "decay", "value": {"type": "min", "of": []})"), "value.of: ");
  check_error(parse(R"("type": "explosion", "radius": 0)"), "fields[0].radius: must be");
  check_error(parse(R"("type": "drag", "once": true)"), "cannot fire once");
  check_error(parse(R"("type": "kill", "velocity": [1, 0, 0], "keyframes": [{"time": 0}])"),
              "keyframes");
}

}  // namespace
}  // namespace rubble::baking::scene_fields_test
