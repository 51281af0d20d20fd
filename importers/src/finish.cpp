// From a draft to a valid mesh.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "draft.hpp"

namespace rubble::importing {
namespace {

/// Calls `visit` with each array that has a row for each vertex.
template <class Visit>
void for_each_attribute(Mesh& mesh, Visit visit) {
  visit(mesh.positions);
  if (!mesh.normals.empty()) visit(mesh.normals);
  if (!mesh.colors.empty()) visit(mesh.colors);
  for (std::vector<Vec2>& uvs : mesh.uv_sets) visit(uvs);
}

void check_positions(Draft& draft) {
  const Mesh& mesh = draft.mesh;
  Bounds bounds;
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const uint32_t v : mesh.triangles[t]) {
      if (!is_finite(mesh.positions[v])) {
        throw BadFile("triangle " + std::to_string(t) + " has a corner that is not finite");
      }
      bounds.add(mesh.positions[v]);
    }
  }
  // A float has 24 bits, so this leaves fewer than 12 for the shape.
  if (length(Vec3d(bounds.center())) > 4096 * length(Vec3d(bounds.high) - Vec3d(bounds.low))) {
    draft.warn("it is so far from the origin, for its size, that detail is lost to rounding");
  }
}

/// From 0 to 1; not a number gives 1.
float in_range(float value) { return value < 0 ? 0 : value < 1 ? value : 1; }
Color in_range(Color c) { return {in_range(c.r), in_range(c.g), in_range(c.b), in_range(c.a)}; }

void tidy_colors_and_uvs(Draft& draft) {
  std::vector<Color>& colors = draft.mesh.colors;
  for (Color& color : colors) color = in_range(color);
  if (std::all_of(colors.begin(), colors.end(), [](Color c) { return c == Color{}; })) colors = {};

  bool replaced = false;
  for (std::vector<Vec2>& uvs : draft.mesh.uv_sets) {
    for (Vec2& uv : uvs) {
      if (std::isfinite(uv.x) && std::isfinite(uv.y)) continue;
      uv = {};
      replaced = true;
    }
  }
  if (replaced) draft.warn("UVs that are not finite were set to 0");
}

/// Gives each corner that has no usable normal a vertex of its own, with the triangle's normal.
void complete_normals(Mesh& mesh) {
  for (Vec3& normal : mesh.normals) {
    normal = is_finite(normal) ? Vec3(normalized(Vec3d(normal))) : Vec3{};
  }
  if (std::all_of(mesh.normals.begin(), mesh.normals.end(), [](Vec3 n) { return n == Vec3{}; })) {
    mesh.normals = {};
    return;
  }
  for (Triangle& triangle : mesh.triangles) {
    for (uint32_t& corner : triangle) {
      if (mesh.normals[corner] != Vec3{}) continue;
      const Vec3d a(mesh.positions[triangle[0]]), b(mesh.positions[triangle[1]]),
          c(mesh.positions[triangle[2]]);
      const Vec3 flat(normalized(cross(b - a, c - a)));
      for_each_attribute(mesh, [&](auto& rows) { rows.push_back(rows[corner]); });
      corner = uint32_t(mesh.positions.size() - 1);
      mesh.normals[corner] = flat == Vec3{} ? Vec3{0, 1, 0} : flat;
    }
  }
}

/// How one of a material's UV sets is made from one of the file's.
struct UvRecipe {
  uint32_t from, to;
  UvTransform transform;
};

/// A set that the material's maps move in one way is changed in place; further ways get new sets.
std::vector<UvRecipe> plan_uv_sets(DraftMaterial& material, uint32_t set_count, Draft& draft) {
  std::vector<UvRecipe> recipes;
  uint32_t next_set = set_count;
  for (const auto map : kMaps) {
    TextureSlot& slot = material.*map;
    if (slot.texture >= 0 && slot.uv_set >= set_count) {
      draft.warn("material " + material.name + " has a texture but no UVs for it");
      slot.texture = -1;
    }
    if (slot.texture < 0) {
      slot = {};
      continue;
    }
    UvRecipe wanted{slot.uv_set, slot.uv_set, {}};
    for (const auto& moved : material.uv_transforms) {
      if (moved.first == map) wanted.transform = moved.second;
    }
    const auto same_set = [&](const UvRecipe& r) { return r.from == wanted.from; };
    const auto same = std::find_if(recipes.begin(), recipes.end(), [&](const UvRecipe& r) {
      return same_set(r) && r.transform == wanted.transform;
    });
    if (same != recipes.end()) {
      slot.uv_set = same->to;
      continue;
    }
    if (std::any_of(recipes.begin(), recipes.end(), same_set)) slot.uv_set = wanted.to = next_set++;
    // At the front, so that a set is read before it is changed in place.
    recipes.insert(recipes.begin(), wanted);
  }
  return recipes;
}

void bake_uv_transforms(Draft& draft) {
  Mesh& mesh = draft.mesh;
  const auto set_count = uint32_t(mesh.uv_sets.size());
  std::vector<std::vector<UvRecipe>> recipes;
  for (DraftMaterial& material : draft.materials) {
    recipes.push_back(plan_uv_sets(material, set_count, draft));
    for (const UvRecipe& recipe : recipes.back()) {
      while (recipe.to >= mesh.uv_sets.size()) mesh.uv_sets.emplace_back(mesh.positions.size());
    }
  }
  std::vector<bool> done(mesh.positions.size());
  for (size_t t = 0; t < mesh.triangle_materials.size(); ++t) {
    for (const uint32_t v : mesh.triangles[t]) {
      if (done[v]) continue;
      done[v] = true;
      for (const auto& [from, to, m] : recipes[mesh.triangle_materials[t]]) {
        const Vec2 uv = mesh.uv_sets[from][v];
        mesh.uv_sets[to][v] = {m.u.x * uv.x + m.v.x * uv.y + m.offset.x,
                               m.u.y * uv.x + m.v.y * uv.y + m.offset.y};
      }
    }
  }
}

void complete_materials(Draft& draft) {
  std::vector<uint32_t>& used = draft.mesh.triangle_materials;
  if (draft.materials.empty()) used = {};
  if (std::find(used.begin(), used.end(), kNoMaterial) != used.end()) {
    DraftMaterial plain;
    plain.name = "default";
    std::replace(used.begin(), used.end(), kNoMaterial, draft.add_material(plain));
  }
  bake_uv_transforms(draft);
  for (SurfaceMaterial& material : draft.materials) {
    for (Color* color : {&material.base_color, &material.emissive}) *color = in_range(*color);
    for (float* value : {&material.metallic, &material.roughness, &material.transmission,
                         &material.alpha_cutoff}) {
      *value = in_range(*value);
    }
    draft.mesh.materials.push_back(material);
  }
}

std::vector<uint32_t> hash_vertices(Mesh& mesh) {
  std::vector<uint32_t> hashes(mesh.positions.size());
  for_each_attribute(mesh, [&](const auto& rows) {
    for (size_t v = 0; v < rows.size(); ++v) {
      uint64_t hash = hashes[v];
      for (const float value : std::bit_cast<std::array<float, sizeof rows[v] / 4>>(rows[v])) {
        hash = (hash ^ std::bit_cast<uint32_t>(value + 0.0f)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
      }
      hashes[v] = uint32_t(hash);
    }
  });
  return hashes;
}

/// Keeps one of each set of exactly equal vertices, in the order that triangles first use them.
void merge_vertices(Mesh& mesh) {
  constexpr uint32_t kNone = UINT32_MAX;
  const std::vector<uint32_t> hashes = hash_vertices(mesh);
  std::vector<uint32_t> table(std::bit_ceil(hashes.size() * 3 / 2 + 1), kNone);
  std::vector<uint32_t> new_index(hashes.size(), kNone), kept;
  const auto equal = [&](uint32_t a, uint32_t b) {
    bool same = hashes[a] == hashes[b];
    for_each_attribute(mesh, [&](const auto& rows) { same = same && rows[a] == rows[b]; });
    return same;
  };
  for (Triangle& triangle : mesh.triangles) {
    for (uint32_t& v : triangle) {
      for (size_t probe = hashes[v]; new_index[v] == kNone; ++probe) {
        uint32_t& entry = table[probe & (table.size() - 1)];
        if (entry == kNone) {
          new_index[v] = entry = uint32_t(kept.size());
          kept.push_back(v);
        } else if (equal(kept[entry], v)) {
          new_index[v] = entry;
        }
      }
      v = new_index[v];
    }
  }
  for_each_attribute(mesh, [&](auto& rows) {
    std::remove_reference_t<decltype(rows)> picked(kept.size());
    for (size_t v = 0; v < kept.size(); ++v) picked[v] = rows[kept[v]];
    rows = std::move(picked);
  });
  for (Vec3& position : mesh.positions) position += Vec3{};  // -0 becomes 0.
}

}  // namespace

Mesh finish(Draft& draft) {
  Mesh& mesh = draft.mesh;
  check_positions(draft);
  complete_materials(draft);
  tidy_colors_and_uvs(draft);
  complete_normals(mesh);
  merge_vertices(mesh);
  return std::move(mesh);
}

}  // namespace rubble::importing
