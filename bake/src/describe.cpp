#include <algorithm>
#include <rubble/cache.hpp>

#include "bake/jobs.hpp"
#include "collection/examine.hpp"
#include "job.hpp"

namespace rubble::baking {
namespace {

using Facts = std::vector<Fact>;

Fact count(std::string name, uint64_t number) { return {std::move(name), number}; }

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const Named& thing : things) names.push_back(thing.name);
  return names;
}

Facts with_surface(Facts facts, const Mesh& mesh, const Bounds& bounds) {
  facts.insert(facts.end(), {{"size", bounds.size(), "m"},
                             {"center", bounds.center(), "m"},
                             count("triangles", mesh.triangles.size()),
                             count("vertices", mesh.positions.size()),
                             {"materials", names_of(mesh.materials)},
                             count("textures", mesh.textures.size()),
                             {"parts", mesh.parts}});
  return facts;
}

std::vector<PartFacts> parts_of(const Mesh& mesh) {
  std::vector<PartFacts> parts(mesh.parts.size());
  std::vector<Bounds> bounds(parts.size());
  for (size_t t = 0; t < mesh.triangle_parts.size(); ++t) {
    const uint32_t part = mesh.triangle_parts[t];
    ++parts[part].triangles;
    for (const uint32_t corner : mesh.triangles[t]) bounds[part].add(mesh.positions[corner]);
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i].name = mesh.parts[i];
    if (parts[i].triangles > 0) parts[i].size = bounds[i].size();
  }
  return parts;
}

Result<Facts> describe_mesh(const std::filesystem::path& path, const ImportOptions& importing,
                            const JobContext& context) {
  const Result<Mesh> mesh = load_mesh(path, importing, context);
  if (!mesh) return mesh.error();
  const Result<MeshDiagnosis> diagnosis = diagnose(*mesh);
  if (!diagnosis) return at(path.string(), diagnosis.error());

  Facts facts{{"type", std::string("mesh")},
              {"closed", diagnosis->closed()},
              count("open_edges", diagnosis->open_edges),
              count("non_manifold_edges", diagnosis->non_manifold_edges),
              count("misoriented_edges", diagnosis->misoriented_edges),
              count("components", diagnosis->components)};
  if (diagnosis->closed()) facts.push_back({"volume", diagnosis->volume, "m³"});
  facts.push_back({"repairs", diagnosis->repairs});
  facts = with_surface(std::move(facts), *mesh, bounds_of(*mesh));
  facts.back() = {"parts", parts_of(*mesh)};  // In place of their names alone.
  return facts;
}

Result<Facts> describe_collection(const std::filesystem::path& path, const JobContext& context) {
  const Result<Collection> collection = load_collection(path);
  if (!collection) return collection.error();
  const Examination found = examine(*collection, context.executor.get());
  Facts facts{{"type", std::string("collection")},
              {"closed", found.open_pieces.empty()},
              count("pieces", collection->pieces().size()),
              count("open_pieces", found.open_pieces.size())};
  if (!found.open_pieces.empty()) facts.push_back(count("first_open_piece", found.open_pieces[0]));
  facts.insert(facts.end(), {count("bonds", collection->bonds().size()),
                             {"volume", collection->volume(), "m³"},
                             {"enclosed_volume", found.enclosed_volume, "m³"},
                             {"volume_error", found.volume_error},
                             count("hulls", collection->data().hulls.size()),
                             count("flat_hulls", found.flat_hulls),
                             count("most_hulls", found.most_hulls),
                             count("most_hull_vertices", found.most_hull_vertices),
                             {"hull_volume_ratio", found.hull_volume / collection->volume()},
                             {"hull_stand_off", found.stand_off, "m"},
                             {"hull_shortfall", found.shortfall, "m"},
                             {"hull_overlap", found.overlap, "m"}});
  facts.push_back(count("levels", collection->level_count()));
  for (uint32_t level = 1; level < collection->level_count(); ++level)
    facts.push_back(
        count("level_" + std::to_string(level) + "_chunks", collection->chunk_count(level)));
  return with_surface(std::move(facts), collection->data().mesh, collection->bounds());
}

Result<Facts> describe_cache(const std::filesystem::path& path) {
  const Result<Cache> cache = load_cache(path);
  if (!cache) return cache.error();
  const CacheContents& contents = cache->contents();
  return Facts{{"type", std::string("cache")},
               count("frames", cache->frame_count()),
               {"fps", contents.fps},
               {"duration", (std::max(cache->frame_count(), 1u) - 1) / contents.fps, "s"},
               count("pieces", contents.track_count() - contents.bodies.size()),
               {"error", double(contents.error), "m"},
               count("motion_bytes", cache->motion_bytes()),
               count("events", cache->event_count()),
               {"destructibles", names_of(contents.destructibles)},
               {"bodies", names_of(contents.bodies)}};
}

}  // namespace

Result<Facts> describe_file(const std::filesystem::path& path, const ImportOptions& importing,
                            const JobContext& context) {
  return guarded(path, [&]() -> Result<Facts> {
    if (is_mesh_file(path)) return describe_mesh(path, importing, context);
    if (importing != ImportOptions{})
      return at(path.string(), {"only a mesh can be scaled, turned or have parts chosen"});
    if (has_extension(path, kCollectionExtension)) return describe_collection(path, context);
    if (has_extension(path, kCacheExtension)) return describe_cache(path);
    std::string known = "expected a collection (.rgc), a cache (.rcache) or a mesh (";
    for (const std::string& extension : mesh_extensions()) known.append(extension) += ", ";
    known.replace(known.size() - 2, 2, ")");
    if (has_extension(path, ".json")) known += "; a scene file is for `rubble bake`";
    return at(path.string(), {known});
  });
}

}  // namespace rubble::baking
