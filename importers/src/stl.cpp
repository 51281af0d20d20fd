// STL, binary or text. Its normals are ignored: the order of a facet's corners says the same.
#include <cstring>

#include "polygon.hpp"
#include "readers.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

constexpr size_t kCountOffset = 80, kHeaderSize = 84, kFacetSize = 50, kNormalSize = 12;

/// The facets that the header of a binary file promises.
size_t promised_facets(std::string_view file) {
  uint32_t count = 0;
  if (file.size() >= kHeaderSize) std::memcpy(&count, file.data() + kCountOffset, sizeof count);
  return count;
}

void read_binary(std::string_view file, Draft& draft) {
  if (file.size() < kHeaderSize) throw BadFile("it is too short for an STL file");
  const size_t count = promised_facets(file), room = (file.size() - kHeaderSize) / kFacetSize;
  const std::string_view spare = file.substr(kHeaderSize + std::min(count, room) * kFacetSize);
  const bool only_padding = spare.find_first_not_of({"\0 \r\n\x1a", 5}) == spare.npos;
  if (count > room || (count < room && !only_padding)) {
    throw BadFile("its header promises " + std::to_string(count) + " triangles, but it holds " +
                  std::to_string(room) + (count > room ? ": it is cut short, or not STL" : ""));
  }
  Mesh& mesh = draft.mesh;
  mesh.positions.resize(3 * count);
  mesh.triangles.resize(count);
  for (uint32_t t = 0; t < count; ++t) {
    std::memcpy(&mesh.positions[3 * t], &file[kHeaderSize + t * kFacetSize + kNormalSize],
                3 * sizeof(Vec3));
    mesh.triangles[t] = {3 * t, 3 * t + 1, 3 * t + 2};
  }
}

void read_text(std::string_view text, Draft& draft) {
  Mesh& mesh = draft.mesh;
  Lines lines(text);
  std::vector<uint32_t> corners;
  bool in_solid = false, in_facet = false;
  while (lines.next()) {
    while (lines.more()) {
      const std::string word = lower_case(std::string(lines.word()));
      if (word == "vertex" && in_facet) {
        corners.push_back(uint32_t(mesh.positions.size()));
        mesh.positions.push_back(lines.position());
      } else if (word == "facet" && in_solid && !in_facet) {
        in_facet = true;
      } else if (word == "normal" && in_facet) {
        for (int i = 0; i < 3; ++i) lines.word();
      } else if (word == "endfacet" && in_facet) {
        if (corners.size() < 3) lines.fail("a facet has fewer than three vertices");
        add_polygon(mesh, corners);
        mesh.triangle_parts.resize(mesh.triangles.size(), uint32_t(mesh.parts.size() - 1));
        corners.clear();
        in_facet = false;
      } else if (word == "solid" && !in_facet) {
        draft.add_part(std::string(lines.rest()));
        in_solid = true;
      } else if ((word == "endsolid" || word == "end") && !in_facet) {
        lines.rest();
        in_solid = false;
      } else if (word == "color") {
        lines.rest();
      } else if (word != "outer" && word != "loop" && word != "endloop") {
        lines.fail(quote(word) + " does not belong here");
      }
    }
  }
  if (in_solid) lines.fail("the file is cut short: \"endsolid\" is missing");
}

}  // namespace

void read_stl(std::string_view file, Draft& draft) {
  std::string storage;
  const std::string_view text = as_utf8(file, storage);
  // Binary files often start with "solid" too, but their count has a byte that text does not.
  const bool has_count = storage.empty() && file.size() >= kHeaderSize &&
                         promised_facets(file) < (size_t('\t') << 24) &&
                         file.substr(0, kHeaderSize).find("endsolid") == file.npos;
  Lines start(text);
  const bool says_solid = start.next() && lower_case(std::string(start.word())) == "solid";
  if (says_solid && !has_count) return read_text(text, draft);
  read_binary(file, draft);
}

}  // namespace rubble::importing
