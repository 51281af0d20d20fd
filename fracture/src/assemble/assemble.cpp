#include "assemble/assemble.hpp"

#include "assemble/find_parts.hpp"
#include "collection/mass.hpp"
#include "core/stopwatch.hpp"
#include "piece_by_piece.hpp"
#include "repair/repair.hpp"
#include "solid/shading.hpp"
#include "touch/find_bonds.hpp"

namespace rubble::cutting {
namespace {

constexpr size_t kMostListed = 5;  // Parts that one report names.

struct Part {
  Result<CollectionData> piece = Error{};
  std::string repairs;
  bool thickened = false;
};

/// A sound mesh as one piece, with normals and UVs as cut pieces have them.
CollectionData as_piece(const Mesh& source, const Solid& solid) {
  std::vector<Triangle> triangles(solid.triangle_count());
  for (uint32_t corner = 0; corner < solid.vertex.size(); ++corner)
    triangles[corner / 3][corner % 3] = solid.vertex[corner];
  const MassProperties mass = mass_properties(solid.positions, triangles);

  const Shading shading = shade(source, solid);
  CollectionData data{.triangle_is_interior = std::vector<uint8_t>(triangles.size())};
  Mesh& mesh = data.mesh;
  mesh.uv_sets.resize(std::max<size_t>(1, source.uv_sets.size()));
  for (size_t v = 0; v < shading.source.size(); ++v) {
    const uint32_t from = shading.source[v];
    const Vec3d normal = normalized(Vec3d(shading.normals[v]));
    mesh.positions.push_back(source.positions[from] - Vec3(mass.center));
    mesh.normals.push_back(normal == Vec3d{} ? Vec3{0, 1, 0} : Vec3(normal));
    if (!source.colors.empty()) mesh.colors.push_back(source.colors[from]);
    for (size_t set = 0; set < mesh.uv_sets.size(); ++set)
      mesh.uv_sets[set].push_back(source.uv_sets.empty() ? Vec2{} : source.uv_sets[set][from]);
  }
  for (uint32_t t = 0; t < triangles.size(); ++t) {
    const uint32_t from = solid.source_triangle[t], *corners = &shading.vertex[3 * t];
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    mesh.triangle_materials.push_back(
        source.triangle_materials.empty() ? 0 : source.triangle_materials[from]);
    if (!source.triangle_parts.empty()) mesh.triangle_parts.push_back(source.triangle_parts[from]);
  }
  data.pieces.push_back({.center = Vec3(mass.center),
                         .volume = float(mass.volume),
                         .gyration = rounded_gyration(mass.gyration),
                         .vertices = {0, uint32_t(mesh.positions.size())},
                         .triangles = {0, uint32_t(mesh.triangles.size())}});
  return data;
}

Part make_part(const Mesh& mesh, const FractureOptions& options, const Job& job) {
  const Result<Repaired> repaired = repair(mesh, options, job);
  if (!repaired) return {repaired.error()};
  Part part{.piece = as_piece(repaired->mesh ? *repaired->mesh : mesh, repaired->solid),
            .thickened = repaired->thickened};
  for (const std::string& step : repaired->steps)
    part.repairs += (part.repairs.empty() ? "" : ", ") + step;
  return part;
}

/// By its name, if it has one, and a place on it.
std::string describe_part(const Mesh& mesh, uint32_t triangle) {
  const std::string name = mesh.parts.empty() || mesh.triangle_parts.empty()
                               ? ""
                               : " \"" + mesh.parts[mesh.triangle_parts[triangle]] + "\"";
  return "the part" + name + " at " + to_text(Vec3d(mesh.positions[mesh.triangles[triangle][0]]));
}

void add_first_few(std::vector<std::string> lines, const std::string& verb,
                   std::vector<std::string>& to) {
  const size_t listed = std::min(lines.size(), kMostListed);
  to.insert(to.end(), lines.begin(), lines.begin() + ptrdiff_t(listed));
  if (lines.size() > listed) to.push_back(verb + " " + counted(lines.size() - listed, "more part"));
}

/// `thickened` flags the pieces that were open surfaces.
void warn_of_loose_pieces(const CollectionData& data, const std::vector<bool>& thickened,
                          FractureReport& report) {
  std::vector<uint8_t> bonded(data.pieces.size());
  for (const Bond& bond : data.bonds) bonded[bond.pieces[0]] = bonded[bond.pieces[1]] = 1;
  const auto loose = size_t(std::count(bonded.begin(), bonded.end(), 0));
  if (loose == 0) return;
  const Piece& example = data.pieces[std::find(bonded.begin(), bonded.end(), 0) - bonded.begin()];
  size_t sheets = 0;
  for (size_t i = 0; i < bonded.size(); ++i) sheets += !bonded[i] && thickened[i];
  const std::string cause =
      sheets == 0 ? "a wider gap would reach further"
                  : (sheets == loose ? "the" : std::to_string(sheets) + " of the") +
                        std::string(
                            " parts are open surfaces and were given a thickness; if they "
                            "close one solid together, cut it with another pattern");
  report.warnings.push_back(bonded.size() == 1
                                ? "the mesh is all one part, so it makes one piece and cannot break"
                                : "no bond holds " + std::to_string(loose) + " of the " +
                                      counted(bonded.size(), "piece") + ", such as that at " +
                                      to_text(Vec3d(example.center)) + ": " + cause);
}

}  // namespace

Result<CollectionData> assemble(const Mesh& mesh, const patterns::Parts& pattern,
                                const FractureOptions& options, const Job& job,
                                FractureReport& report) {
  if (pattern.gap && !(std::isfinite(*pattern.gap) && *pattern.gap >= 0))
    return Error{"the gap between parts must be finite and not negative"};
  if (options.roughness > 0 || options.interior.color || !options.interior.texture.bytes.empty())
    report.warnings.emplace_back(
        "ready-made pieces keep their own faces, so roughness and the interior's look are not "
        "used");
  Stopwatch watch;
  const Lists triangles = find_parts(mesh);
  if (triangles.size() == 0) return Error{"the mesh is empty: it has no triangle with an area"};
  std::vector<Part> parts(triangles.size());
  const auto fault_of = [&](uint32_t i) {
    return describe_part(mesh, triangles[i][0]) + ": " + parts[i].piece.error().message;
  };
  const auto made = work_on_each(parts.size(), "repair", job, [&](uint32_t i, const Job& own) {
    parts[i] = make_part(excerpt(mesh, triangles[i]), options, own);
    return parts[i].piece || !options.strict ? Result<void>() : Error{fault_of(i)};
  });
  if (!made) return made.error();

  CollectionData data{
      .mesh = {.materials = mesh.materials, .textures = mesh.textures, .parts = mesh.parts}};
  if (mesh.materials.empty())
    data.mesh.materials.push_back({.name = "surface", .base_color = {0.8f, 0.8f, 0.8f, 1}});
  std::vector<std::string> repairs, failures;
  std::vector<bool> thickened;
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].piece) {
      failures.push_back("left out " + fault_of(i));
      continue;
    }
    append_piece(*parts[i].piece, 0, data);
    thickened.push_back(parts[i].thickened);
    if (!parts[i].repairs.empty())
      repairs.push_back("in " + describe_part(mesh, triangles[i][0]) + ", " + parts[i].repairs);
    parts[i] = {};
  }
  if (data.pieces.empty()) return Error{fault_of(0)};
  add_first_few(std::move(repairs), "repaired", report.repairs);
  add_first_few(std::move(failures), "left out", report.warnings);
  report.repair_ms += watch.lap_ms();

  job.report("cut", 0);
  find_bonds(data, pattern.gap, job);
  warn_of_loose_pieces(data, thickened, report);
  job.report("cut", 1);
  report.cut_ms += watch.lap_ms();
  return data;
}

}  // namespace rubble::cutting
