#include "repair/holes.hpp"

#include <map>

#include "collection/flat/flat_fill.hpp"

namespace rubble::cutting {
namespace {

/// A loop is flat if it keeps within this share of its size of a plane.
constexpr double kFlatness = 2e-3;
/// The search for the least area takes cubic time, so longer loops are divided first.
constexpr size_t kLongestSearch = 96;

/// Open corners, in the order in which a cap runs: against their edges.
using Loop = std::vector<uint32_t>;

/// No loop visits a vertex twice.
std::vector<Loop> find_loops(const Surface& surface, std::span<const uint32_t> triangles) {
  std::multimap<uint32_t, uint32_t> arriving;  // From a vertex to the open edges that end at it.
  for (const uint32_t t : triangles)
    for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner)
      if (surface.twin[corner] == kNone)
        arriving.emplace(surface.vertex[next_corner(corner)], corner);

  std::vector<Loop> loops;
  while (!arriving.empty()) {
    Loop path;
    uint32_t at = arriving.begin()->first;
    std::map<uint32_t, size_t> reached{{at, 0}};  // How long the path was at each vertex.
    do {
      const auto edge = arriving.lower_bound(at);
      path.push_back(edge->second);
      arriving.erase(edge);
      at = surface.vertex[path.back()];
      const auto [earlier, is_new] = reached.emplace(at, path.size());
      if (is_new) continue;
      loops.emplace_back(path.begin() + ptrdiff_t(earlier->second), path.end());
      path.resize(earlier->second);
      for (const uint32_t corner : loops.back())
        if (surface.vertex[corner] != at) reached.erase(surface.vertex[corner]);
    } while (!path.empty());
  }
  return loops;
}

class Capper {
 public:
  Capper(const Surface& surface, double tolerance) : surface_(surface), tolerance_(tolerance) {}

  Caps run(std::span<const uint32_t> triangles) && {
    const std::vector<Loop> loops = find_loops(surface_, triangles);
    std::vector<Flat> flats;
    for (const Loop& loop : loops) {
      const Flat flat = plane_of(loop);
      if (flat.area != Vec3d{} && lies_in(loop, flat))
        flats.push_back(flat);
      else
        fill_bent(loop);
    }
    std::stable_sort(flats.begin(), flats.end(), [](const Flat& a, const Flat& b) {
      return length_squared(a.area) > length_squared(b.area);
    });
    for (size_t i = 0; i < flats.size(); ++i)
      if (flats[i].loop) fill_with_islands(std::span(flats).subspan(i));
    caps_.holes = uint32_t(loops.size());
    return std::move(caps_);
  }

 private:
  struct Flat {
    const Loop* loop;  ///< Null once it is capped.
    Vec3d area, center;
    Extent extent;
    double margin;
  };

  Vec3d at(uint32_t corner) const { return surface_.position_at(corner); }

  Flat plane_of(const Loop& loop) const {
    Flat flat{&loop};
    for (size_t i = 0; i < loop.size(); ++i) {
      flat.area += cross(at(loop[i]) - at(loop[0]), at(loop[(i + 1) % loop.size()]) - at(loop[0]));
      flat.center += at(loop[i]) / double(loop.size());
      flat.extent.add(at(loop[i]));
    }
    flat.margin = kFlatness * length(flat.extent.size());
    return flat;
  }

  bool lies_in(const Loop& loop, const Flat& flat) const {
    const Vec3d normal = normalized(flat.area);
    return std::all_of(loop.begin(), loop.end(), [&](uint32_t corner) {
      return std::abs(dot(at(corner) - flat.center, normal)) <= flat.margin;
    });
  }

  bool surrounds(const Flat& outer, Vec3d point) const {
    const Loop& loop = *outer.loop;
    int winding = 0;
    for (size_t i = 2; i < loop.size(); ++i)
      winding +=
          hit_along(largest_axis(abs(outer.area)), point, at(loop[0]), at(loop[i - 1]), at(loop[i]))
              .sign;
    return winding != 0;
  }

  /// Caps the first loop, leaving out those of the others that run the other way within it.
  void fill_with_islands(std::span<Flat> flats) {
    const Flat outer = flats[0];
    const Extent box = outer.extent.grown(outer.margin);
    std::vector<uint32_t> corners;
    std::vector<Vec3d> points;
    Lists loops;
    for (Flat& flat : flats) {
      const bool belongs = flat.loop == outer.loop ||
                           (flat.loop && box.contains(flat.extent.low) &&
                            box.contains(flat.extent.high) && dot(flat.area, outer.area) < 0 &&
                            lies_in(*flat.loop, outer) && surrounds(outer, at(flat.loop->front())));
      if (!belongs) continue;
      for (const uint32_t corner : *std::exchange(flat.loop, nullptr)) {
        loops.items.push_back(uint32_t(corners.size()));
        corners.push_back(corner);
        points.push_back(at(corner));
      }
      loops.end_list();
    }
    for (const auto [a, b, c] : fill_flat(points, loops, outer.area, tolerance_))
      caps_.triangles.push_back({corners[a], corners[b], corners[c]});
  }

  /// Divides a long loop where it is narrowest for the length that is cut off.
  void fill_bent(const Loop& loop) {
    const size_t count = loop.size();
    if (count <= kLongestSearch) return fill_least_area(loop);
    const size_t stride = count / 128 + 1, least = count / 8;
    ptrdiff_t from = 0, to = 0;
    double best = Extent::kFar;
    for (size_t i = 0; i < count; i += stride) {
      for (size_t j = i + least; j < count && j - i <= count - least; j += stride) {
        const double cost =
            length(at(loop[i]) - at(loop[j])) / double(std::min(j - i, count - j + i));
        if (cost < best) std::tie(best, from, to) = std::tuple(cost, i, j);
      }
    }
    fill_bent({loop.begin() + from, loop.begin() + to + 1});
    Loop rest(loop.begin() + to, loop.end());
    rest.insert(rest.end(), loop.begin(), loop.begin() + from + 1);
    fill_bent(rest);
  }

  /// By dynamic programming (Barequet and Sharir, 1995). A little cost on long sides keeps needles
  /// out where areas tie.
  void fill_least_area(const Loop& loop) {
    struct Span {
      double cost = 0;
      size_t apex = 0;
    };
    const size_t count = loop.size();
    std::vector<Span> spans(count * count);
    for (size_t reach = 2; reach < count; ++reach) {
      for (size_t i = 0, j = reach; j < count; ++i, ++j) {
        const Vec3d side = at(loop[j]) - at(loop[i]);
        Span& best = spans[i * count + j] = {Extent::kFar, i + 1};
        for (size_t k = i + 1; k < j; ++k) {
          const double cost = spans[i * count + k].cost + spans[k * count + j].cost +
                              length(cross(side, at(loop[k]) - at(loop[i]))) +
                              1e-3 * length_squared(side);
          if (cost < best.cost) best = {cost, k};
        }
      }
    }
    for (std::vector<std::pair<size_t, size_t>> left{{0, count - 1}}; !left.empty();) {
      const auto [i, j] = left.back();
      left.pop_back();
      if (j - i < 2) continue;
      const size_t k = spans[i * count + j].apex;
      caps_.triangles.push_back({loop[i], loop[k], loop[j]});
      left.insert(left.end(), {{i, k}, {k, j}});
    }
  }

  const Surface& surface_;
  double tolerance_;
  Caps caps_;
};

}  // namespace

Caps find_caps(const Surface& surface, std::span<const uint32_t> triangles, double tolerance) {
  return Capper(surface, tolerance).run(triangles);
}

}  // namespace rubble::cutting
