#include "finish/relief.hpp"

#include "collection/box_tree.hpp"
#include "core/random.hpp"

namespace rubble::cutting {
namespace {

// The furthest that a place may move.
constexpr double kMostOfSpacing = 0.7;
constexpr double kMostOfClearance = 0.6;  // From the faces that stay.
constexpr double kMostOfThickness = 0.9;  // A piece's volume over its area: half a slab's depth.

using Corners3d = std::array<Vec3d, 3>;

/// Random vectors on the unit lattice, blended smoothly between its points.
Vec3d value_noise(Vec3d point, uint64_t seed) {
  const Vec3d low{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
  Vec3d sum;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    uint64_t name = seed;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = corner >> axis & 1;
      const double near = 1 - std::abs(point[axis] - low[axis] - side);
      weight *= near * near * (3 - 2 * near);
      name = Random(name).bits() + uint64_t(int64_t(low[axis]) + side);
    }
    sum += Vec3d(Random(name).in_cube()) * weight;
  }
  return sum;
}

/// No longer than 1. The lattices lie aslant, so that they do not show on level faces.
Vec3d bumps(Vec3d point, uint64_t seed) {
  const Mat3d slant = Mat3d{{2, 3, 6}, {3, -6, 2}, {6, 2, -3}} * (1.0 / 7);
  const Vec3d sum =
      value_noise(slant * point / 1.7, seed) + value_noise(slant * point / 0.6, ~seed) * 0.45;
  return sum / std::max(1.0, length(sum));
}

double distance_to(const Corners3d& face, Vec3d point) {
  const Vec3d normal = normalized(cross(face[1] - face[0], face[2] - face[0]));
  double nearest = Extent::kFar;
  bool above = true;
  for (int k = 0; k < 3; ++k) {
    const Vec3d edge = face[(k + 1) % 3] - face[k], offset = point - face[k];
    const double share =
        edge == Vec3d{} ? 0 : std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0);
    nearest = std::min(nearest, length_squared(offset - edge * share));
    above = above && dot(cross(edge, offset), normal) > 0;
  }
  return above ? std::abs(dot(point - face[0], normal)) : std::sqrt(nearest);
}

/// The triangles that stay where they are.
class StillFaces {
 public:
  StillFaces(const Mesh& mesh, const std::vector<Crack>& cracks, const Places& places) : tree_({}) {
    std::vector<bool> moves(mesh.triangles.size());
    for (const Crack& crack : cracks)
      for (const Crack::Side& side : crack.sides)
        for (const uint32_t t : side.triangles) moves[t] = true;
    std::vector<Extent> boxes;
    for (size_t t = 0; t < moves.size(); ++t) {
      if (moves[t]) continue;
      const auto [a, b, c] = mesh.triangles[t];
      const Corners3d face{places[places.of_vertex(a)], places[places.of_vertex(b)],
                           places[places.of_vertex(c)]};
      if (face[0] == face[1] || face[1] == face[2] || face[2] == face[0]) continue;
      faces_.push_back(face);
      boxes.push_back({min(face[0], min(face[1], face[2])), max(face[0], max(face[1], face[2]))});
    }
    tree_ = BoxTree(boxes);
  }

  /// The distance to the nearest, up to `most`.
  double clearance(Vec3d point, double most) const {
    double squared = most * most;
    tree_.search_near(point, squared, [&](uint32_t face) {
      most = std::min(most, distance_to(faces_[face], point));
      squared = most * most;
    });
    return most;
  }

 private:
  std::vector<Corners3d> faces_;
  BoxTree tree_;
};

double thickness_of(const Piece& piece, const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : piece.triangles.of(mesh.triangles)) {
    const Vec3d origin(mesh.positions[a]);
    area += length(cross(Vec3d(mesh.positions[b]) - origin, Vec3d(mesh.positions[c]) - origin)) / 2;
  }
  return piece.volume / area;
}

/// Shortens the moves of each triangle's corners until it still faces the way it did.
void prevent_folds(const std::vector<Crack>& cracks, std::vector<Vec3d>& moves, double tolerance) {
  constexpr int kPatience = 12;  // Rounds, after which a corner stays where it was.
  std::vector<int> calmed_in(moves.size(), -1);
  for (int round = 0, folds = 1; std::exchange(folds, 0) > 0; ++round) {
    for (const Crack& crack : cracks) {
      if (std::ranges::none_of(crack.corners,
                               [&](const auto& c) { return calmed_in[c.place] >= round - 1; }))
        continue;
      for (const Triangle& t : crack.triangles) {
        const Crack::Corner &a = crack.corners[t[0]], &b = crack.corners[t[1]],
                            &c = crack.corners[t[2]];
        const Vec3d first = b.point - a.point, second = c.point - a.point;
        const double flat = dot(cross(first, second), crack.normal);
        const Vec3d moved = cross(first + (moves[b.place] - moves[a.place]),
                                  second + (moves[c.place] - moves[a.place]));
        const double slack = tolerance * (length(first) + length(second));
        if (dot(moved, crack.normal) >= std::min(flat, 0.25 * length(moved)) - slack) continue;
        ++folds;
        for (const uint32_t place : {a.place, b.place, c.place})
          if (std::exchange(calmed_in[place], round) != round || round >= kPatience)
            moves[place] *= round < kPatience ? 0.6 : 0;
      }
    }
  }
}

}  // namespace

std::vector<Vec3d> relief_of(const CollectionData& data, const std::vector<Crack>& cracks,
                             const Places& places, double spacing, const FractureOptions& options,
                             const Job& job) {
  std::vector<double> thickness(data.pieces.size());
  job.for_each(thickness.size(), 16,
               [&](uint32_t i, int) { thickness[i] = thickness_of(data.pieces[i], data.mesh); });
  std::vector<double> room(places.size(), Extent::kFar);
  for (const Crack& crack : cracks) {
    const double thinner =
        std::min(thickness[crack.sides[0].piece], thickness[crack.sides[1].piece]);
    for (const Crack::Corner& corner : crack.corners)
      room[corner.place] =
          std::min({room[corner.place], kMostOfThickness * thinner, kMostOfSpacing * spacing});
  }

  const StillFaces still(data.mesh, cracks, places);
  const double slack = 4 * places.tolerance();
  std::vector<Vec3d> moves(places.size());
  job.for_each(moves.size(), 256, [&](uint32_t place, int) {
    if (room[place] == Extent::kFar) return;
    const double clearance = still.clearance(places[place], room[place] / kMostOfClearance + slack);
    const double height = options.roughness * kMostOfClearance * (clearance - slack);
    if (height > 0)
      moves[place] = bumps((places[place] - places[0]) / spacing, options.seed) * height;
  });
  prevent_folds(cracks, moves, places.tolerance() / 16);
  return moves;
}

}  // namespace rubble::cutting
