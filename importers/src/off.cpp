// OFF, in text, with the optional normals, colours and UVs of Geomview's description.
#include <algorithm>

#include "faces.hpp"
#include "readers.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

struct Header {
  bool uvs = false, colors = false, normals = false;
  int64_t vertices = 0, faces = 0;
};

Header read_header(Lines& lines) {
  Header header;
  lines.next();
  std::string_view word = lines.word();
  if (!to_integer(word)) {
    const auto take = [&](std::string_view prefix) {
      const bool found = word.starts_with(prefix);
      if (found) word.remove_prefix(prefix.size());
      return found;
    };
    header = {.uvs = take("ST"), .colors = take("C"), .normals = take("N")};
    header.colors = header.colors || take("C");
    if (!take("OFF") && !take("off")) lines.fail("expected \"OFF\", but found " + quote(word));
    // Some files have no space between the keyword and the first count.
    if (word.empty() && !lines.more()) lines.next();
    if (word.empty()) word = lines.word();
  }
  if (word == "BINARY") lines.fail("binary OFF is not read; save it as text");
  header.vertices = to_integer(word).value_or(-1);
  if (header.vertices >= 0) header.faces = lines.integer();
  if (header.vertices < 0 || header.faces < 0) lines.fail("expected counts of vertices and faces");
  return header;
}

std::vector<double> numbers_left(Lines& lines) {
  std::vector<double> numbers;
  while (lines.more()) numbers.push_back(lines.number());
  return numbers;
}

/// Three or four numbers. One alone picks from a table that the file does not hold.
std::optional<RawColor> to_color(const std::vector<double>& n) {
  if (n.size() != 3 && n.size() != 4) return {};
  return RawColor{float(n[0]), float(n[1]), float(n[2]), n.size() == 4 ? float(n[3]) : kOpaque};
}

void read_vertex(Lines& lines, const Header& header, Mesh& mesh, std::vector<RawColor>& colors) {
  mesh.positions.push_back(lines.position());
  if (header.normals) {
    mesh.normals.push_back({float(lines.number()), float(lines.number()), float(lines.number())});
  }
  std::vector<double> numbers = numbers_left(lines);
  if (header.uvs) {
    if (numbers.size() < 2) lines.fail("the vertex has no UV");
    mesh.uv_sets[0].push_back({float(numbers.end()[-2]), float(1 - numbers.back())});
    numbers.resize(numbers.size() - 2);
  }
  if (header.colors) colors.push_back(to_color(numbers).value_or(kNoColor));
}

}  // namespace

void read_off(std::string_view file, Draft& draft) {
  std::string storage;
  Lines lines(as_utf8(file, storage));
  const Header header = read_header(lines);
  const auto next_of = [&](int64_t done, int64_t count, const char* what) {
    if (lines.next()) return;
    lines.fail("the file is cut short after " + std::to_string(done) + " of " +
               std::to_string(count) + what);
  };

  Mesh& mesh = draft.mesh;
  mesh.uv_sets.resize(header.uvs);
  std::vector<RawColor> vertex_colors, face_colors;
  for (int64_t v = 0; v < header.vertices; ++v) {
    next_of(v, header.vertices, " vertices");
    read_vertex(lines, header, mesh, vertex_colors);
  }
  Faces faces;
  for (int64_t f = 0; f < header.faces || lines.next(); ++f) {
    if (f < header.faces) next_of(f, header.faces, " faces");
    const int64_t size = lines.integer();
    if (f >= header.faces && size < 3)
      lines.fail("there is more than the counts at the top promise");
    if (size < 0) lines.fail("a face has a negative number of corners");
    for (int64_t i = 0; i < size; ++i) {
      const int64_t v = lines.integer();
      if (v < 0 || v >= header.vertices) lines.fail(no_such_vertex(v, header.vertices));
      faces.corners.push_back(uint32_t(v));
    }
    faces.sizes.push_back(uint32_t(size));
    if (const auto color = to_color(numbers_left(lines))) {
      face_colors.resize(f, kNoColor);
      face_colors.push_back(*color);
    }
  }
  if (int64_t(faces.sizes.size()) > header.faces) {
    draft.warn("the count at the top promises " + std::to_string(header.faces) +
               " faces, but there are " + std::to_string(faces.sizes.size()) + "; all were read");
  }

  if (!face_colors.empty()) face_colors.resize(faces.sizes.size(), kNoColor);
  mesh.colors = to_colors(vertex_colors);
  faces.colors = to_colors(face_colors);
  add_faces(faces, draft);
}

}  // namespace rubble::importing
