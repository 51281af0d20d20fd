// COLLADA, through Assimp, which trusts its input: what would hang it, crash it or be misread is
// refused here first, and what it would needlessly refuse is tidied away.
#include <algorithm>
#include <climits>
#include <map>
#include <numeric>
#include <sstream>

#include "assimp.hpp"
#include "readers.hpp"
#include "text.hpp"
#include "xml.hpp"

namespace rubble::importing {
namespace {

using Node = pugi::xml_node;

class Document {
 public:
  Document(std::string_view file, bool with_clips) : xml_(parse_xml(file)) {
    Node root = xml_.child("COLLADA");
    if (!root) throw BadFile("it is not COLLADA");
    for (const char* unused : {"library_animations", "library_animation_clips"}) {
      while (!with_clips && root.remove_child(unused)) continue;
    }
    index(root);
  }

  void check() {
    if (!elements_["ph"].empty())
      throw BadFile("polygons with holes are not read; triangulate them");
    for (const Node array : elements_["float_array"]) check_array(array);
    for (const Node accessor : elements_["accessor"]) check_accessor(accessor);
    for (const char* list : {"p", "v", "vcount"}) {
      for (const Node node : elements_[list]) check_integers(node);
    }
    for (const char* kind :
         {"triangles", "polylist", "polygons", "tristrips", "trifans", "vertex_weights"}) {
      for (const Node list : elements_[kind]) check_count(list);
    }
    for (const Node scene : elements_["visual_scene"]) count_nodes(scene, 0);
    for (const Node instance : elements_["instance_geometry"]) target(instance, "url");
    for (const Node unit : elements_["unit"]) check_unit(unit);
  }

  bool had_lines() const { return had_lines_; }

  /// Assimp 5 takes a texture's UV set from the first digits in its texcoord's name. Assimp 6 reads
  /// the binding, but counts from 0 where 3ds Max counts from 1. This makes both right.
  void renumber_uv_sets() {
    int first = INT_MAX;
    for (const Node input : elements_["input"]) {
      if (attribute(input, "semantic") != "TEXCOORD") continue;
      first = std::clamp(input.attribute("set").as_int(), 0, first);
    }
    std::map<std::string, int> sets;
    for (const Node binding : elements_["bind_vertex_input"]) {
      const int set = std::max(binding.attribute("input_set").as_int(), first) - first;
      sets.emplace(attribute(binding, "semantic"), set);
      binding.attribute("input_set") = set;
      binding.attribute("semantic") = std::to_string(set).c_str();
    }
    for (const Node texture : elements_["texture"]) {
      texture.attribute("texcoord") = sets[texture.attribute("texcoord").value()];
    }
  }

  /// In UTF-8, without white space around values.
  std::string text() const {
    std::ostringstream stream;
    xml_.save(stream, "", pugi::format_raw, pugi::encoding_utf8);
    return std::move(stream).str();
  }

 private:
  void index(Node node) {
    elements_[node.name()].push_back(node);
    if (node.attribute("id")) ids_.emplace(attribute(node, "id"), node);
    while (node.remove_child("lines") || node.remove_child("linestrips")) had_lines_ = true;
    for (const Node inner : node) {
      // What is in <extra> is each tool's own, and may use the same names.
      if (inner.name() != std::string_view("extra")) index(inner);
    }
  }

  [[noreturn]] static void fail(Node node, const std::string& cause) {
    Node named = node;
    while (named && !named.attribute("id")) named = named.parent();
    throw BadFile(std::string("<") + node.name() + ">" +
                  (named ? " of " + quote(attribute(named, "id")) : "") + " " + cause);
  }

  /// Of the given element, where ids are not unique.
  Node target(Node from, const char* key, std::string_view element = {}) const {
    const std::string_view url = attribute(from, key);
    const auto [first, end] = ids_.equal_range(url.substr(url.starts_with('#')));
    for (auto entry = first; entry != end; ++entry) {
      if (std::string_view(entry->second.name()).ends_with(element)) return entry->second;
    }
    fail(from, "refers to " + quote(url) + ", which is not in the file");
  }

  static size_t count_words(Node node) {
    size_t count = 0;
    char last = ' ';
    for (const char* c = node.child_value(); *c; last = *c++)
      count += uint8_t(*c) > ' ' && uint8_t(last) <= ' ';
    return count;
  }

  static void check_array(Node array) {
    if (count_words(array) < array.attribute("count").as_ullong()) fail(array, "is cut short");
  }

  void check_accessor(Node accessor) const {
    const double count = accessor.attribute("count").as_double();
    const double stride = accessor.attribute("stride").as_double(1);
    const double offset = accessor.attribute("offset").as_double();
    if (count == 0) return;
    const Node array = target(accessor, "source", "_array");
    const double width = std::max(stride, double(children(accessor, "param").size()));
    if (!(count > 0 && stride >= 1 && offset >= 0 &&
          offset + (count - 1) * stride + width <= array.attribute("count").as_double())) {
      fail(accessor, "reaches past the end of its array");
    }
  }

  static void check_integers(Node list) {
    const std::string_view text = list.child_value();
    const size_t wrong = text.find_first_not_of("0123456789 \t\r\n-");
    if (wrong != text.npos)
      fail(list, "must be whole numbers, but has " + quote(text.substr(wrong, 10)));
  }

  /// Checks a list of triangles, polygons or weights against the numbers in it.
  static void check_count(Node list) {
    const std::string_view kind = list.name();
    const double count = list.attribute("count").as_double();
    double width = 1, corners = 3 * count, numbers = 0, rows = 0;
    for (const Node input : list.children("input")) {
      width = std::max(width, input.attribute("offset").as_double() + 1);
    }
    for (const Node row : list.children(kind == "vertex_weights" ? "v" : "p")) {
      numbers += double(count_words(row));
      ++rows;
    }
    bool right = count >= 0;
    if (kind == "polylist" || kind == "vertex_weights") {
      const std::vector<double> sizes = to_numbers(list.child_value("vcount"));
      right = double(sizes.size()) == count &&
              std::all_of(sizes.begin(), sizes.end(), [](double n) { return n >= 0; });
      corners = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    }
    if (kind == "polygons" || kind == "tristrips" || kind == "trifans") {
      right = right && rows >= std::min(count, 1.0) && count <= numbers;
    } else {
      right = right && numbers == corners * width;
    }
    if (!right) fail(list, "does not hold as much as its count says");
  }

  static void check_unit(Node unit) {
    std::string metres = unit.attribute("meter").as_string("1");
    std::replace(metres.begin(), metres.end(), ',', '.');
    if (!(to_number(metres).value_or(0) > 0)) fail(unit, "must be a positive number of metres");
  }

  /// Counts an instanced node each time that it is used.
  void count_nodes(Node node, int depth) {
    if (depth > kMaxDepth) fail(node, "contains itself, or is " + kTooDeep);
    if (++nodes_ > kMaxAssimpNodes) throw too_many_instances(kMaxAssimpNodes);
    for (const Node inner : node.children("node")) count_nodes(inner, depth + 1);
    for (const Node link : node.children("instance_node"))
      count_nodes(target(link, "url", "node"), depth + 1);
  }

  pugi::xml_document xml_;
  std::map<std::string_view, std::vector<Node>> elements_;  ///< By name.
  std::multimap<std::string_view, Node> ids_;
  size_t nodes_ = 0;
  bool had_lines_ = false;
};

std::string tidied(std::string_view file, Draft& draft) {
  Document document(file, draft.rig != nullptr);
  document.check();
  document.renumber_uv_sets();
  if (document.had_lines()) draft.warn("points and lines are left out");
  return document.text();
}

}  // namespace

void read_dae(std::string_view file, Draft& draft) {
  read_with_assimp(tidied(file, draft), AssimpFormat::Dae, draft);
}

}  // namespace rubble::importing
