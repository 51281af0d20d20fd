// 3MF: the core specification, colours and textures, and objects kept in other parts of the
// archive (the production extension).
#include <charconv>
#include <map>

#include "faces.hpp"
#include "readers.hpp"
#include "text.hpp"
#include "textures.hpp"
#include "uri.hpp"
#include "xml.hpp"
#include "zip.hpp"

namespace rubble::importing {
namespace {

using Node = pugi::xml_node;

template <class T>
T required(Node node, const char* name, std::optional<T> (*parse)(std::string_view)) {
  const char* text = node.attribute(name).value();
  if (const auto value = parse(text)) return *value;
  throw BadFile(std::string("a ") + node.name() + " has " + name + "=" + quote(text));
}

double metres_in(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
      {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
  for (const auto& [name, metres] : kUnits) {
    if (name == unit) return metres;
  }
  throw BadFile(quote(unit) + " is not a unit of 3MF");
}

Affine transform_of(Node node) {
  const std::vector<double> m = to_numbers(attribute(node, "transform"));
  if (m.empty()) return {};
  if (m.size() != 12) throw BadFile("a transform must be 12 numbers");
  return {{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}, {m[9], m[10], m[11]}};
}

/// #RRGGBB or #RRGGBBAA.
Color to_color(std::string_view text) {
  uint8_t c[4] = {255, 255, 255, 255};
  for (size_t i = 0; i < 4 && 2 * i + 2 < text.size(); ++i) {
    std::from_chars(&text[2 * i + 1], &text[2 * i + 1] + 2, c[i], 16);
  }
  return linear_color(c[0] / 255.0, c[1] / 255.0, c[2] / 255.0, c[3] / 255.0);
}

Wrap to_wrap(std::string_view style) {
  return style.empty() || style == "wrap" ? Wrap::Repeat
         : style == "mirror"              ? Wrap::Mirror
                                          : Wrap::Clamp;
}

/// What an entry of a property group gives a corner.
struct Look {
  uint32_t material = kNoMaterial;
  std::optional<Color> color;
  std::optional<Vec2> uv;
};

/// One .model part of the archive.
struct Model {
  pugi::xml_document document;
  std::map<std::string_view, Node> resources;  ///< By id, as are the next two.
  std::map<std::string_view, Mesh> surfaces;
  std::map<std::string_view, std::vector<Look>> looks;

  Node resource(std::string_view id) const {
    const auto found = resources.find(id);
    if (found == resources.end()) throw BadFile("resource " + quote(id) + " is used but missing");
    return found->second;
  }
};

class PackageReader {
 public:
  explicit PackageReader(Draft& draft) : draft_(draft), archive_(draft.path) {}

  void read() {
    Model& model = load(root_part());
    const Node root = model.document.document_element();
    const double m = metres_in(attribute(root, "unit"));
    const Affine z_up{{{m, 0, 0}, {0, 0, -m}, {0, m, 0}}, {}};
    for (const Node item : children(child(root, "build"), "item")) place(model, item, z_up, "", 0);
  }

 private:
  pugi::xml_document read_xml(const std::string& name) {
    const auto text = archive_.read(name);
    if (!text) throw BadFile(text.error().message);
    return parse_xml(*text);
  }

  std::string root_part() {
    const pugi::xml_document links = read_xml("_rels/.rels");
    for (const Node link : links.document_element()) {
      if (attribute(link, "Type").ends_with("/3dmodel"))
        return std::string(attribute(link, "Target"));
    }
    throw BadFile("the archive names no 3D model");
  }

  Model& load(const std::string& name) {
    const auto [entry, is_new] = models_.try_emplace(name);
    Model& model = entry->second;
    if (is_new) {
      model.document = read_xml(name);
      for (const Node node : child(model.document.document_element(), "resources")) {
        model.resources[attribute(node, "id")] = node;
      }
    }
    return model;
  }

  /// Places the object that a build item or a component refers to.
  void place(Model& from, Node reference, const Affine& parent, std::string_view name, int depth) {
    if (depth > kMaxDepth) throw BadFile("an object contains itself, or is " + kTooDeep);
    if (++placed_ > kMaxNodes) throw too_many_instances(kMaxNodes);
    const std::string_view path = attribute(reference, "path"),
                           id = attribute(reference, "objectid");
    Model& model = path.empty() ? from : load(std::string(path));
    const Node object = model.resource(id);
    const Affine transform = parent * transform_of(reference);
    if (!attribute(object, "name").empty()) name = attribute(object, "name");

    const Node mesh = child(object, "mesh"), components = child(object, "components");
    if (child(mesh, "beamlattice") || (!mesh && !components)) {
      throw BadFile("object " + quote(id) + " is not made of triangles alone");
    }
    if (mesh) {
      const auto [surface, is_new] = model.surfaces.try_emplace(id);
      if (is_new) surface->second = read_surface(model, object, mesh);
      draft_.place(surface->second, transform, draft_.add_part(std::string(name)));
    }
    for (const Node part : children(components, "component")) {
      place(model, part, transform, name, depth + 1);
    }
  }

  Mesh read_surface(Model& model, Node object, Node source) {
    Mesh mesh;
    for (const Node v : children(child(source, "vertices"), "vertex")) {
      mesh.positions.push_back(Vec3(Vec3d{required(v, "x", to_number), required(v, "y", to_number),
                                          required(v, "z", to_number)}));
    }
    const auto count = int64_t(mesh.positions.size());
    for (const Node t : children(child(source, "triangles"), "triangle")) {
      constexpr const char *kCorners[] = {"v1", "v2", "v3"}, *kProperties[] = {"p1", "p2", "p3"};
      const bool own = t.attribute("p1");
      const std::vector<Look>& group =
          looks(model, (own && t.attribute("pid") ? t : object).attribute("pid").value());
      const unsigned first = (own ? t.attribute("p1") : object.attribute("pindex")).as_uint();
      Triangle& triangle = mesh.triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        const int64_t v = required(t, kCorners[k], to_integer);
        if (v < 0 || v >= count) throw BadFile(no_such_vertex(v, count));
        const unsigned p = t.attribute(kProperties[k]).as_uint(first);
        triangle[k] = p < group.size() ? dress(mesh, uint32_t(v), group[p]) : uint32_t(v);
      }
      mesh.triangle_materials.push_back(first < group.size() ? group[first].material : kNoMaterial);
    }
    if (!mesh.colors.empty()) mesh.colors.resize(mesh.positions.size());
    for (std::vector<Vec2>& uvs : mesh.uv_sets) uvs.resize(mesh.positions.size());
    return mesh;
  }

  /// A copy of the vertex with the look's colour or UV, if it has one.
  static uint32_t dress(Mesh& mesh, uint32_t vertex, const Look& look) {
    if (!look.color && !look.uv) return vertex;
    mesh.positions.push_back(mesh.positions[vertex]);
    const size_t count = mesh.positions.size();
    if (look.color) {
      mesh.colors.resize(count);
      mesh.colors.back() = *look.color;
    }
    if (look.uv) {
      mesh.uv_sets.resize(1);
      mesh.uv_sets[0].resize(count);
      mesh.uv_sets[0].back() = *look.uv;
    }
    return uint32_t(count - 1);
  }

  const std::vector<Look>& looks(Model& model, std::string_view id) {
    const auto [entry, is_new] = model.looks.try_emplace(id);
    std::vector<Look>& result = entry->second;
    if (!is_new || id.empty()) return result;
    const Node group = model.resources.contains(id) ? model.resource(id) : Node();
    for (const Node base : children(group, "base")) {
      DraftMaterial material;
      material.name = attribute(base, "name");
      material.base_color = to_color(attribute(base, "displaycolor"));
      if (material.base_color.a < 1) material.alpha_mode = AlphaMode::Blend;
      result.push_back({.material = draft_.add_material(std::move(material))});
    }
    for (const Node color : children(group, "color")) {
      result.push_back({.color = to_color(attribute(color, "color"))});
    }
    if (local_name(group.name()) == "texture2dgroup") {
      const uint32_t material = add_textured(model.resource(attribute(group, "texid")));
      for (const Node c : children(group, "tex2coord")) {
        const Vec2 uv{float(required(c, "u", to_number)), float(1 - required(c, "v", to_number))};
        result.push_back({.material = material, .uv = uv});
      }
    }
    if (result.empty())
      draft_.warn("property group " + quote(id) + " is missing or blended, and is left out");
    return result;
  }

  uint32_t add_textured(Node texture) {
    const std::string path(attribute(texture, "path"));
    auto image = archive_.read(path);
    if (!image) image = archive_.read(percent_decoded(path));
    DraftMaterial material;
    material.name = std::filesystem::path(path).stem().string();
    material.base_color_map = {
        image ? add_texture(draft_, path, *image) : leave_out_texture(draft_, path, image.error()),
        0, to_wrap(attribute(texture, "tilestyleu")), to_wrap(attribute(texture, "tilestylev"))};
    return draft_.add_material(std::move(material));
  }

  Draft& draft_;
  ZipArchive archive_;
  std::map<std::string, Model> models_;
  size_t placed_ = 0;
};

}  // namespace

void read_3mf(std::string_view /*file*/, Draft& draft) { PackageReader(draft).read(); }

}  // namespace rubble::importing
