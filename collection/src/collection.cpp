#include <algorithm>
#include <cmath>
#include <rubble/collection.hpp>
#include <set>
#include <string_view>
#include <utility>

#include "checker.hpp"
#include "collection/collection_file.hpp"

namespace rubble {
namespace {

using checks::Checker;

bool is_positive(float value) { return std::isfinite(value) && value > 0; }

bool is_unit(Vec3 v) { return std::abs(length_squared(v) - 1) <= 1e-3f; }

/// Within rounding. False if anything in it is not finite.
bool is_symmetric(const Mat3& m) {
  const float slack = 1e-4f * std::abs(trace(m));
  return std::isfinite(slack) && std::abs(m.x.y - m.y.x) <= slack &&
         std::abs(m.x.z - m.z.x) <= slack && std::abs(m.y.z - m.z.y) <= slack;
}

bool is_positive_definite(const Mat3d& m) {
  return m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.y.x && determinant(m) > 0;
}

/// Checks that each owner has at least `least` rows, that these follow on from the last owner's,
/// and that none is left over.
template <class Owner>
void check_ranges(const std::vector<Owner>& owners, const char* owner, Range Owner::*member,
                  const std::string& rows, size_t row_count, uint32_t least, Checker& check) {
  const std::string too_few =
      least == 1 ? "has no " + rows : "has fewer than " + std::to_string(least) + " " + rows;
  const std::string missing = "has " + rows + " that do not exist";
  const std::string misplaced = "has " + rows + " that do not follow on from the last one's";
  uint64_t end = 0;
  for (size_t i = 0; i < owners.size() && check.ok(); ++i) {
    const Range range = owners[i].*member;
    check.require(range.count >= least, owner, i, too_few);
    check.require(uint64_t(range.first) + range.count <= row_count, owner, i, missing);
    check.require(range.first == end, owner, i, misplaced);
    end += range.count;
  }
  if (end < row_count)
    check.fail(std::to_string(row_count - end) + " " + rows + " belong to no " + owner);
}

void check_layout(const CollectionData& data, Checker& check) {
  const Mesh& mesh = data.mesh;
  if (data.pieces.empty()) check.fail("a collection needs at least one piece");
  check.require_count(data.triangle_is_interior.size(), "interior flags", mesh.triangles.size(),
                      "triangles");
  check_ranges(data.pieces, "piece", &Piece::vertices, "vertices", mesh.positions.size(), 0, check);
  check_ranges(data.pieces, "piece", &Piece::triangles, "triangles", mesh.triangles.size(), 0,
               check);
  check_ranges(data.pieces, "piece", &Piece::hulls, "hulls", data.hulls.size(), 1, check);
  check_ranges(data.hulls, "hull", &Hull::points, "points", data.hull_points.size(), 4, check);
}

void check_pieces(const CollectionData& data, Checker& check) {
  for (size_t i = 0; i < data.pieces.size() && check.ok(); ++i) {
    const Piece& piece = data.pieces[i];
    check.require(is_finite(piece.center), "piece", i, "has a centre that is not finite");
    check.require(is_positive(piece.volume), "piece", i, "needs a finite, positive volume");
    check.require(is_symmetric(piece.gyration) && is_positive_definite(Mat3d(piece.gyration)),
                  "piece", i, "needs a symmetric, positive-definite gyration");
    bool own = true;
    for (const Triangle& triangle : piece.triangles.of(data.mesh.triangles))
      for (const uint32_t vertex : triangle)
        own &= vertex - piece.vertices.first < piece.vertices.count;
    check.require(own, "piece", i, "has a triangle that uses another piece's vertex");
  }
  check.require_each(data.mesh.normals, "vertex", "has a normal that is not of unit length",
                     [](Vec3 normal) { return is_unit(normal); });
  check.require_each(data.triangle_is_interior, "triangle", "has an interior flag above 1",
                     [](uint8_t flag) { return flag <= 1; });
  check.require_each(data.hull_points, "hull point", "is not finite",
                     [](Vec3 point) { return is_finite(point); });
}

void check_bonds(const CollectionData& data, Checker& check) {
  for (size_t i = 0; i < data.bonds.size() && check.ok(); ++i) {
    const Bond& bond = data.bonds[i];
    check.require(std::max(bond.pieces[0], bond.pieces[1]) < data.pieces.size(), "bond", i,
                  "joins a piece that does not exist");
    check.require(bond.pieces[0] < bond.pieces[1], "bond", i,
                  "must join two different pieces, the lower id first");
    check.require(is_positive(bond.area), "bond", i, "needs a finite, positive area");
    check.require(is_finite(bond.center), "bond", i, "has a centre that is not finite");
    check.require(is_unit(bond.normal), "bond", i, "has a normal that is not of unit length");
    check.require(is_symmetric(bond.spread) && trace(bond.spread) >= 0, "bond", i,
                  "needs a finite, symmetric spread that is not negative");
  }
}

void check_levels(const CollectionData& data, Checker& check) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  const size_t pieces = data.pieces.size();
  for (size_t i = 0; i < data.piece_chunks.size() && check.ok(); ++i) {
    const std::vector<uint32_t>& chunks = data.piece_chunks[i];
    const std::string level = "level " + std::to_string(i + 1);
    check.require_count(chunks.size(), "chunk indices in " + level, pieces, "pieces");
    if (!check.ok()) return;
    std::vector<bool> used(pieces);
    for (const uint32_t chunk : chunks)
      if (chunk < pieces) used[chunk] = true;
    const auto count = size_t(std::find(used.begin(), used.end(), false) - used.begin());
    if (*std::max_element(chunks.begin(), chunks.end()) >= count)
      return check.fail(level + " has no piece in chunk " + std::to_string(count));
    if (i == 0) continue;
    std::vector<uint32_t> parents(pieces, kUnseen);
    for (size_t piece = 0; piece < pieces; ++piece) {
      const uint32_t child = data.piece_chunks[i - 1][piece];
      if (parents[child] == kUnseen) parents[child] = chunks[piece];
      if (parents[child] != chunks[piece])
        return check.fail(level + " divides chunk " + std::to_string(child) + " of the one below");
    }
  }
}

void check_extras(const CollectionData& data, Checker& check) {
  const std::pair<std::string_view, size_t> groups[] = {{"vertex.", data.mesh.positions.size()},
                                                        {"triangle.", data.mesh.triangles.size()},
                                                        {"piece.", data.pieces.size()},
                                                        {"bond.", data.bonds.size()},
                                                        {"hull.", data.hulls.size()}};
  std::set<std::string_view> names;
  for (const Array& array : data.extras) {
    const std::string subject = "the array \"" + array.name + "\" ";
    const size_t count = std::visit([](const auto& values) { return values.size(); }, array.values);
    if (array.name.empty()) check.fail("an array has no name");
    if (files::is_built_in(array.name)) check.fail(subject + "has a name that rubble itself uses");
    if (!names.insert(array.name).second) check.fail(subject + "appears twice");
    if (array.width == 0 || count % array.width != 0)
      return check.fail(subject + "is not made of whole rows");
    for (const auto& [prefix, rows] : groups)
      if (array.name.starts_with(prefix) && count / array.width != rows)
        check.fail(subject + "has " + std::to_string(count / array.width) + " rows, not " +
                   std::to_string(rows));
  }
}

}  // namespace

Result<Collection> Collection::create(CollectionData data) {
  if (const auto valid = validate(data.mesh); !valid) return valid.error();
  Checker check;
  for (const auto stage : {check_layout, check_pieces, check_bonds, check_levels, check_extras}) {
    stage(data, check);
    if (!check.ok()) return check.result().error();
  }
  return Collection(std::make_shared<const CollectionData>(std::move(data)));
}

uint32_t Collection::chunk_count(uint32_t level) const {
  if (level == 0) return uint32_t(pieces().size());
  const std::vector<uint32_t>& chunks = data_->piece_chunks[level - 1];
  return *std::max_element(chunks.begin(), chunks.end()) + 1;
}

double Collection::volume() const {
  double sum = 0;
  for (const Piece& piece : pieces()) sum += piece.volume;
  return sum;
}

Bounds Collection::bounds() const {
  Bounds bounds;
  for (const Piece& piece : pieces()) {
    for (const Vec3 position : piece.vertices.of(data_->mesh.positions))
      bounds.add(piece.center + position);
    if (piece.vertices.count > 0) continue;
    // A piece that is never drawn still collides.
    for (const Hull& hull : piece.hulls.of(data_->hulls))
      for (const Vec3 point : hull.points.of(data_->hull_points)) bounds.add(piece.center + point);
  }
  return bounds;
}

}  // namespace rubble
