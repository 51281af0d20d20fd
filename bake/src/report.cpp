// Everything that the jobs write as JSON.
#include "report.hpp"

#include <algorithm>

#include "bake/batch.hpp"
#include "bake/jobs.hpp"
#include "report_parts.hpp"

namespace rubble::baking {
namespace {

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

using baking::json_of;

Json json_of(const std::vector<PartFacts>& parts) {
  Json list = Json::array();
  for (const PartFacts& part : parts)
    list.push_back(
        {{"name", part.name}, {"triangles", part.triangles}, {"size", json_of(part.size)}});
  return list;
}

Json json_of(const FractureSummary& summary) {
  const FractureReport& report = summary.report;
  return {{"pieces", summary.pieces},
          {"bonds", summary.bonds},
          {"volume", summary.volume},
          {"cached", report.cached},
          {"repairs", report.repairs},
          {"merged_slivers", report.merged_slivers},
          {"ms",
           {{"import", summary.import_ms},
            {"repair", report.repair_ms},
            {"sites", report.sites_ms},
            {"cut", report.cut_ms},
            {"hulls", report.hulls_ms},
            {"write", summary.write_ms},
            {"total", summary.total_ms}}}};
}

/// By nearest rank.
double p99_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[(values.size() * 99 + 99) / 100 - 1];
}

Json body_json(const std::string& name, const Simulation::Body& body) {
  const BodyState& state = body.state;
  return {{"name", name},
          {"position", json_of(state.position)},
          {"rotation", json_of(state.rotation)},
          {"velocity", json_of(state.velocity)},
          {"angular_velocity", json_of(state.angular_velocity)},
          {"sleeping", state.sleeping},
          {"removed", body.removed}};
}

Json joint_json(const std::string& name, const Simulation::Joint& joint) {
  return {{"name", name},
          {"broken", joint.broken_at.has_value()},
          {"broken_at", joint.broken_at ? Json(*joint.broken_at) : Json()},
          {"removed", joint.removed},
          {"position", joint.state.position},
          {"speed", joint.state.speed},
          {"force", json_of(joint.state.force)},
          {"torque", json_of(joint.state.torque)}};
}

}  // namespace

std::string report_json(const Simulation& simulation, const History& history) {
  const BakeSummary summary = simulation.summary();
  const Costs& costs = simulation.costs();
  const double steps = summary.steps;
  Json report = {{"steps", summary.steps},
                 {"state_hash", hash_text(summary.state_hash)},
                 {"simd", std::string(name_of(simulation.world().simd()))},
                 {"step_ms",
                  {{"mean", summary.mean_step_ms},
                   {"p99", p99_of(history.step_ms)},
                   {"max", summary.max_step_ms},
                   {"each", history.step_ms}}},
                 {"stage_ms", Json::object()},
                 {"per_step",
                  {{"awake_bodies", double(costs.awake_bodies) / steps},
                   {"pairs", double(costs.pairs) / steps},
                   {"contacts", double(costs.contacts) / steps}}},
                 {"waves", costs.waves},
                 {"bodies", Json::array()},
                 {"destructibles", Json::array()}};
  for (const StepStats::Stage& stage : costs.stages)
    report["stage_ms"][std::string(stage.name)] = stage.ms / steps;

  const SceneFile& scene = simulation.scene();
  for (size_t i = 0; i < scene.bodies.size(); ++i)
    report["bodies"].push_back(body_json(scene.bodies[i].name, simulation.bodies()[i]));
  add_destructibles(simulation, report);
  for (size_t i = 0; i < scene.joints.size(); ++i)
    report["joints"].push_back(joint_json(scene.joints[i].name, simulation.joints()[i]));
  add_cast(simulation.cast(), report);
  add_events(simulation, history, report);
  return text_of(report);
}

std::string to_json(const FractureSummary& summary) { return text_of(json_of(summary)); }

std::string to_json(const std::vector<BatchItem>& items) {
  Json files = Json::array();
  size_t failed = 0;
  for (const BatchItem& item : items) {
    Json file = {{"input", item.input.string()}};
    if (item.result) {
      file["output"] = item.output.string();
      file.update(json_of(*item.result));
    } else {
      file["error"] = item.result.error().message;
      ++failed;
    }
    files.push_back(std::move(file));
  }
  return text_of({{"fractured", items.size() - failed}, {"failed", failed}, {"files", files}});
}

std::string to_json(const std::vector<Fact>& facts) {
  Json result = Json::object();
  for (const Fact& fact : facts)
    result[fact.name] = std::visit([](const auto& value) { return json_of(value); }, fact.value);
  return text_of(result);
}

std::string hash_text(uint64_t hash) {
  std::string text;
  for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[hash >> shift & 15];
  return text;
}

}  // namespace rubble::baking
