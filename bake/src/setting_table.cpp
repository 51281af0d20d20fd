// A row here is both a flag and a key of the scene file. docs/commands.md describes each.
#include "setting_table.hpp"

#include <charconv>
#include <limits>

#include "importers/color.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

using Form = Setting::Form;

template <class Target>
struct Row {
  Setting setting;
  void (*read)(const Node&, Target&);
};

/// So that the tables fit their lines.
using N = const Node&;
using Recipe = FractureRecipe;

Color color(const Node& node) {
  if (!node.is_text()) {
    const std::vector<Node> rgb = node.tuple(3, "[r, g, b]");
    return {float(rgb[0].number(kShare)), float(rgb[1].number(kShare)),
            float(rgb[2].number(kShare))};
  }
  const std::string digits = node.text().substr(node.text().starts_with('#'));
  const char* const end = digits.data() + digits.size();
  uint32_t rgb = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), end, rgb, 16).ptr != end)
    node.fail("expected six hexadecimal digits, as in \"#b5651d\", or three numbers, not " +
              in_quotes(node.text()));
  return importing::linear_color((rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                                 (rgb & 255) / 255.0);
}

std::vector<std::string> names(const Node& node) {
  if (node.is_text()) return {node.text()};
  std::vector<std::string> result;
  for (const Node& item : node.items()) result.push_back(item.text());
  if (result.empty()) node.fail("expected at least one name");
  return result;
}

std::vector<patterns::Planes::Plane> planes(const Node& node) {
  std::vector<patterns::Planes::Plane> result;
  for (const Node& item : node.items()) {
    const std::vector<Node> numbers = item.tuple(6, "[x, y, z, nx, ny, nz]");
    Vec3d point, normal;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = numbers[axis].number(kCoordinate);
      normal[axis] = numbers[axis + 3].number(kFactor);
    }
    if (length(normal) == 0) item.fail("a plane's normal cannot be zero");
    result.push_back({Vec3(point), Vec3(normalized(normal))});
  }
  return result;
}

const std::vector<std::pair<std::string_view, Pattern>>& named_patterns() {
  static const std::vector<std::pair<std::string_view, Pattern>> kPatterns{
      {"uniform", patterns::Uniform{}},   {"clustered", patterns::Clustered{}},
      {"impact", patterns::Impact{}},     {"radial", patterns::Radial{}},
      {"splinter", patterns::Splinter{}}, {"brick", patterns::Brick{}},
      {"slice", patterns::Slice{}},       {"planes", patterns::Planes{}},
      {"parts", patterns::Parts{}}};
  static_assert(std::variant_size_v<Pattern> == 9, "name the new pattern here");
  return kPatterns;
}

/// Calls `set` with the recipe's pattern, which must be one of `Users`.
template <class... Users, class Set>
void set_in(const Node& node, Recipe& recipe, Set set) {
  Pattern& pattern = recipe.options.pattern;
  if (((std::holds_alternative<Users>(pattern) && (set(std::get<Users>(pattern)), true)) || ...))
    return;
  std::string users;
  for (const auto& [name, other] : named_patterns())
    if ((std::holds_alternative<Users>(other) || ...))
      users.append(users.empty() ? "" : " or ").append(name);
  node.fail("the " + std::string(named_patterns()[pattern.index()].first) +
            " pattern does not use it; it needs " + node.spelling("pattern") + " " + users);
}

constexpr Row<ImportOptions> kImportRows[] = {
    {{"scale", Form::Number, "S", "Import", "Metres in one of the file's units: 0.001 for mm"},
     [](N n, ImportOptions& o) {
       o.scale = n.number({1e-9, 1e9});
     }},
    {{"up", Form::Text, "AXIS", "Import", "The file's up axis: x, y (default) or z"},
     [](N n, ImportOptions& o) {
       o.up = n.choice<UpAxis>({{"x", UpAxis::X}, {"y", UpAxis::Y}, {"z", UpAxis::Z}});
     }},
    {{"only", Form::Names, "NAMES", "Import", "Take only these parts; * and ? are wildcards"},
     [](N n, ImportOptions& o) { o.only = names(n); }},
    {{"skip", Form::Names, "NAMES", "Import", "Leave these parts out"},
     [](N n, ImportOptions& o) { o.skip = names(n); }}};

using namespace patterns;

// Read in this order, so the pattern is known before its settings.
constexpr Row<Recipe> kFractureRows[] = {
    {{"pieces", Form::Number, "N", "Pieces", "About how many to make (default: 100)"},
     [](N n, Recipe& r) { r.options.pieces = uint32_t(n.whole(1, kMaxPieces)); }},
    {{"seed", Form::Number, "N", "Pieces", "Another seed gives other pieces (default: 1)"},
     [](N n, Recipe& r) { r.options.seed = n.whole(0, std::numeric_limits<uint64_t>::max()); }},
    {{"sites", Form::Text, "FILE", "Pieces", "Your own Voronoi sites: x y z on each line"},
     [](N n, Recipe& r) { r.sites = n.path(); }},
    {{"levels", Form::Number, "N", "Pieces", "Each level above 1 groups the last into chunks"},
     [](N n, Recipe& r) { r.options.levels = uint32_t(n.whole(1, 16)); }},

    {{"pattern", Form::Text, "NAME", "Pattern",
      "uniform (default), clustered, impact, radial, splinter, brick, slice, planes or parts"},
     [](N n, Recipe& r) { r.options.pattern = n.choice(named_patterns()); }},
    {{"clusters", Form::Number, "N", "Pattern", "clustered: how many nests of small pieces"},
     [](N n, Recipe& r) {
       set_in<Clustered>(n, r, [&](auto& p) { p.clusters = uint32_t(n.whole(1, kMaxPieces)); });
     }},
    {{"center", Form::Vector, "X,Y,Z", "Pattern", "impact, radial: the point that is struck"},
     [](N n, Recipe& r) {
       set_in<Impact, Radial>(n, r, [&](auto& p) { p.center = Vec3(n.vector(kCoordinate)); });
     }},
    {{"radius", Form::Number, "M", "Pattern", "impact: half of the pieces lie within it"},
     [](N n, Recipe& r) {
       set_in<Impact>(n, r, [&](auto& p) { p.radius = float(n.number(kLength)); });
     }},
    {{"axis", Form::Vector, "AXIS", "Pattern", "radial, splinter, slice: x, y, z or X,Y,Z"},
     [](N n, Recipe& r) {
       set_in<Radial, Splinter, Slice>(n, r, [&](auto& p) { p.axis = read_direction(n); });
     }},
    {{"stretch", Form::Number, "S", "Pattern", "splinter: length over width (default: 6)"},
     [](N n, Recipe& r) {
       set_in<Splinter>(n, r, [&](auto& p) { p.stretch = float(n.number({1, 100})); });
     }},
    {{"size", Form::Vector, "X,Y,Z", "Pattern", "brick: the size of one, in metres"},
     [](N n, Recipe& r) {
       set_in<Brick>(n, r, [&](auto& p) { p.size = Vec3(n.vector(kLength)); });
     }},
    {{"planes", Form::Vectors, "X,Y,Z,NX,NY,NZ", "Pattern",
      "planes: a point and a normal; repeat it for each plane"},
     [](N n, Recipe& r) { set_in<Planes>(n, r, [&](auto& p) { p.planes = planes(n); }); }},
    {{"gap", Form::Number, "M", "Pattern", "parts: faces nearer than this are bonded"},
     [](N n, Recipe& r) {
       set_in<Parts>(n, r, [&](auto& p) { p.gap = float(n.number({0, kLength.high, "m"})); });
     }},

    {{"roughness", Form::Number, "R", "Cut faces", "From 0 for flat (default) to 1"},
     [](N n, Recipe& r) { r.options.roughness = float(n.number(kShare)); }},
    {{"interior_color", Form::Vector, "COLOR", "Cut faces",
      "sRGB as in b5651d, or linear R,G,B from 0 to 1"},
     [](N n, Recipe& r) { r.options.interior.color = color(n); }},
    {{"interior_texture", Form::Text, "FILE", "Cut faces", "An image to repeat over them"},
     [](N n, Recipe& r) { r.interior_texture = n.path(); }},
    {{"interior_texture_size", Form::Number, "M", "Cut faces",
      "How far the image reaches (default: 1)"},
     [](N n, Recipe& r) {
       if (r.interior_texture.empty()) n.fail("it needs " + n.spelling("interior_texture"));
       r.options.interior.texture_size = float(n.number(kLength));
     }},

    {{"strict", Form::Switch, "", "Repair", "Refuse a mesh that needs repair"},
     [](N n, Recipe& r) { r.options.strict = n.boolean(); }},
    {{"thickness", Form::Number, "M", "Repair", "The wall of each sheet or shell"},
     [](N n, Recipe& r) { r.options.thickness = float(n.number(kLength)); }},

    {{"hull_tolerance", Form::Number, "T", "Collision hulls",
      "How far one may stand off, as a share of the diagonal (default: 0.01)"},
     [](N n, Recipe& r) {
       r.options.hull_tolerance = float(n.number({1e-3, 1}));
     }},
    {{"hull_vertices", Form::Number, "N", "Collision hulls", "The most in one (default: 32)"},
     [](N n, Recipe& r) { r.options.hull_vertices = uint32_t(n.whole(4, 128)); }}};

/// Refuses a setting that another would leave without effect.
void check_all_used(const Node& node, const FractureOptions& options) {
  for (const std::string_view key : {"pieces", "pattern"})
    if (node.find(key) && node.find("sites"))
      node.fail("give " + node.spelling(key) + " or " + node.spelling("sites") + ", not both");
  if (node.find("pieces") && node.find("size"))
    node.fail("give " + node.spelling("pieces") + " or " + node.spelling("size") + ", not both");

  const auto refuse = [&](std::string_view key, const std::string& cause) {
    if (const std::optional<Node> given = node.find(key)) given->fail(cause);
  };
  if (const auto* chosen = std::get_if<Planes>(&options.pattern)) {
    if (chosen->planes.empty()) refuse("pattern", "it needs " + node.spelling("planes"));
    refuse("pieces", "the planes pattern does not use it; the planes decide the number");
  }
  if (std::holds_alternative<Parts>(options.pattern))
    for (const std::string_view key : {"pieces", "roughness", "interior_color", "interior_texture"})
      refuse(key, "the parts pattern does not use it, as it cuts nothing");
}

template <class Target, size_t Count>
Target read_rows(const Node& node, const Row<Target> (&rows)[Count]) {
  Target target;
  std::vector<Key> keys;
  for (const Row<Target>& row : rows)
    keys.push_back({row.setting.key, [&](const Node& value) { row.read(value, target); }});
  node.read(keys);
  return target;
}

template <class Target, size_t Count>
std::vector<Setting> settings_of(const Row<Target> (&rows)[Count]) {
  std::vector<Setting> settings;
  for (const Row<Target>& row : rows) settings.push_back(row.setting);
  return settings;
}

}  // namespace

std::vector<Setting> import_settings() { return settings_of(kImportRows); }
std::vector<Setting> fracture_settings() { return settings_of(kFractureRows); }

Vec3 read_direction(const Node& node) {
  if (node.is_text())
    return node.choice<Vec3>({{"x", {1, 0, 0}}, {"y", {0, 1, 0}}, {"z", {0, 0, 1}}});
  const Vec3d vector = node.vector(kFactor);
  if (length(vector) == 0) node.fail("a direction cannot be zero");
  return Vec3(normalized(vector));
}

ImportOptions read_import(const Node& node) { return read_rows(node, kImportRows); }

FractureRecipe read_fracture(const Node& node) {
  FractureRecipe recipe = read_rows(node, kFractureRows);
  check_all_used(node, recipe.options);
  return recipe;
}

}  // namespace rubble::baking
