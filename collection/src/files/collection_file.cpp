#include "collection/collection_file.hpp"

#include <set>
#include <utility>

#include "collection/annotated_file.hpp"
#include "collection/mesh_hash.hpp"
#include "collection/packing.hpp"
#include "core/hash.hpp"

namespace rubble {
namespace files {
namespace {

const char* const kUvStem = "vertex.uv.";
const char* const kChunkStem = "piece.chunk.";

template <class Io, class Materials>
void material_arrays(Io& io, Materials& materials) {
  using M = SurfaceMaterial;
  io.column("material.base_color", materials, &M::base_color);
  io.lists("material.name", materials, &M::name);
  io.column("material.metallic", materials, &M::metallic);
  io.column("material.roughness", materials, &M::roughness);
  io.column("material.emissive", materials, &M::emissive);
  io.column("material.transmission", materials, &M::transmission);
  io.column("material.alpha_mode", materials, &M::alpha_mode);
  io.column("material.alpha_cutoff", materials, &M::alpha_cutoff);
  io.column("material.double_sided", materials, &M::double_sided);
  const auto slot = [&](const std::string& name, TextureSlot M::*map) {
    io.column(name + ".texture", materials, map, &TextureSlot::texture);
    io.column(name + ".uv_set", materials, map, &TextureSlot::uv_set);
    io.column(name + ".wrap_u", materials, map, &TextureSlot::wrap_u);
    io.column(name + ".wrap_v", materials, map, &TextureSlot::wrap_v);
  };
  slot("material.base_color_map", &M::base_color_map);
  slot("material.metallic_roughness_map", &M::metallic_roughness_map);
  slot("material.normal_map", &M::normal_map);
  slot("material.occlusion_map", &M::occlusion_map);
  slot("material.emissive_map", &M::emissive_map);
}

template <class Io, class MeshType>
void mesh_arrays(Io& io, MeshType& mesh) {
  io.rows("vertex.position", mesh.positions);
  io.rows("vertex.normal", mesh.normals);
  io.numbered(kUvStem, mesh.uv_sets);
  io.rows("vertex.color", mesh.colors);
  io.rows("triangle.vertices", mesh.triangles);
  io.rows("triangle.material", mesh.triangle_materials);
  io.rows("triangle.part", mesh.triangle_parts);
  material_arrays(io, mesh.materials);
  io.lists("texture.name", mesh.textures, &Texture::name);
  io.lists("texture.bytes", mesh.textures, &Texture::bytes);
  io.lists("part.name", mesh.parts);
}

template <class Io, class Data>
void collection_arrays(Io& io, Data& data) {
  mesh_arrays(io, data.mesh);
  io.rows("triangle.is_interior", data.triangle_is_interior);
  io.column("piece.center", data.pieces, &Piece::center);
  io.column("piece.volume", data.pieces, &Piece::volume);
  io.column("piece.gyration", data.pieces, &Piece::gyration);
  io.column("piece.vertices", data.pieces, &Piece::vertices);
  io.column("piece.triangles", data.pieces, &Piece::triangles);
  io.column("piece.hulls", data.pieces, &Piece::hulls);
  io.numbered(kChunkStem, data.piece_chunks);
  io.column("bond.pieces", data.bonds, &Bond::pieces);
  io.column("bond.area", data.bonds, &Bond::area);
  io.column("bond.center", data.bonds, &Bond::center);
  io.column("bond.normal", data.bonds, &Bond::normal);
  io.column("bond.spread", data.bonds, &Bond::spread);
  io.column("hull.points", data.hulls, &Hull::points);
  io.rows("hull_point.position", data.hull_points);
}

std::set<std::string> built_in_names() {
  std::set<std::string> names;
  Packer packer([&](const std::string& name, RowsView, Packing) { names.insert(name); });
  const CollectionData nothing;
  collection_arrays(packer, nothing);
  return names;
}

Result<void> check_uv_sets(const ContainerReader& reader, const std::string& prefix,
                           const Mesh& mesh) {
  if (reader.names(prefix + kUvStem).size() == mesh.uv_sets.size()) return {};
  return reader.invalid("its UV sets are not numbered 0, 1 and so on");
}

Result<CollectionData> read_data(const ContainerReader& reader, const std::string& prefix) {
  CollectionData data;
  Unpacker unpacker(reader, prefix);
  collection_arrays(unpacker, data);
  if (!unpacker.status()) return unpacker.status().error();
  if (const auto valid = check_uv_sets(reader, prefix, data.mesh); !valid) return valid.error();
  if (reader.names(prefix + kChunkStem).size() != data.piece_chunks.size())
    return reader.invalid("its arrays of chunks are not numbered 0, 1 and so on");
  for (const std::string& name : reader.names(prefix)) {
    if (is_built_in(name.substr(prefix.size()))) continue;
    auto extra = reader.read_array(name);
    if (!extra) return extra.error();
    extra->name.erase(0, prefix.size());
    data.extras.push_back(std::move(*extra));
  }
  return data;
}

Packer hasher(uint64_t& hash) {
  return Packer([&hash](const std::string& name, RowsView rows, Packing) {
    hash = hash_bytes(name.data(), name.size(), hash);
    hash = hash_bytes(rows.bytes.data(), rows.bytes.size(), hash);
  });
}

}  // namespace

uint64_t hash_of(const Collection& collection) {
  uint64_t hash = 0;
  Packer packer = hasher(hash);
  collection_arrays(packer, collection.data());
  return hash;
}

void write_mesh(ContainerWriter& writer, const std::string& prefix, const Mesh& mesh) {
  Packer packer(writer, prefix);
  mesh_arrays(packer, mesh);
}

Result<Mesh> read_mesh(const ContainerReader& reader, const std::string& prefix) {
  Mesh mesh;
  Unpacker unpacker(reader, prefix);
  mesh_arrays(unpacker, mesh);
  if (!unpacker.status()) return unpacker.status().error();
  if (const auto valid = check_uv_sets(reader, prefix, mesh); !valid) return valid.error();
  return mesh;
}

bool is_built_in(const std::string& name) {
  static const std::set<std::string> kNames = built_in_names();
  return name.starts_with(kUvStem) || name.starts_with(kChunkStem) || kNames.contains(name);
}

void write_collection(ContainerWriter& writer, const std::string& prefix,
                      const Collection& collection) {
  Packer packer(writer, prefix);
  collection_arrays(packer, collection.data());
  for (const Array& extra : collection.data().extras)
    writer.append(prefix + extra.name, view_of(extra));
}

Result<Collection> read_collection(const ContainerReader& reader, const std::string& prefix) {
  Result<CollectionData> data = read_data(reader, prefix);
  if (!data) return data.error();
  auto collection = Collection::create(*std::move(data));
  if (!collection) return reader.invalid(collection.error().message);
  return collection;
}

}  // namespace files

uint64_t hash_of(const Mesh& mesh, uint64_t seed) {
  files::Packer packer = files::hasher(seed);
  files::mesh_arrays(packer, mesh);
  return seed;
}

Result<Collection> load_collection(const std::filesystem::path& path) {
  return files::within_memory(path, [&]() -> Result<Collection> {
    const auto reader = ContainerReader::open(path, FileKind::Collection);
    if (!reader) return reader.error();
    return files::read_collection(*reader, "");
  });
}

Result<void> save_collection(const Collection& collection, const std::filesystem::path& path) {
  return save_annotated(collection, {}, path);
}

Result<CollectionData> load_annotated(const std::filesystem::path& path) {
  return files::within_memory(path, [&]() -> Result<CollectionData> {
    const auto reader = ContainerReader::open(path, FileKind::Collection);
    if (!reader) return reader.error();
    return files::read_data(*reader, "");
  });
}

Result<void> save_annotated(const Collection& collection, std::span<const Array> notes,
                            const std::filesystem::path& path) {
  return files::within_memory(path, [&]() -> Result<void> {
    auto writer = ContainerWriter::create(path, FileKind::Collection);
    if (!writer) return writer.error();
    files::write_collection(*writer, "", collection);
    for (const Array& note : notes) writer->append(note.name, view_of(note));
    return writer->finish();
  });
}

}  // namespace rubble
