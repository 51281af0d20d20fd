#include "judge.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "collection/polyhedron.hpp"

namespace rubble::test {
namespace {

using Place = std::tuple<float, float, float>;

/// For each of a piece's vertices, a number shared by those at the same position.
std::vector<uint32_t> weld(std::span<const Vec3> positions) {
  std::vector<std::pair<Place, uint32_t>> sorted;
  sorted.reserve(positions.size());
  for (const Vec3 p : positions) sorted.emplace_back(Place{p.x, p.y, p.z}, sorted.size());
  std::sort(sorted.begin(), sorted.end());
  std::vector<uint32_t> numbers(positions.size());
  for (uint32_t i = 0, number = 0; i < sorted.size(); ++i) {
    number += i > 0 && sorted[i].first != sorted[i - 1].first;
    numbers[sorted[i].second] = number;
  }
  return numbers;
}

using Edges = std::vector<std::pair<uint64_t, uint32_t>>;  // Both ends, and the triangle.

void judge_edges(Edges forward, Edges backward, const std::vector<Vec3d>& areas, PieceMeasure& m) {
  std::sort(forward.begin(), forward.end());
  std::sort(backward.begin(), backward.end());
  m.closed = std::equal(forward.begin(), forward.end(), backward.begin(),
                        [](auto a, auto b) { return a.first == b.first; });
  for (size_t i = 0; i < forward.size() && m.closed; ++i) {
    if (i > 0 && forward[i - 1].first == forward[i].first) continue;
    if (i + 1 < forward.size() && forward[i + 1].first == forward[i].first) continue;
    const Vec3d a = areas[forward[i].second], b = areas[backward[i].second];
    if (dot(a, b) < -0.999999 * length(a) * length(b))
      m.folded_area += std::min(length(a), length(b)) / 2;
  }
}

std::string fault_of_hull(const CollectionData& data, const Piece& piece) {
  Bounds own, hull;
  for (const Vec3 p : piece.vertices.of(data.mesh.positions)) own.add(p);
  for (const Hull& part : piece.hulls.of(data.hulls)) {
    const auto points = part.points.of(data.hull_points);
    if (points.size() > 32 || !convex_hull(points, 32))
      return "has a hull that is flat or too fine";
    for (const Vec3 p : points) hull.add(p);
  }
  return own.grown(1e-3f * length(own.size())).contains(hull) ? "" : "has a hull that sticks out";
}

}  // namespace

PieceMeasure measure_piece(const Collection& collection, uint32_t index) {
  const CollectionData& data = collection.data();
  const Piece& piece = data.pieces[index];
  const std::vector<uint32_t> numbers = weld(piece.vertices.of(data.mesh.positions));
  PieceMeasure m;
  Edges forward, backward;
  std::vector<Vec3d> areas;
  for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
    const Triangle& corners = data.mesh.triangles[t];
    for (int k = 0; k < 3; ++k) {
      const uint64_t from = numbers[corners[k] - piece.vertices.first];
      const uint64_t to = numbers[corners[(k + 1) % 3] - piece.vertices.first];
      forward.emplace_back(from << 32 | to, areas.size());
      backward.emplace_back(to << 32 | from, areas.size());
    }
    const auto at = [&](int k) { return Vec3d(data.mesh.positions[corners[k]]); };
    areas.push_back(cross(at(1) - at(0), at(2) - at(0)) / 2);
    const double volume = dot(at(0), areas.back()) / 3;
    m.volume += volume;
    m.center += (at(0) + at(1) + at(2)) * (volume / 4);
    m.area += length(areas.back());
    if (data.triangle_is_interior[t]) m.interior_area += length(areas.back());
  }
  m.center = m.center / m.volume;
  judge_edges(std::move(forward), std::move(backward), areas, m);
  return m;
}

std::string faults_of(const Collection& collection, double volume, double most_folded) {
  PieceMeasure total;
  for (uint32_t i = 0; i < collection.pieces().size(); ++i) {
    const Piece& piece = collection.pieces()[i];
    const PieceMeasure m = measure_piece(collection, i);
    const double rounding = 1e-6 * m.area * std::sqrt(trace(piece.gyration));
    const std::string fault = !m.closed       ? "is open"
                              : m.volume <= 0 ? "is inside out"
                              : std::abs(m.volume - piece.volume) > rounding
                                  ? "has a wrong volume"
                                  : fault_of_hull(collection.data(), piece);
    if (!fault.empty()) return "piece " + std::to_string(i) + " " + fault;
    total.volume += m.volume;
    total.area += m.area;
    total.interior_area += m.interior_area;
    total.folded_area += m.folded_area;
  }
  const auto ratio = [](double a, double b) { return " is " + std::to_string(a / b) + " times "; };
  if (total.folded_area > most_folded * total.area)
    return "the folded area" + ratio(total.folded_area, total.area) + "the whole";
  if (std::abs(total.volume / volume - 1) > 1e-5)
    return "the volume" + ratio(total.volume, volume) + "the mesh's";

  double bonded = 0;
  std::set<std::array<uint32_t, 2>> pairs;
  for (const Bond& bond : collection.bonds()) {
    if (!pairs.insert(bond.pieces).second) return "two bonds join the same pieces";
    bonded += 2.0 * bond.area;
  }
  if (std::abs(bonded - total.interior_area) > 1e-4 * total.area)
    return "the bonded area" + ratio(bonded, total.interior_area) + "the cut area";
  return "";
}

}  // namespace rubble::test
