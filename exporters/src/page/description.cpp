#include "page/description.hpp"

#include <algorithm>
#include <collection/polyhedron.hpp>
#include <collection/shape_set.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "page/block.hpp"
#include "page/series.hpp"
#include "surface.hpp"

namespace rubble::exporting {
namespace {

using Json = nlohmann::json;

constexpr uint32_t kUvSets = 4;  // The most that three.js takes.

template <class T>
void append(std::vector<T>& to, const std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

/// Those that cut faces have.
std::set<uint32_t> cut_materials(const CollectionData& data) {
  std::set<uint32_t> materials;
  for (size_t i = 0; i < data.mesh.triangle_materials.size(); ++i)
    if (data.triangle_is_interior[i]) materials.insert(data.mesh.triangle_materials[i]);
  return materials;
}

/// All the triangles of one material in a model.
struct Drawing {
  Mesh mesh;
  std::vector<uint32_t> vertex_pieces;

  void add(const Mesh& part, uint32_t piece) {
    const auto first = uint32_t(mesh.positions.size());
    for (const Triangle& t : part.triangles)
      mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
    append(mesh.positions, part.positions);
    append(mesh.normals, part.normals);
    append(mesh.colors, part.colors);
    mesh.uv_sets.resize(std::min<size_t>(part.uv_sets.size(), kUvSets));
    for (size_t set = 0; set < mesh.uv_sets.size(); ++set)
      append(mesh.uv_sets[set], part.uv_sets[set]);
    vertex_pieces.resize(mesh.positions.size(), piece);
  }
};

/// Keeps one copy of each model, material and image.
class Library {
 public:
  Json models = Json::array(), materials = Json::array(), images = Json::array();
  std::string arrays;

  /// Returns the offset and the length in bytes.
  template <class T>
  Json add_array(const std::vector<T>& rows) {
    const size_t offset = arrays.size(), size = rows.size() * sizeof(T);
    if (size > 0) arrays.append(reinterpret_cast<const char*>(rows.data()), size);
    arrays.resize((arrays.size() + 3) / 4 * 4);
    return {offset, size};
  }

  size_t add_model(const Collection& collection) {
    const CollectionData& data = collection.data();
    for (const auto& [earlier, model] : collections_)
      if (earlier == &data || *earlier == data) return model;
    collections_.emplace_back(&data, models.size());
    models.push_back({{"surfaces", surfaces(data.mesh, data.pieces, cut_materials(data))},
                      {"pieces", pieces(data)}});
    return models.size() - 1;
  }

  size_t add_model(const Shape& shape) {
    const uint32_t number = shapes_.add(shape);
    if (number < shape_models_.size()) return shape_models_[number];
    const Mesh mesh = std::holds_alternative<Plane>(shape) ? Mesh{} : or_throw(to_mesh(shape));
    const Piece all{.vertices = {0, uint32_t(mesh.positions.size())},
                    .triangles = {0, uint32_t(mesh.triangles.size())}};
    models.push_back({{"surfaces", surfaces(mesh, {&all, 1})}, {"plain", mesh.materials.empty()}});
    return shape_models_.emplace_back(models.size() - 1);
  }

 private:
  static size_t index_in(Json& list, const Json& item) {
    const auto index = size_t(std::find(list.begin(), list.end(), item) - list.begin());
    if (index == list.size()) list.push_back(item);
    return index;
  }

  size_t add_image(const Texture& texture) {
    const auto [entry, is_new] =
        image_numbers_.try_emplace(std::string(bytes_of(texture)), images.size());
    if (is_new) images.push_back({{"name", texture.name}, {"bytes", add_array(texture.bytes)}});
    return entry->second;
  }

  /// Leaves out the name, so that materials that look alike are drawn together.
  Json material(const SurfaceMaterial& m, const Mesh& owner) {
    Json maps = Json::object();
    const auto add_map = [&](const char* name, const TextureSlot& slot) {
      if (!is_usable(slot, owner) || slot.uv_set >= kUvSets) return;
      maps[name] = {{"image", add_image(owner.textures[slot.texture])},
                    {"uvSet", slot.uv_set},
                    {"wrap", {int(slot.wrap_u), int(slot.wrap_v)}}};
    };
    add_map("color", m.base_color_map);
    add_map("metallicRoughness", m.metallic_roughness_map);
    add_map("normal", m.normal_map);
    add_map("occlusion", m.occlusion_map);
    add_map("emissive", m.emissive_map);
    return {{"color", {m.base_color.r, m.base_color.g, m.base_color.b}},
            {"emissive", {m.emissive.r, m.emissive.g, m.emissive.b}},
            {"metallic", m.metallic},
            {"roughness", m.roughness},
            {"transmission", m.transmission},
            {"opacity", m.alpha_mode == AlphaMode::Opaque ? 1 : m.base_color.a},
            {"blend", m.alpha_mode == AlphaMode::Blend},
            {"cutoff", m.alpha_mode == AlphaMode::Mask ? m.alpha_cutoff : 0},
            {"doubleSided", m.double_sided},
            {"maps", maps}};
  }

  Json surfaces(const Mesh& mesh, std::span<const Piece> parts,
                const std::set<uint32_t>& cut = {}) {
    std::map<uint32_t, Drawing> batches;
    for (uint32_t i = 0; i < parts.size(); ++i)
      for (const Surface& surface : surfaces_of(mesh, parts[i].vertices, parts[i].triangles))
        batches[surface.material].add(surface.mesh, i);

    Json list = Json::array();
    for (const auto& [index, batch] : batches) {
      Json look = material(material_of(mesh, index), mesh);
      look["cut"] = cut.contains(index);
      Json attributes = {{"position", add_array(batch.mesh.positions)}};
      if (!batch.mesh.normals.empty()) attributes["normal"] = add_array(batch.mesh.normals);
      if (!batch.mesh.colors.empty()) attributes["color"] = add_array(batch.mesh.colors);
      for (size_t set = 0; set < batch.mesh.uv_sets.size() && !look["maps"].empty(); ++set)
        attributes[set ? "uv" + std::to_string(set) : "uv"] = add_array(batch.mesh.uv_sets[set]);
      list.push_back({{"material", index_in(materials, look)},
                      {"attributes", attributes},
                      {"pieces", add_array(batch.vertex_pieces)},
                      {"indices", add_array(batch.mesh.triangles)}});
    }
    return list;
  }

  Json hull_edges(const CollectionData& data) {
    std::vector<Vec3> points;
    std::vector<uint32_t> point_pieces, ends;
    for (uint32_t piece = 0; piece < data.pieces.size(); ++piece) {
      for (const Hull& hull : data.pieces[piece].hulls.of(data.hulls)) {
        const auto solid = convex_hull(hull.points.of(data.hull_points), hull.points.count);
        if (!solid) continue;
        const auto first = uint32_t(points.size());
        for (const Polyhedron::Face& face : solid->faces) {
          const std::span<const uint32_t> corners = face.corners.of(solid->corners);
          for (size_t i = 0; i < corners.size(); ++i)
            if (const uint32_t next = corners[(i + 1) % corners.size()]; corners[i] < next)
              ends.insert(ends.end(), {first + corners[i], first + next});
        }
        append(points, solid->vertices);
        point_pieces.resize(points.size(), piece);
      }
    }
    return {{"attributes", {{"position", add_array(points)}}},
            {"pieces", add_array(point_pieces)},
            {"indices", add_array(ends)}};
  }

  Json pieces(const CollectionData& data) {
    std::vector<Vec3> centers;
    std::vector<float> volumes;
    std::vector<uint32_t> hull_counts, parts;
    for (const Piece& piece : data.pieces) {
      centers.push_back(piece.center);
      volumes.push_back(piece.volume);
      hull_counts.push_back(piece.hulls.count);
      if (!data.mesh.triangle_parts.empty())
        parts.push_back(piece.triangles.count ? data.mesh.triangle_parts[piece.triangles.first]
                                              : 0);
    }
    std::vector<std::array<uint32_t, 2>> bonds;
    bonds.reserve(data.bonds.size());
    for (const Bond& bond : data.bonds) bonds.push_back(bond.pieces);
    Json chunks = Json::array();
    for (const std::vector<uint32_t>& level : data.piece_chunks) chunks.push_back(add_array(level));
    return {{"centers", add_array(centers)},
            {"volumes", add_array(volumes)},
            {"hullCounts", add_array(hull_counts)},
            {"parts", add_array(parts)},
            {"partNames", data.mesh.parts},
            {"chunks", chunks},
            {"bonds", add_array(bonds)},
            {"hulls", hull_edges(data)}};
  }

  std::vector<std::pair<const CollectionData*, size_t>> collections_;
  ShapeSet shapes_;
  std::vector<size_t> shape_models_;
  std::map<std::string, size_t> image_numbers_;
};

Json describe(const CacheContents::Field& field, Library& library) {
  Json json = {{"name", field.name},
               {"first", field.frames.first},
               {"count", field.frames.count},
               {"poses", library.add_array(field.poses)}};
  if (const auto* box = std::get_if<Box>(&field.region))
    json["size"] = {box->size.x, box->size.y, box->size.z};
  if (const auto* sphere = std::get_if<Sphere>(&field.region)) json["radius"] = sphere->radius;
  return json;
}

}  // namespace

void write_description(const Job& job, const FramesWritten& frames, Output& output) {
  Library library;
  Json objects = Json::array(), fields = Json::array();
  for (const CacheContents::Destructible& destructible : job.contents.destructibles)
    objects.push_back({{"name", destructible.name},
                       {"firstFrame", destructible.first_frame},
                       {"model", library.add_model(destructible.collection)}});
  for (const CacheContents::Body& body : job.contents.bodies)
    objects.push_back({{"name", body.name},
                       {"firstFrame", body.first_frame},
                       {"model", library.add_model(body.shape)},
                       {"plane", std::holds_alternative<Plane>(body.shape)}});
  for (const CacheContents::Field& field : job.contents.fields)
    fields.push_back(describe(field, library));

  const Json description = {{"simulated", job.cache != nullptr},
                            {"fps", job.contents.fps},
                            {"ground", job.contents.ground},
                            {"framesPerBlock", kFramesPerBlock},
                            {"positionStep", frames.position_step},
                            {"awakeBodies", frames.awake_bodies},
                            {"stepMs", job.options.step_ms},
                            {"objects", objects},
                            {"fields", fields},
                            {"models", library.models},
                            {"materials", library.materials},
                            {"images", library.images}};
  write_block("arrays", library.arrays, output);
  write_block("description", description.dump(-1, ' ', false, Json::error_handler_t::replace),
              output);
}

}  // namespace rubble::exporting
