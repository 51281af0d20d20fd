// Reads a scene of the race, times a peer on it, and prints a report like that of `rubble bake`.
#include "race.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace race {
namespace {

using Json = nlohmann::json;

Material read_material(const Json& owner, Material base) {
  const Json material = owner.value("material", Json::object());
  return {material.value("density", base.density), material.value("friction", base.friction),
          material.value("restitution", base.restitution)};
}

Body read_body(const Json& json, Material material) {
  Body body;
  const Json& shape = json.at("shape");
  const std::string type = shape.at("type");
  if (type == "convex") {
    body.shape = Body::Shape::Convex;
    shape.at("points").get_to(body.points);
  } else if (type == "box") {
    body.shape = Body::Shape::Box;
    shape.at("size").get_to(body.size);
  } else if (type == "sphere") {
    body.shape = Body::Shape::Sphere;
    shape.at("radius").get_to(body.radius);
  } else {
    throw std::runtime_error("the race has no shape of type " + type);
  }
  body.position = json.value("position", body.position);
  body.rotation = json.value("rotation", body.rotation);
  body.velocity = json.value("velocity", body.velocity);
  body.angular_velocity = json.value("angular_velocity", body.angular_velocity);
  body.dynamic = json.value("motion", "dynamic") == "dynamic";
  body.material = read_material(json, material);
  return body;
}

/// Returns how many steps it has, too.
std::pair<Scene, long> read_scene(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path);
  const Json json = Json::parse(file);
  const float fps = json.at("fps"), duration = json.at("duration");
  const Material material = read_material(json, {});
  Scene scene{1 / fps, json.at("gravity"), json.at("solver").at("sleep"), {}};
  for (const Json& body : json.at("bodies")) scene.bodies.push_back(read_body(body, material));
  scene.bodies.emplace_back().material = material;
  return {std::move(scene), std::lround(duration * fps)};
}

double processor_ms() { return 1e3 * double(std::clock()) / CLOCKS_PER_SEC; }

/// Takes no further step once the steps have used `most_ms`.
void report(const std::string& path, double most_ms) {
  const auto read = read_scene(path);
  long steps = 0;
  double total_ms = 0, worst_ms = 0;
  std::vector<State> states = simulate(read.first, [&](const std::function<void()>& step) {
    for (; steps < read.second && total_ms < most_ms; ++steps) {
      const double began = processor_ms();
      step();
      const double ms = processor_ms() - began;
      total_ms += ms;
      worst_ms = std::max(worst_ms, ms);
    }
  });
  states.pop_back();

  Json json = {{"steps", steps},
               {"capped", steps < read.second},
               {"step_ms", {{"mean", total_ms / double(steps)}, {"max", worst_ms}}}};
  for (const State& state : states)
    json["bodies"].push_back({{"position", state.position},
                              {"rotation", state.rotation},
                              {"velocity", state.velocity},
                              {"sleeping", state.sleeping}});
  std::cout << json << '\n';
}

}  // namespace
}  // namespace race

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::runtime_error("usage: race SCENE.json [MOST_SECONDS]");
  race::report(argv[1],
               argc == 3 ? 1e3 * std::stod(argv[2]) : std::numeric_limits<double>::infinity());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
