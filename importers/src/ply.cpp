// PLY, in text or binary of either byte order.
#include <algorithm>
#include <cstring>

#include "faces.hpp"
#include "readers.hpp"
#include "text.hpp"
#include "textures.hpp"

namespace rubble::importing {
namespace {

struct Type {
  std::string_view name, other_name;
  size_t size;
  double (*load)(const char* bytes);
};

template <class T>
constexpr Type type_of(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(T), [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return double(value);
          }};
}

constexpr Type kTypes[] = {
    type_of<int8_t>("char", "int8"),    type_of<uint8_t>("uchar", "uint8"),
    type_of<int16_t>("short", "int16"), type_of<uint16_t>("ushort", "uint16"),
    type_of<int32_t>("int", "int32"),   type_of<uint32_t>("uint", "uint32"),
    type_of<int64_t>("long", "int64"),  type_of<uint64_t>("ulong", "uint64"),
    type_of<float>("float", "float32"), type_of<double>("double", "float64")};

struct Property {
  std::string name;
  const Type *type = nullptr, *size_type = nullptr;  ///< A list has a size.
  std::vector<double> values;
  std::vector<uint32_t> sizes;
};

struct Element {
  std::string name;
  int64_t count = 0;
  std::vector<Property> properties;

  const Property* find(std::initializer_list<std::string_view> names, bool list = false) const {
    for (const Property& p : properties) {
      const bool named = std::find(names.begin(), names.end(), p.name) != names.end();
      if (named && (p.size_type != nullptr) == list) return &p;
    }
    return nullptr;
  }
};

struct Contents {
  std::string format;
  std::vector<Element> elements;
  std::vector<std::string> textures;

  const Element* find(std::string_view name) const {
    for (const Element& element : elements) {
      if (element.name == name) return &element;
    }
    return nullptr;
  }
};

std::string lower_word(Lines& lines) { return lower_case(std::string(lines.word())); }

Property read_property(Lines& lines) {
  const auto type_named = [&](const std::string& name) {
    for (const Type& type : kTypes) {
      if (name == type.name || name == type.other_name) return &type;
    }
    lines.fail(quote(name) + " is not a type of property");
  };
  Property property;
  const std::string first = lower_word(lines);
  if (first == "list") property.size_type = type_named(lower_word(lines));
  property.type = type_named(first == "list" ? lower_word(lines) : first);
  property.name = lower_word(lines);
  return property;
}

Contents read_ply_header(Lines& lines) {
  if (!lines.next() || lower_word(lines) != "ply") lines.fail("a PLY file starts with \"ply\"");
  Contents contents;
  while (lines.next()) {
    const std::string keyword = lower_word(lines);
    if (keyword == "end_header") return contents;
    if (keyword == "format") {
      contents.format = lower_word(lines);
    } else if (keyword == "element") {
      contents.elements.push_back({lower_word(lines), lines.integer()});
      if (contents.elements.back().count < 0) lines.fail("a count is negative");
    } else if (keyword == "property") {
      if (contents.elements.empty()) lines.fail("a property comes before any element");
      contents.elements.back().properties.push_back(read_property(lines));
    } else if (keyword == "comment" && lower_word(lines) == "texturefile") {
      contents.textures.emplace_back(lines.rest());
    } else {
      lines.rest();
    }
  }
  lines.fail("the file is cut short: \"end_header\" is missing");
}

std::string cut_short(const Element& element, int64_t row) {
  return "the file is cut short at " + element.name + " " + std::to_string(row) + " of " +
         std::to_string(element.count);
}

template <class Next>
void read_row(Element& element, int64_t row, Next next) {
  for (Property& property : element.properties) {
    const double size = property.size_type ? next(*property.size_type) : 1;
    if (!(size >= 0 && size <= UINT32_MAX) || size != std::floor(size)) {
      throw BadFile(element.name + " " + std::to_string(row) + " has a list of impossible length");
    }
    if (property.size_type) property.sizes.push_back(uint32_t(size));
    for (uint32_t i = 0; i < size; ++i) property.values.push_back(next(*property.type));
  }
}

void read_text(Lines& lines, Contents& contents) {
  for (Element& element : contents.elements) {
    for (int64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      if (!lines.next()) lines.fail(cut_short(element, row));
      read_row(element, row, [&](const Type&) { return lines.number(); });
      if (lines.more())
        lines.fail("this " + element.name + " has more values than the header says");
    }
  }
  if (lines.next()) lines.fail("there is more than the header promises");
}

void read_binary(std::string_view data, Contents& contents) {
  const bool big_endian = contents.format == "binary_big_endian";
  for (Element& element : contents.elements) {
    for (int64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      read_row(element, row, [&](const Type& type) {
        if (data.size() < type.size) throw BadFile(cut_short(element, row));
        const char* bytes = data.data();
        data.remove_prefix(type.size);
        if (!big_endian) return type.load(bytes);
        char reversed[8];
        std::reverse_copy(bytes, bytes + type.size, reversed);
        return type.load(reversed);
      });
    }
  }
  if (data.find_first_not_of({"\0 \r\n\x1a", 5}) != data.npos) {
    throw BadFile("there is more than the header promises");
  }
}

/// What follows the header, whose last word ends at `end`. The data may itself start with a line
/// break, so the header's last one is taken to be like its first.
std::string_view binary_part(std::string_view file, size_t end) {
  const bool two_bytes = file.substr(file.find_first_of("\r\n")).starts_with("\r\n");
  end = std::min(file.find_first_of("\r\n", end), file.size() - 1);
  return file.substr(end + (two_bytes && file.substr(end).starts_with("\r\n") ? 2 : 1));
}

std::vector<Vec3> vectors(const Property* x, const Property* y, const Property* z) {
  std::vector<Vec3> rows(x && y && z ? x->values.size() : 0);
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = Vec3(Vec3d{x->values[i], y->values[i], z->values[i]});
  }
  return rows;
}

std::vector<Color> colors_of(const Element& e) {
  const Property *red = e.find({"red", "r", "diffuse_red"}), *alpha = e.find({"alpha", "a"});
  const std::vector<Vec3> rgb =
      vectors(red, e.find({"green", "g", "diffuse_green"}), e.find({"blue", "b", "diffuse_blue"}));
  const auto share = [](const Property* p, double value) {
    return float(p->type->size == 1 ? value / 255 : p->type->size == 2 ? value / 65535 : value);
  };
  std::vector<RawColor> raw(rgb.size());
  for (size_t i = 0; i < raw.size(); ++i) {
    raw[i] = {share(red, rgb[i].x), share(red, rgb[i].y), share(red, rgb[i].z),
              alpha ? share(alpha, alpha->values[i]) : kOpaque};
  }
  return to_colors(raw);
}

void add_vertices(const Element& e, Mesh& mesh) {
  mesh.positions = vectors(e.find({"x"}), e.find({"y"}), e.find({"z"}));
  if (mesh.positions.size() != size_t(e.count)) throw BadFile("its vertices lack x, y or z");
  mesh.normals = vectors(e.find({"nx"}), e.find({"ny"}), e.find({"nz"}));
  mesh.colors = colors_of(e);
  const Property *u = e.find({"s", "u", "texture_u", "texture_s"}),
                 *v = e.find({"t", "v", "texture_v", "texture_t"});
  if (!u || !v) return;
  std::vector<Vec2>& uvs = mesh.uv_sets.emplace_back(e.count);
  for (size_t i = 0; i < uvs.size(); ++i) uvs[i] = {float(u->values[i]), float(1 - v->values[i])};
}

uint32_t to_vertex(double index, size_t count) {
  if (index >= 0 && index < double(count) && index == std::floor(index)) return uint32_t(index);
  throw BadFile(no_such_vertex(std::abs(index) < 1e18 ? int64_t(index) : -1, int64_t(count)));
}

const Property& indices_of(const Element& e) {
  const Property* indices = e.find({"vertex_indices", "vertex_index"}, true);
  if (!indices) throw BadFile("its " + e.name + " element has no list of vertex_indices");
  return *indices;
}

Faces to_faces(const Element& e, size_t vertex_count) {
  const Property& indices = indices_of(e);
  Faces faces{.sizes = indices.sizes, .colors = colors_of(e)};
  for (const double index : indices.values) faces.corners.push_back(to_vertex(index, vertex_count));
  if (const Property* uvs = e.find({"texcoord"}, true)) {
    const double* uv = uvs->values.data();
    for (size_t f = 0; f < faces.sizes.size(); uv += uvs->sizes[f++]) {
      for (size_t i = 0; i < faces.sizes[f]; ++i) {
        const bool given = 2 * i + 1 < uvs->sizes[f];
        faces.uvs.push_back(given ? Vec2{float(uv[2 * i]), float(1 - uv[2 * i + 1])} : Vec2{});
      }
    }
  }
  return faces;
}

/// Each list is strips of triangles, with -1 between them.
Faces strips_to_faces(const Element& e, size_t vertex_count) {
  const Property& indices = indices_of(e);
  Faces faces;
  const double* index = indices.values.data();
  for (const uint32_t size : indices.sizes) {
    for (uint32_t i = 0, run = 0; i < size; ++i, ++index) {
      run = *index == -1 ? 0 : run + 1;
      if (run < 3) continue;
      for (const double v : {index[run % 2 ? -2 : -1], index[run % 2 ? -1 : -2], *index}) {
        faces.corners.push_back(to_vertex(v, vertex_count));
      }
      faces.sizes.push_back(3);
    }
  }
  return faces;
}

/// MeshLab's convention: comments name the textures, and a face may say which one it uses.
void add_materials(const Contents& contents, const Element* e, Faces& faces, Draft& draft) {
  if (contents.textures.empty()) return;
  for (const std::string& name : contents.textures) {
    DraftMaterial material;
    material.name = std::filesystem::path(name).stem().string();
    material.base_color_map.texture = add_texture_file(draft, name);
    draft.add_material(std::move(material));
  }
  faces.materials.resize(faces.sizes.size());
  const Property* numbers = e ? e->find({"texnumber"}) : nullptr;
  for (size_t f = 0; numbers && f < numbers->values.size(); ++f) {
    const double n = numbers->values[f];
    faces.materials[f] = n >= 0 && n < double(draft.materials.size()) ? uint32_t(n) : kNoMaterial;
  }
}

}  // namespace

void read_ply(std::string_view file, Draft& draft) {
  std::string storage;
  file = as_utf8(file, storage);
  Lines lines(file);
  Contents contents = read_ply_header(lines);
  if (contents.format == "ascii") {
    read_text(lines, contents);
  } else if (contents.format == "binary_little_endian" || contents.format == "binary_big_endian") {
    read_binary(binary_part(file, lines.offset()), contents);
  } else {
    throw BadFile(quote(contents.format) + " is not a format of PLY");
  }

  if (const Element* vertices = contents.find("vertex")) add_vertices(*vertices, draft.mesh);
  const Element *polygons = contents.find("face"), *strips = contents.find("tristrips");
  const size_t vertex_count = draft.mesh.positions.size();
  Faces faces;
  if (polygons && polygons->count > 0) faces = to_faces(*polygons, vertex_count);
  if (strips && strips->count > 0) {
    if (!faces.sizes.empty()) throw BadFile("faces and tristrips in one file are not read");
    faces = strips_to_faces(*strips, vertex_count);
  }
  add_materials(contents, polygons, faces, draft);
  add_faces(faces, draft);
}

}  // namespace rubble::importing
