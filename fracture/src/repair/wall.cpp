#include "repair/wall.hpp"

#include "solid/outward.hpp"

namespace rubble::cutting {
namespace {

/// A wall's corner reaches at most this many times its thickness.
constexpr double kGreatestMitre = 2;
/// Evening out may tilt a vertex's offset until this much of the thickness is left.
constexpr double kLeastDepth = 0.3;
constexpr int kEveningRounds = 48;

/// The point nearest to all the planes at distance 1 along some normals, by least squares.
Vec3d meeting_of(std::span<const Vec3d> normals) {
  Mat3d spread = Mat3d::identity() * 1e-6;
  Vec3d sum;
  for (const Vec3d normal : normals) {
    spread += Mat3d::outer(normal, normal);
    sum += normal;
  }
  return inverse(spread) * sum;
}

/// A sheet with a vertex for each fan.
class Sheet {
 public:
  Sheet(const Surface& surface, std::span<const uint32_t> triangles, const Partition& fans)
      : surface_(surface) {
    std::vector<uint32_t> own;
    for (const uint32_t t : triangles)
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        corners_.push_back(corner);
        own.push_back(fans.set_of[corner]);
      }
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    for (const uint32_t corner : corners_)
      vertex_.push_back(
          uint32_t(std::lower_bound(own.begin(), own.end(), fans.set_of[corner]) - own.begin()));
    fans_ = group_by(own.size(), vertex_.size(), [&](uint32_t i) { return vertex_[i]; });
  }

  uint32_t vertex_count() const { return fans_.size(); }
  /// At a corner of the sheet, which are numbered from 0.
  uint32_t vertex(uint32_t corner) const { return vertex_[corner]; }
  Vec3d position(uint32_t vertex) const { return surface_.position_at(corners_[fans_[vertex][0]]); }

  /// For each vertex, the way out of the wall, in thicknesses.
  std::vector<Vec3d> offsets(std::span<const double> depths) const {
    std::vector<Vec3d> mitres(fans_.size());
    for (uint32_t v = 0; v < mitres.size(); ++v) mitres[v] = mitre_at(v);

    // Detail finer than the wall is thick would tangle its back, so near vertices go one way.
    struct Link {
      uint32_t a, b;
      double rounds;  // As many as it takes to spread about as far as the wall is thick.
    };
    std::vector<Link> links;
    for (uint32_t corner = 0; corner < vertex_.size(); ++corner) {
      const uint32_t a = vertex_[corner], b = vertex_[next_corner(corner)];
      links.push_back(
          {a, b, 4 * depths[a] * depths[b] / length_squared(position(a) - position(b))});
    }
    std::vector<Vec3d> offsets = mitres, sums;
    for (int round = 1; round <= kEveningRounds && !links.empty(); ++round) {
      std::erase_if(links, [&](const Link& link) { return link.rounds < round; });
      sums = offsets;
      for (const Link& link : links) {
        sums[link.a] += offsets[link.b];
        sums[link.b] += offsets[link.a];
      }
      for (uint32_t v = 0; v < sums.size(); ++v)
        if (sums[v] != offsets[v] &&
            dot(normalized(sums[v]), normalized(mitres[v])) > kLeastDepth * length(mitres[v]))
          offsets[v] = normalized(sums[v]);
    }
    return offsets;
  }

 private:
  Vec3d mitre_at(uint32_t vertex) const {
    std::vector<Vec3d> normals;
    Vec3d mean;
    for (const uint32_t corner : fans_[vertex]) {
      const uint32_t t = corners_[corner] / 3;
      const Vec3d area = surface_.area_vector(t);
      mean += area;
      if (length(area) > 1e-5 * length_squared(surface_.extent_of(t).size()))
        normals.push_back(normalized(area));
    }
    Vec3d out = meeting_of(normals);
    if (std::any_of(normals.begin(), normals.end(), [&](Vec3d n) { return dot(n, out) < 0.5; }))
      out = outward_of(normals);
    if (out == Vec3d{}) return normalized(mean);
    return length(out) > kGreatestMitre ? normalized(out) * kGreatestMitre : out;
  }

  const Surface& surface_;
  std::vector<uint32_t> corners_;  // The surface's.
  std::vector<uint32_t> vertex_;
  Lists fans_;
};

}  // namespace

void build_wall(Workpiece& work, std::span<const uint32_t> triangles, const Partition& fans,
                std::span<const double> thicknesses) {
  const Sheet sheet(work, triangles, fans);
  std::vector<double> depths(sheet.vertex_count(), Extent::kFar);
  for (uint32_t corner = 0; corner < 3 * triangles.size(); ++corner)
    depths[sheet.vertex(corner)] = std::min(depths[sheet.vertex(corner)], thicknesses[corner / 3]);
  const std::vector<Vec3d> offsets = sheet.offsets(depths);
  const auto first = uint32_t(work.positions.size());
  for (uint32_t v = 0; v < offsets.size(); ++v)
    work.add_vertex(sheet.position(v) - offsets[v] * depths[v]);

  for (uint32_t i = 0; i < triangles.size(); ++i) {
    const uint32_t t = triangles[i];
    const auto behind = [&](uint32_t corner) { return first + sheet.vertex(3 * i + corner % 3); };
    Workpiece::Face back = work.reversed(work.face(t));
    back.vertices = {behind(0), behind(2), behind(1)};
    work.add(back);
    for (uint32_t from = 3 * t; from < 3 * t + 3; ++from) {
      if (work.twin[from] != kNone) continue;
      const uint32_t to = next_corner(from), a = work.vertex[from], b = work.vertex[to];
      work.add(work.new_face({b, a, behind(from)}, {to, from, from}));
      work.add(work.new_face({b, behind(from), behind(to)}, {to, from, to}));
    }
  }
}

}  // namespace rubble::cutting
