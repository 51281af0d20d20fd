// Shapes and collections.
#include <rubble/join.hpp>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

namespace {

template <class Make>
rubble_error* create_shape(rubble_shape** result, const Make& make) {
  return create(result, [&] {
    Shape shape = make();
    must(validate(shape));
    return shape;
  });
}

template <class T>
const T* or_null(const std::vector<T>& rows) {
  return rows.empty() ? nullptr : rows.data();
}

rubble_mesh c_mesh(const Mesh& mesh, const uint8_t* triangle_is_interior) {
  return {.vertex_count = uint32_t(mesh.positions.size()),
          .triangle_count = uint32_t(mesh.triangles.size()),
          .uv_set_count = uint32_t(mesh.uv_sets.size()),
          .surface_count = uint32_t(mesh.materials.size()),
          .texture_count = uint32_t(mesh.textures.size()),
          .positions = c(or_null(mesh.positions)),
          .normals = c(or_null(mesh.normals)),
          .uvs = mesh.uv_sets.empty() ? nullptr : c(or_null(mesh.uv_sets[0])),
          .colors = c(or_null(mesh.colors)),
          .triangles = reinterpret_cast<const uint32_t*>(or_null(mesh.triangles)),
          .triangle_surfaces = or_null(mesh.triangle_materials),
          .triangle_is_interior = triangle_is_interior};
}

}  // namespace

rubble_error* rubble_shape_sphere(float radius, rubble_shape** shape) {
  return create_shape(shape, [&] { return Sphere{radius}; });
}

rubble_error* rubble_shape_box(rubble_vec3 size, rubble_shape** shape) {
  return create_shape(shape, [&] { return Box{cpp(size)}; });
}

rubble_error* rubble_shape_plane(rubble_shape** shape) {
  return create_shape(shape, [] { return Plane{}; });
}

rubble_error* rubble_shape_convex(const rubble_vec3* points, size_t count, rubble_shape** shape) {
  return create_shape(shape, [&] { return Convex{vector_of<Vec3>(SPAN(points, count))}; });
}

rubble_error* rubble_shape_capsule(float radius, float length, rubble_shape** shape) {
  return create_shape(shape, [&] { return Capsule{radius, length}; });
}

rubble_error* rubble_shape_tapered_capsule(float bottom_radius, float top_radius, float length,
                                           rubble_shape** shape) {
  return create_shape(shape, [&] { return TaperedCapsule{bottom_radius, top_radius, length}; });
}

rubble_error* rubble_shape_triangle_mesh(const rubble_vec3* positions, size_t vertex_count,
                                         const uint32_t* triangles, size_t triangle_count,
                                         rubble_shape** shape) {
  return create_shape(shape, [&] {
    const auto* triples = reinterpret_cast<const Triangle*>(triangles);
    return TriangleMesh({vector_of<Vec3>(SPAN(positions, vertex_count)),
                         vector_of<Triangle>(span_of(triples, triangle_count, "triangles"))});
  });
}

rubble_error* rubble_shape_height_field(const float* heights, uint32_t columns, uint32_t rows,
                                        rubble_vec2 size, rubble_shape** shape) {
  return create_shape(shape, [&] {
    return HeightField{columns, vector_of<float>(SPAN(heights, size_t(columns) * rows)), cpp(size)};
  });
}

rubble_error* rubble_shape_compound(const rubble_shape* const* parts, const rubble_transform* poses,
                                    size_t count, rubble_shape** shape) {
  return create_shape(shape, [&] {
    Compound compound;
    for (size_t i = 0; i < count; ++i) {
      const Transform pose = cpp(SPAN(poses, count)[i]);
      compound.parts.push_back(
          {need(SPAN(parts, count)[i], "a part").it, pose.position, pose.rotation});
    }
    return compound;
  });
}

rubble_error* rubble_shape_mesh(rubble_shape* shape, rubble_mesh* mesh) {
  return guard([&] {
    std::optional<Mesh>& kept = NEED(shape).mesh;
    if (!kept) kept = must(to_mesh(shape->it));
    WRITE(mesh, c_mesh(*kept, nullptr));
  });
}

void rubble_shape_free(rubble_shape* shape) { delete shape; }

rubble_error* rubble_collection_load(const char* path, rubble_collection** collection) {
  return create(collection, [&] { return must(load_collection(path_of(path))); });
}

rubble_error* rubble_collection_save(const rubble_collection* collection, const char* path) {
  return guard([&] { must(save_collection(NEED(collection).it, path_of(path))); });
}

rubble_error* rubble_collection_from_shape(const rubble_shape* shape,
                                           rubble_collection** collection) {
  return create(collection, [&] { return must(to_collection(NEED(shape).it)); });
}

rubble_error* rubble_collection_join(const rubble_collection* const* sources,
                                     const rubble_transform* poses, const rubble_vec3* scales,
                                     size_t count, float gap, rubble_collection** collection) {
  return create(collection, [&] {
    std::vector<JoinSource> placed;
    for (size_t i = 0; i < count; ++i) {
      const Transform pose = cpp(SPAN(poses, count)[i]);
      placed.push_back(
          {need(SPAN(sources, count)[i], "a source").it, pose.position, pose.rotation});
      if (scales) placed.back().scale = cpp(scales[i]);
    }
    return must(join(placed, gap)).collection;
  });
}

void rubble_collection_free(rubble_collection* collection) { delete collection; }

rubble_error* rubble_collection_describe(const rubble_collection* collection,
                                         rubble_collection_info* info) {
  return guard([&] {
    const Collection& it = NEED(collection).it;
    WRITE(info, {.piece_count = uint32_t(it.pieces().size()),
                 .bond_count = uint32_t(it.bonds().size()),
                 .level_count = it.level_count(),
                 .bounds = c(it.bounds()),
                 .volume = it.volume()});
  });
}

rubble_error* rubble_collection_piece(const rubble_collection* collection, uint32_t index,
                                      rubble_piece* piece) {
  return guard([&] {
    WRITE_MEMBERS(piece, row(NEED(collection).it.data().pieces, index, "the piece"), m.center,
                  m.volume, m.gyration, m.vertices, m.triangles, m.hulls);
  });
}

rubble_error* rubble_collection_bond(const rubble_collection* collection, uint32_t index,
                                     rubble_bond* bond) {
  return guard([&] {
    WRITE_MEMBERS(bond, row(NEED(collection).it.data().bonds, index, "the bond"), m.pieces[0],
                  m.pieces[1], m.area, m.center, m.normal);
  });
}

rubble_error* rubble_collection_hull(const rubble_collection* collection, uint32_t index,
                                     const rubble_vec3** points, size_t* count) {
  return guard([&] {
    const CollectionData& data = NEED(collection).it.data();
    lend(row(data.hulls, index, "the hull").points.of(data.hull_points), points, count);
  });
}

rubble_error* rubble_collection_chunk_of(const rubble_collection* collection, uint32_t piece,
                                         uint32_t level, uint32_t* chunk) {
  return guard([&] {
    const Collection& it = NEED(collection).it;
    if (piece >= it.pieces().size()) refuse("the piece", "is out of range");
    if (level >= it.level_count()) refuse("the level", "is out of range");
    NEED(chunk) = it.chunk_of(piece, level);
  });
}

rubble_error* rubble_collection_mesh(const rubble_collection* collection, rubble_mesh* mesh) {
  return guard([&] {
    const CollectionData& data = NEED(collection).it.data();
    WRITE(mesh, c_mesh(data.mesh, or_null(data.triangle_is_interior)));
  });
}

rubble_error* rubble_collection_uvs(const rubble_collection* collection, uint32_t set,
                                    const rubble_vec2** uvs, size_t* count) {
  return guard(
      [&] { lend(row(NEED(collection).it.data().mesh.uv_sets, set, "the set"), uvs, count); });
}

rubble_error* rubble_collection_surface(const rubble_collection* collection, uint32_t index,
                                        rubble_surface* surface) {
  return guard([&] {
    const auto& found = row(NEED(collection).it.data().mesh.materials, index, "the surface");
    auto all = convert<rubble_surface>(
        found, MEMBERS(m.base_color, m.emissive, m.metallic, m.roughness, m.transmission,
                       m.alpha_cutoff, m.alpha_mode, m.double_sided, m.base_color_map,
                       m.metallic_roughness_map, m.normal_map, m.occlusion_map, m.emissive_map));
    all.name = found.name.c_str();
    WRITE(surface, all);
  });
}

rubble_error* rubble_collection_texture(const rubble_collection* collection, uint32_t index,
                                        const uint8_t** bytes, size_t* count) {
  return guard([&] {
    lend(row(NEED(collection).it.data().mesh.textures, index, "the texture").bytes, bytes, count);
  });
}
