// Everything that the jobs write as JSON.
#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bake/batch.hpp"
#include "bake/jobs.hpp"

namespace rubble::baking {
namespace {

/// Single precision, so that a number is written with the digits that it has and no more.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t,
                                  uint64_t, float>;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class T>
Json json_of(const T& value) {
  return value;
}
Json json_of(Vec3 v) { return {v.x, v.y, v.z}; }
Json json_of(Quat q) { return {q.x, q.y, q.z, q.w}; }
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

Json piece_json(const PieceState& piece) {
  return {{"mass", piece.mass},
          {"center", json_of(piece.center)},
          {"rotation", json_of(piece.rotation)},
          {"velocity", json_of(piece.velocity)},
          {"angular_velocity", json_of(piece.angular_velocity)},
          {"cluster", piece.cluster},
          {"fixed", piece.fixed},
          {"sleeping", piece.sleeping},
          {"removed", piece.removed}};
}

Json destructible_json(const std::string& name, const World& world, DestructibleId id) {
  const std::span<const uint8_t> broken = world.broken_bonds(id);
  Json result = {{"name", name},
                 {"bonds", broken.size()},
                 {"broken_bonds", std::count(broken.begin(), broken.end(), 1)}};
  Json& pieces = result["pieces"] = Json::array();
  for (uint32_t piece = 0; piece < world.piece_transforms(id).size(); ++piece)
    pieces.push_back(piece_json(*world.piece(id, piece)));
  return result;
}

}  // namespace

std::string report_json(const Simulation& simulation) {
  const BakeSummary summary = simulation.summary();
  const Costs& costs = simulation.costs();
  const double steps = summary.steps;
  Json report = {{"steps", summary.steps},
                 {"state_hash", hash_text(summary.state_hash)},
                 {"simd", std::string(name_of(simulation.world().simd()))},
                 {"step_ms",
                  {{"mean", summary.mean_step_ms},
                   {"p99", summary.p99_step_ms},
                   {"max", summary.max_step_ms}}},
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

  const CacheContents& contents = simulation.contents();
  for (size_t i = 0; i < contents.bodies.size(); ++i)
    report["bodies"].push_back(body_json(contents.bodies[i].name, simulation.bodies()[i]));
  for (size_t i = 0; i < contents.destructibles.size(); ++i)
    report["destructibles"].push_back(destructible_json(
        contents.destructibles[i].name, simulation.world(), simulation.destructibles()[i]));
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
