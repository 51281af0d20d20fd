// Wavefront OBJ: its polygons, with the common extension for vertex colours.
#include <algorithm>
#include <map>

#include "faces.hpp"
#include "mtl.hpp"
#include "polygon.hpp"
#include "readers.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

/// Numbers names in the order that faces first use them.
struct Names {
  std::vector<std::string> used;
  std::map<std::string, uint32_t> numbers;

  uint32_t number(const std::string& name) {
    const auto [entry, is_new] = numbers.try_emplace(name, uint32_t(used.size()));
    if (is_new) used.push_back(name);
    return entry->second;
  }
};

class ObjReader {
 public:
  ObjReader(std::string_view text, Draft& draft) : lines_(text), draft_(draft) {}

  void read() {
    while (lines_.next()) read_statement(lower_case(std::string(lines_.word())));
    for (const Reach& reach : reaches_) reach.check();
    for (const std::string& name : parts_.used) draft_.add_part(name);
    add_mtl_materials(materials_.used, libraries_, draft_);
    add_vertices();
    add_triangles();
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  struct Corner {
    uint32_t position, uv, normal;
  };
  struct Face {
    uint32_t size, material, part;
  };

  /// A face may come before the rows that it uses, so the furthest index is checked at the end.
  struct Reach {
    const char* what;
    size_t count = 0;
    int64_t furthest = 0;
    std::optional<Lines> place;

    void check() const {
      if (furthest > int64_t(count)) fail(*place, furthest);
    }
    [[noreturn]] void fail(const Lines& lines, int64_t index) const {
      lines.fail("a face uses " + std::string(what) + " " + std::to_string(index) +
                 (index ? ", but there are " + std::to_string(count) : ", but they count from 1"));
    }
  };

  void read_statement(const std::string& key) {
    if (key == "v") {
      read_vertex();
    } else if (key == "f" || key == "fo") {
      read_face();
    } else if (key == "vt") {
      uvs_.push_back({float(lines_.number()), float(1 - (lines_.more() ? lines_.number() : 0))});
      ++reaches_[1].count;
    } else if (key == "vn") {
      normals_.push_back({float(lines_.number()), float(lines_.number()), float(lines_.number())});
      ++reaches_[2].count;
    } else if (key == "o" || key == "g") {
      (key == "o" ? object_ : group_) = lines_.rest();
      part_.reset();
    } else if (key == "usemtl") {
      material_name_ = lines_.rest();
      material_.reset();
    } else if (key == "mtllib") {
      libraries_.emplace_back(lines_.rest());
    } else {
      skip_statement(key);
    }
  }

  void skip_statement(const std::string& key) {
    constexpr std::string_view kHarmless[] = {
        "s",   "mg",   "vp",  "usemap", "maplib", "lod",        "bevel",    "c_interp", "d_interp",
        "deg", "bmat", "end", "cstype", "step",   "parm",       "curv2",    "ctech",    "stech",
        "sp",  "trim", "con", "hole",   "scrv",   "shadow_obj", "trace_obj"};
    if (key == "l" || key == "p" || key == "curv") {
      draft_.warn("points and lines are left out");
    } else if (key == "surf") {
      lines_.fail("free-form surfaces are not read; export the model as polygons");
    } else if (key[0] < 'a' || key[0] > 'z' ||
               key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != key.npos) {
      // It could be a mangled vertex, without which every later index would be wrong.
      lines_.fail(quote(key) + " is not an OBJ statement");
    } else if (std::find(std::begin(kHarmless), std::end(kHarmless), key) == std::end(kHarmless)) {
      draft_.warn("lines that start with " + quote(key) + " are ignored");
    }
  }

  void read_vertex() {
    positions_.push_back(lines_.position());
    ++reaches_[0].count;
    // One more number is a weight, which only curves use. Three or four are a colour.
    RawColor extra = kNoColor;
    size_t count = 0;
    for (; lines_.more() && count < extra.size(); ++count) extra[count] = float(lines_.number());
    if (count == 2 || lines_.more()) lines_.fail("a vertex has 3, 4, 6 or 7 numbers");
    if (count < 3) return;
    colors_.resize(positions_.size(), kNoColor);
    colors_.back() = extra;
  }

  uint32_t read_index(std::string_view text, Reach& reach) {
    const auto index = to_integer(text);
    if (!index) lines_.fail("expected an index, but found " + quote(text));
    if (*index == 0 || *index < -int64_t(reach.count)) reach.fail(lines_, *index);
    if (*index > int64_t(reach.count) && *index > reach.furthest) {
      reach.furthest = *index;
      reach.place = lines_;
    }
    return uint32_t(*index < 0 ? int64_t(reach.count) + *index : *index - 1);
  }

  void read_face() {
    uint32_t size = 0;
    for (; lines_.more(); ++size) {
      std::string_view word = lines_.word();
      uint32_t indices[3] = {kNone, kNone, kNone};
      for (int i = 0; i < 3 && !word.empty(); ++i) {
        const std::string_view text = word.substr(0, i < 2 ? word.find('/') : word.npos);
        // Some tools write 0 for a UV or normal that is not there.
        if (i == 0 || (!text.empty() && text != "0")) indices[i] = read_index(text, reaches_[i]);
        word.remove_prefix(std::min(text.size() + 1, word.size()));
      }
      corners_.push_back({indices[0], indices[1], indices[2]});
    }
    if (size < 3) lines_.fail("a face has fewer than three corners");
    if (!material_)
      material_ = material_name_.empty() ? kNoMaterial : materials_.number(material_name_);
    if (!part_) part_ = parts_.number(object_.empty() ? group_ : object_);
    faces_.push_back({size, *material_, *part_});
  }

  /// One for each corner, unless corners differ only in position.
  void add_vertices() {
    Mesh& mesh = draft_.mesh;
    if (!colors_.empty()) colors_.resize(positions_.size(), kNoColor);
    std::vector<Color> colors = to_colors(colors_);
    const bool has_uvs = std::any_of(corners_.begin(), corners_.end(),
                                     [](const Corner& c) { return c.uv != kNone; });
    if (!has_uvs && normals_.empty()) {
      mesh.positions = std::move(positions_);
      mesh.colors = std::move(colors);
      return;
    }
    mesh.positions.reserve(corners_.size());
    if (!normals_.empty()) mesh.normals.reserve(corners_.size());
    if (has_uvs) mesh.uv_sets.emplace_back().reserve(corners_.size());
    for (Corner& c : corners_) {
      mesh.positions.push_back(positions_[c.position]);
      if (!colors.empty()) mesh.colors.push_back(colors[c.position]);
      if (!normals_.empty())
        mesh.normals.push_back(c.normal == kNone ? Vec3{} : normals_[c.normal]);
      if (has_uvs) mesh.uv_sets[0].push_back(c.uv == kNone ? Vec2{} : uvs_[c.uv]);
      c.position = uint32_t(mesh.positions.size() - 1);
    }
  }

  void add_triangles() {
    Mesh& mesh = draft_.mesh;
    std::vector<uint32_t> polygon;
    const Corner* corner = corners_.data();
    for (const Face& face : faces_) {
      polygon.resize(face.size);
      for (uint32_t& vertex : polygon) vertex = corner++->position;
      add_polygon(mesh, polygon);
      mesh.triangle_materials.resize(mesh.triangles.size(), face.material);
      mesh.triangle_parts.resize(mesh.triangles.size(), face.part);
    }
  }

  Lines lines_;
  Draft& draft_;
  std::vector<Vec3> positions_, normals_;
  std::vector<Vec2> uvs_;
  std::vector<RawColor> colors_;
  std::array<Reach, 3> reaches_{{{"vertex"}, {"UV"}, {"normal"}}};
  std::vector<Corner> corners_;
  std::vector<Face> faces_;
  std::vector<std::string> libraries_;
  std::string object_, group_, material_name_;
  std::optional<uint32_t> part_, material_;  ///< Of those names, once a face has used them.
  Names parts_, materials_;
};

}  // namespace

void read_obj(std::string_view file, Draft& draft) {
  std::string storage;
  ObjReader(as_utf8(file, storage), draft).read();
}

}  // namespace rubble::importing
