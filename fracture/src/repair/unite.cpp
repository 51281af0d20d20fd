#include "repair/unite.hpp"

#include "collection/flat/flat_fill.hpp"
#include "repair/arrangement.hpp"
#include "solid/fence.hpp"
#include "solid/outward.hpp"

namespace rubble::cutting {
namespace {

/// How far a point may slide to get back into the plane of a triangle, in growths.
constexpr double kGreatestSlide = 6;

/// Gives each fan its own vertex, and splits edges until no two join the same vertices: shaking
/// could not part them.
bool make_simple(Workpiece& work) {
  constexpr int kMostRounds = 12;
  for (int round = 0; round < kMostRounds; ++round) {
    split_fans(work);
    const Lists edges = edges_of(work);
    std::vector<uint8_t> split(work.triangle_count());
    bool any = false;
    for (uint32_t i = 0; i < edges.size(); ++i) {
      if (edges[i].size() == 2) continue;
      const uint32_t corner = edges[i][0], twin = work.twin[corner];
      any = true;
      if (split[corner / 3] || split[twin / 3]) continue;
      const std::array middle{
          work.add_vertex((work.position_at(corner) + work.position_at(twin)) * 0.5)};
      for (const uint32_t side : {corner, twin}) {
        work.split_edge(side, middle);
        split[side / 3] = 1;
      }
    }
    if (!any) return true;
    link_edges(work);
  }
  return false;
}

/// Fences the saddles, which cannot grow. Returns the way out at each vertex.
std::vector<Vec3d> make_growable(Workpiece& work, double growth) {
  std::vector<Vec3d> outward = outward_at_vertices(work, growth);
  std::vector<uint8_t> saddles(outward.size());
  for (size_t v = 0; v < outward.size(); ++v) saddles[v] = outward[v] == Vec3d{};
  if (std::count(saddles.begin(), saddles.end(), 1) == 0) return outward;
  fence(work, saddles, kGreatestSlide * growth);
  link_edges(work);
  return outward_at_vertices(work, growth);
}

/// Adds the arrangement's points, where they lie on the surface as it was before shaking.
void add_points(Workpiece& work, const Shaken& shaken, const Arrangement& arrangement,
                double growth) {
  const auto height = [&](uint32_t triangle, Vec3d point) {
    return dot(normalized(work.area_vector(triangle)), point - work.position_at(3 * triangle));
  };
  for (const Crossings::Piercing& piercing : arrangement.crossings.piercings) {
    const Vec3d from = work.position_at(piercing.edge),
                to = work.position_at(next_corner(piercing.edge));
    const double start = height(piercing.triangle, from), end = height(piercing.triangle, to);
    const double exact =
        start == end ? piercing.along : std::clamp(start / (start - end), 0.0, 1.0);
    const bool near =
        std::abs(exact - piercing.along) * length(to - from) < kGreatestSlide * growth;
    work.add_vertex(from + (to - from) * (near ? exact : piercing.along));
  }
  for (const Triangle& meeting : arrangement.meetings) {
    const Vec3d weights = barycentric(shaken.surface.corners_of(meeting[0]),
                                      arrangement.points[work.positions.size()]);
    const auto [a, b, c] = work.corners_of(meeting[0]);
    Vec3d point = a + (b - a) * weights.y + (c - a) * weights.z;
    for (int round = 0; round < 4; ++round)
      for (const uint32_t t : meeting)
        if (const double off = height(t, point); std::abs(off) < kGreatestSlide * growth)
          point -= normalized(work.area_vector(t)) * off;
    work.add_vertex(point);
  }
}

/// Chains sides into loops, turning as far left as it can where several leave a point.
std::optional<Lists> chain(std::vector<Side> sides, std::span<const Vec3d> points, Vec3d normal) {
  std::sort(sides.begin(), sides.end(),
            [](auto& a, auto& b) { return std::pair(a.from, a.to) < std::pair(b.from, b.to); });
  std::vector<uint8_t> used(sides.size());
  Lists loops;
  for (size_t first = 0; first < sides.size(); ++first) {
    if (used[first]) continue;
    size_t at = first;
    do {
      const Side side = sides[at];
      loops.items.push_back(side.from);
      const auto turn = [&](size_t i) {
        const Vec3d back = points[side.from] - points[side.to];
        const Vec3d ahead = points[sides[i].to] - points[side.to];
        return quarter_turns(dot(back, ahead), dot(cross(back, ahead), normal));
      };
      at = sides.size();
      for (size_t i = std::partition_point(sides.begin(), sides.end(),
                                           [&](auto& other) { return other.from < side.to; }) -
                      sides.begin();
           i < sides.size() && sides[i].from == side.to; ++i)
        if (!used[i] && (at == sides.size() || turn(i) > turn(at))) at = i;
      if (at == sides.size()) return std::nullopt;
      used[at] = 1;
    } while (at != first);
    loops.end_list();
  }
  return loops;
}

/// Adds the parts of a crossed triangle that have this winding in front.
bool add_parts(Workpiece& work, uint32_t triangle, int winding, const Shaken& shaken,
               const Arrangement& arrangement, double growth) {
  std::vector<Side> sides = arrangement.sides_of(triangle);
  std::erase_if(sides, [&](const Side& side) { return side.winding != winding; });
  if (sides.empty()) return true;
  const Vec3d normal = normalized(shaken.surface.area_vector(triangle));
  const std::optional<Lists> loops = chain(std::move(sides), arrangement.points, normal);
  if (!loops) return false;
  for (Triangle part : fill_flat(arrangement.points, *loops, normal, 8 * growth / shaken.step)) {
    for (uint32_t& corner : part) corner = loops->items[corner];
    const Workpiece::Face face = work.face_within(triangle, part);
    work.add(winding == 0 ? face : work.reversed(face));
  }
  return true;
}

}  // namespace

std::optional<Overlap> unite(Workpiece& work, double growth, uint64_t seed, const Job& job) {
  if (!make_simple(work)) return std::nullopt;
  const std::vector<Vec3d> outward = make_growable(work, growth);
  const Components components(work);
  const Shaken shaken(work, components, outward, growth, seed);
  const std::optional<Arrangement> arrangement = Arrangement::of(shaken, components, job);
  if (!arrangement) return std::nullopt;
  add_points(work, shaken, *arrangement, growth);

  double area = 0, outer_area = 0;
  std::vector<uint8_t> replaced(work.triangle_count());
  for (uint32_t t = 0; t < replaced.size(); ++t) {
    area += length(work.area_vector(t));
    if (arrangement->is_crossed(t)) {
      replaced[t] = 1;
      const uint32_t first = work.triangle_count();
      if (!add_parts(work, t, 0, shaken, *arrangement, growth)) return std::nullopt;
      for (uint32_t part = first; part < work.triangle_count(); ++part)
        outer_area += dot(work.area_vector(part), normalized(work.area_vector(t)));
      if (!add_parts(work, t, -1, shaken, *arrangement, growth)) return std::nullopt;
    } else if (const int winding = arrangement->winding_at(t); winding == 0) {
      outer_area += length(work.area_vector(t));
    } else if (winding == -1) {
      work.turn_over(t);
    } else {
      replaced[t] = 1;
    }
  }
  work.remove(replaced);

  // Where edges touch, growing buries a strip along the crossing and no more.
  double strips = 1e-9 * area;
  for (const Crossings::Segment& segment : arrangement->crossings.segments)
    strips +=
        8 * growth * length(work.positions[segment.ends[1]] - work.positions[segment.ends[0]]);
  return Overlap{uint32_t(shaken.surface.positions.size()),
                 uint32_t(arrangement->crossings.segments.size()), area - outer_area > strips};
}

}  // namespace rubble::cutting
