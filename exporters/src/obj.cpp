#include "obj.hpp"

#include <algorithm>
#include <array>
#include <core/cube_root.hpp>
#include <map>

#include "text.hpp"
#include "tracks.hpp"

namespace rubble::exporting {
namespace {

void add_line(std::string& text, const char* key, std::initializer_list<float> values) {
  text += key;
  for (const float value : values) put(text, ' ', value);
  text += '\n';
}

float to_srgb(float linear) {
  if (linear <= 0.0031308f) return 12.92f * linear;
  const double root = edge_of_cube(linear);  // The power 1 / 2.4 is 1 / 3 + 1 / 12.
  return float(1.055 * root * std::sqrt(std::sqrt(root)) - 0.055);
}

/// What follows its name in the .mtl.
std::string describe(const SurfaceMaterial& m, const Mesh& owner, Output& output) {
  std::string text;
  add_line(text, "Kd", {m.base_color.r, m.base_color.g, m.base_color.b});
  add_line(text, "Ke", {m.emissive.r, m.emissive.g, m.emissive.b});
  add_line(text, "d", {m.alpha_mode == AlphaMode::Blend ? m.base_color.a : 1});
  // MTL has no place for a map that holds both, and the factors mean nothing without it.
  if (!is_usable(m.metallic_roughness_map, owner)) {
    add_line(text, "Ns", {1000 * (1 - m.roughness) * (1 - m.roughness)});
    add_line(text, "Pr", {m.roughness});
    add_line(text, "Pm", {m.metallic});
  }
  const auto add_map = [&](const char* key, const TextureSlot& slot) {
    if (!is_usable(slot, owner) || slot.uv_set != m.base_color_map.uv_set) return;
    const bool clamps = slot.wrap_u == Wrap::Clamp && slot.wrap_v == Wrap::Clamp;
    text.append(key).append(clamps ? " -clamp on " : " ");
    text.append(output.add_texture(owner.textures[slot.texture])).append("\n");
  };
  add_map("map_Kd", m.base_color_map);
  add_map("map_Ke", m.emissive_map);
  add_map("norm", m.normal_map);
  return text;
}

/// The lines of one kind, such as "vn". Equal ones within an object are written once, which also
/// joins its surfaces into a closed one.
class Lines {
 public:
  explicit Lines(const char* key) : key_(key) {}

  void start_object() { numbers_.clear(); }
  /// Returns the line's number, having added it to the text if it is new.
  std::string add(std::string& text, std::initializer_list<float> values) {
    std::array<float, 6> row{};
    std::copy(values.begin(), values.end(), row.begin());
    const auto [entry, is_new] = numbers_.try_emplace(row, count_ + 1);
    if (is_new) {
      add_line(text, key_, values);
      ++count_;
    }
    return std::to_string(entry->second);
  }

 private:
  const char* key_;
  uint64_t count_ = 0;
  std::map<std::array<float, 6>, uint64_t> numbers_;
};

class ObjWriter {
 public:
  explicit ObjWriter(Output& output) : output_(output), library_(output.add_file("", ".mtl")) {
    output_.write("mtllib " + library_ + "\n");
  }

  void add(const Track& track) {
    for (Lines* lines : {&positions_, &uvs_, &normals_}) lines->start_object();
    std::string vertices = "o " + safe_name(track.name) + "\n", faces;
    for (const Surface& surface : track.surfaces()) {
      faces.append("usemtl ").append(material(surface.material, *track.mesh)).append("\n");
      const std::vector<std::string> corners = add_vertices(surface, track, vertices);
      for (const Triangle& triangle : surface.mesh.triangles) {
        faces += 'f';
        for (const uint32_t v : triangle) faces.append(" ").append(corners[v]);
        faces += '\n';
      }
    }
    output_.write(vertices);
    output_.write(faces);
  }

 private:
  /// Returns how a face refers to each.
  std::vector<std::string> add_vertices(const Surface& surface, const Track& track,
                                        std::string& text) {
    const Mesh& mesh = surface.mesh;
    const uint32_t set = material_of(*track.mesh, surface.material).base_color_map.uv_set;
    const bool has_uvs = set < mesh.uv_sets.size();
    std::vector<std::string> corners;
    for (size_t v = 0; v < mesh.positions.size(); ++v) {
      const Vec3 p = mesh.positions[v] + track.position;
      const Color* c = mesh.colors.empty() ? nullptr : &mesh.colors[v];
      std::string& corner = corners.emplace_back(
          c ? positions_.add(text, {p.x, p.y, p.z, to_srgb(c->r), to_srgb(c->g), to_srgb(c->b)})
            : positions_.add(text, {p.x, p.y, p.z}));
      if (has_uvs) {
        const Vec2 uv = mesh.uv_sets[set][v];
        corner.append("/").append(uvs_.add(text, {uv.x, 1 - uv.y}));  // OBJ's v runs upwards.
      }
      if (!mesh.normals.empty()) {
        const Vec3 n = mesh.normals[v];
        corner.append(has_uvs ? "/" : "//").append(normals_.add(text, {n.x, n.y, n.z}));
      }
    }
    return corners;
  }

  const std::string& material(uint32_t index, const Mesh& owner) {
    std::string& name = materials_[index];
    if (!name.empty()) return name;
    const SurfaceMaterial source = material_of(owner, index);
    name = names_.add(source.name.empty() ? "material" : safe_name(source.name));
    output_.write(library_, "newmtl " + name + "\n" + describe(source, owner, output_) + "\n");
    return name;
  }

  Output& output_;
  std::string library_;
  Lines positions_{"v"}, uvs_{"vt"}, normals_{"vn"};
  std::map<uint32_t, std::string> materials_;  ///< Names, by index in the one collection.
  UniqueNames names_;
};

}  // namespace

void write_obj(const Job& job, Output& output) {
  const Tracks tracks(job);
  ObjWriter writer(output);
  for (size_t i = 0; i < tracks.size(); ++i) {
    job.report(double(i) / double(tracks.size()));
    writer.add(tracks[i]);
  }
}

}  // namespace rubble::exporting
