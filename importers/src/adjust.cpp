#include "adjust.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "text.hpp"

namespace rubble::importing {
namespace {

constexpr size_t kNamesListed = 12;

/// Where the UTF-8 character after the one at `i` starts.
size_t after_character(std::string_view text, size_t i) {
  for (++i; i < text.size() && (text[i] & 0xc0) == 0x80;) ++i;
  return i;
}

bool matches(std::string_view pattern, std::string_view name) {
  size_t p = 0, n = 0, after_star = 0, star_end = 0;  // Only the last star ever needs to grow.
  while (n < name.size()) {
    const char wanted = p < pattern.size() ? pattern[p] : '\0';
    if (wanted == '*') {
      after_star = ++p;
      star_end = n;
    } else if (p < pattern.size() && (wanted == '?' || wanted == name[n])) {
      n = wanted == '?' ? after_character(name, n) : n + 1;
      ++p;
    } else if (after_star > 0) {
      p = after_star;
      n = star_end = after_character(name, star_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == pattern.npos;
}

/// Offers the names that hold the pattern in any letter case, else all of them.
std::string no_such_part(const std::string& pattern, const std::vector<std::string>& parts) {
  const std::string loose = "*" + lower_case(pattern) + "*";
  std::set<std::string> names;
  for (const std::string& name : parts) {
    if (matches(loose, lower_case(name))) names.insert(name);
  }
  std::string text = "no part is named " + quote(pattern);
  text += names.empty() ? "; the parts are " : "; similar names are ";
  if (names.empty()) names.insert(parts.begin(), parts.end());
  size_t listed = 0;
  for (const std::string& name : names) {
    if (listed == kNamesListed) {
      return text + " and " + std::to_string(names.size() - listed) + " more";
    }
    text.append(listed++ ? ", " : "").append(quote(name));
  }
  return text;
}

void mark(const std::vector<std::string>& patterns, const std::vector<std::string>& parts,
          bool wanted, std::vector<bool>& marks) {
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (size_t part = 0; part < parts.size(); ++part) {
      if (!matches(pattern, parts[part])) continue;
      marks[part] = wanted;
      found = true;
    }
    if (!found) throw BadFile(no_such_part(pattern, parts));
  }
}

/// Removes the rows that no index names. `for_each_index` visits the indices, of which those out of
/// range stand for none.
template <class Row, class ForEach>
void drop_unused(std::vector<Row>& rows, ForEach for_each_index) {
  std::vector<uint32_t> places(rows.size());
  for_each_index([&](auto index) {
    if (size_t(index) < places.size()) places[index] = 1;
  });
  std::vector<Row> kept;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!places[i]) continue;
    places[i] = uint32_t(kept.size());
    kept.push_back(std::move(rows[i]));
  }
  for_each_index([&](auto& index) {
    if (size_t(index) < places.size()) index = std::decay_t<decltype(index)>(places[index]);
  });
  rows = std::move(kept);
}

}  // namespace

void choose_parts(Draft& draft, const ImportOptions& options) {
  if (options.only.empty() && options.skip.empty()) return;
  Mesh& mesh = draft.mesh;
  std::vector<bool> chosen(mesh.parts.size(), options.only.empty());
  mark(options.only, mesh.parts, true, chosen);
  mark(options.skip, mesh.parts, false, chosen);

  const auto filter = [&](auto& rows) {
    size_t kept = 0;
    for (size_t t = 0; t < rows.size(); ++t) {
      if (chosen[mesh.triangle_parts[t]]) rows[kept++] = rows[t];
    }
    rows.resize(kept);
  };
  filter(mesh.triangles);
  filter(mesh.triangle_materials);
  filter(mesh.triangle_parts);
  if (mesh.triangles.empty()) throw BadFile("the choice of parts leaves no faces");

  drop_unused(mesh.parts, [&](auto visit) { std::ranges::for_each(mesh.triangle_parts, visit); });
  drop_unused(draft.materials,
              [&](auto visit) { std::ranges::for_each(mesh.triangle_materials, visit); });
  drop_unused(mesh.textures, [&](auto visit) {
    for (DraftMaterial& material : draft.materials) {
      for (const auto map : kMaps) visit((material.*map).texture);
    }
  });
}

void scale_and_turn(Mesh& mesh, const ImportOptions& options) {
  if (!(options.scale > 0) || !std::isfinite(options.scale)) {
    throw BadFile("the scale must be finite and more than zero");
  }
  const auto turned = [&](Vec3 v) {
    if (options.up == UpAxis::X) return Vec3{-v.y, v.x, v.z};
    return options.up == UpAxis::Z ? Vec3{v.x, v.z, -v.y} : v;
  };
  for (Vec3& position : mesh.positions) position = Vec3(Vec3d(turned(position)) * options.scale);
  for (Vec3& normal : mesh.normals) normal = turned(normal);
}

}  // namespace rubble::importing
