#include "mtl.hpp"

#include <map>

#include "text.hpp"
#include "textures.hpp"

namespace rubble::importing {
namespace {

Color read_color(Lines& lines) {
  const auto r = float(lines.number());
  if (!lines.more()) return {r, r, r, 1};
  return {r, float(lines.number()), float(lines.number()), 1};
}

/// The numbers after an option, of which the first two count.
Vec2 read_option(Lines& lines, Vec2 values) {
  for (int i = 0; i < 3; ++i) {
    Lines ahead = lines;
    const auto number = to_number(ahead.word());
    if (!number || !ahead.more()) break;
    lines = ahead;
    if (i < 2) (i == 0 ? values.x : values.y) = float(*number);
  }
  return values;
}

std::string unquoted(std::string_view name) {
  const bool quoted = name.size() > 1 && name.front() == '"' && name.back() == '"';
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

void read_map(Lines& lines, DraftMaterial& material, TextureSlot SurfaceMaterial::*map,
              Draft& draft) {
  TextureSlot slot;
  Vec2 scale{1, 1}, offset;
  for (Lines ahead = lines; ahead.word().starts_with('-') && ahead.more(); ahead = lines) {
    const std::string_view option = lines.word();
    if (option == "-s") {
      scale = read_option(lines, scale);
    } else if (option == "-o") {
      offset = read_option(lines, offset);
    } else if (option == "-t" || option == "-mm") {
      read_option(lines, {});
    } else if (lines.word() == "on" && option == "-clamp") {
      slot.wrap_u = slot.wrap_v = Wrap::Clamp;
    }
  }
  if (!lines.more()) return;
  slot.texture = add_texture_file(draft, unquoted(lines.rest()));
  material.*map = slot;
  material.uv_transforms.emplace_back(map, UvTransform::from_bottom_left(scale, 0, offset));
}

struct Entry {
  uint32_t material;
  bool found = false, has_roughness = false, has_opacity = false;
};

void read_statement(const std::string& key, Lines& lines, Entry& entry, Draft& draft) {
  DraftMaterial& m = draft.materials[entry.material];
  if (key == "kd") {
    const Color color = read_color(lines);
    m.base_color = {color.r, color.g, color.b, m.base_color.a};
  } else if (key == "ke") {
    m.emissive = read_color(lines);
  } else if (key == "d") {
    m.base_color.a = float(lines.number());
    entry.has_opacity = true;
  } else if (key == "tr" && !entry.has_opacity) {
    // Some tools mean opacity by it, so 1 is taken as opaque and not as invisible.
    const double clear = lines.number();
    m.base_color.a = clear < 1 ? float(1 - clear) : 1;
  } else if (key == "ns" && !entry.has_roughness) {
    m.roughness = roughness_of(lines.number());
  } else if (key == "pr") {
    m.roughness = float(lines.number());
    entry.has_roughness = true;
  } else if (key == "pm") {
    m.metallic = float(lines.number());
  } else if (key == "map_kd") {
    read_map(lines, m, &SurfaceMaterial::base_color_map, draft);
  } else if (key == "map_ke") {
    read_map(lines, m, &SurfaceMaterial::emissive_map, draft);
  } else if (key == "norm" || key == "map_kn") {
    read_map(lines, m, &SurfaceMaterial::normal_map, draft);
  } else if (key.starts_with("map_") || key == "bump" || key == "disp") {
    draft.warn("material " + m.name + ": " + key + " has no counterpart and is left out");
  }
}

void read_library(const std::string& name, std::string_view file,
                  std::map<std::string, Entry>& entries, Draft& draft) {
  std::string storage;
  Lines lines(as_utf8(file, storage));
  Entry* entry = nullptr;
  while (lines.next()) {
    const std::string key = lower_case(std::string(lines.word()));
    if (key == "newmtl") {
      const auto used = entries.find(std::string(lines.rest()));
      entry = used == entries.end() || used->second.found ? nullptr : &used->second;
      if (entry) entry->found = true;
    } else if (entry) {
      try {
        read_statement(key, lines, *entry, draft);
      } catch (const BadFile& error) {
        draft.warn(name + ": " + error.what());
      }
    }
    lines.rest();
  }
}

/// The line names one file with spaces in its name, or several without. False if any is missing.
bool read_libraries(const std::string& line, std::map<std::string, Entry>& entries, Draft& draft) {
  const auto read = [&](const std::string& name) {
    const auto file = read_companion(draft.path.parent_path(), name);
    if (file) read_library(name, *file, entries, draft);
    return file.ok();
  };
  if (read(unquoted(line))) return true;
  Lines names(line);
  bool all = names.next();
  while (names.more()) all = read(std::string(names.word())) && all;
  return all;
}

}  // namespace

void add_mtl_materials(const std::vector<std::string>& names,
                       const std::vector<std::string>& libraries, Draft& draft) {
  if (names.empty()) return;
  std::map<std::string, Entry> entries;
  for (const std::string& name : names) {
    DraftMaterial material;
    material.name = name;
    entries[name] = {draft.add_material(std::move(material))};
  }
  bool complete = true;
  for (const std::string& line : libraries) {
    if (read_libraries(line, entries, draft)) continue;
    draft.warn("material library " + line + " is missing");
    complete = false;
  }
  for (DraftMaterial& m : draft.materials) {
    if (complete && !entries[m.name].found) draft.warn("material " + m.name + " is not defined");
    // Tools show a texture in the colour's place, and write any colour beside it.
    if (m.base_color_map.texture >= 0) m.base_color = {1, 1, 1, m.base_color.a};
    if (m.emissive_map.texture >= 0) m.emissive = {};
    if (m.base_color.a < 1) m.alpha_mode = AlphaMode::Blend;
  }
}

}  // namespace rubble::importing
