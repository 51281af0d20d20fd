#include "finish/roughen.hpp"

#include <map>

#include "collection/mass.hpp"
#include "finish/refine.hpp"
#include "finish/relief.hpp"

namespace rubble::cutting {
namespace {

// The cracks' area is divided into this many squares, of some fifteen triangles counting both
// sides.
constexpr double kSquaresPerPiece = 20, kLeastSquares = 600, kMostSquares = 400'000;

double spacing_for(const std::vector<Crack>& cracks, size_t pieces) {
  double area = 0, perimeter = 0;
  for (const Crack& crack : cracks) {
    area += std::abs(crack.area);
    perimeter += crack.perimeter;
  }
  const double squares = std::min(kLeastSquares + kSquaresPerPiece * double(pieces), kMostSquares);
  return std::max(std::sqrt(area / squares), perimeter / (2 * squares));
}

/// Writes the pieces into a new mesh, one after another.
class Builder {
 public:
  Builder(CollectionData& data, const Places& places, const std::vector<Vec3d>& moves)
      : old_(data.mesh),
        was_interior_(std::exchange(data.triangle_is_interior, {})),
        data_(data),
        mesh_(data.mesh),
        places_(places),
        moves_(moves),
        copies_(old_.positions.size(), kNone),
        done_(old_.triangles.size()) {
    mesh_ = {.materials = old_.materials, .textures = old_.textures, .parts = old_.parts};
    mesh_.uv_sets.resize(old_.uv_sets.size());
  }

  void add_side(const Crack& crack, int side) {
    const uint32_t like = crack.sides[side].triangles[0], first = uint32_t(mesh_.normals.size());
    for (const uint32_t t : crack.sides[side].triangles) done_[t] = true;
    const uint32_t model = old_.triangles[like][0];
    const auto parallel = [&](Vec3 normal) { return dot(normal, old_.normals[model]) > 0.9999f; };
    const auto plane = uint32_t(std::ranges::find_if(planes_, parallel) - planes_.begin());
    if (plane == planes_.size()) planes_.push_back(old_.normals[model]);

    for (const Crack::Corner& corner : crack.corners) {
      add_vertex(old_, {corner.place, model}, model, 0);
      for (std::vector<Vec2>& set : mesh_.uv_sets) set.back() = corner.uv;
      smoothed_.emplace_back(uint32_t(mesh_.normals.size() - 1), &facings_[{corner.place, plane}]);
    }
    const size_t smoothed = smoothed_.size() - crack.corners.size();
    for (Triangle t : crack.triangles) {
      if (side == 1) std::swap(t[1], t[2]);
      const auto at = [&](int k) { return points_[points_.size() - crack.corners.size() + t[k]]; };
      for (const uint32_t corner : t)
        *smoothed_[smoothed + corner].second += cross(at(1) - at(0), at(2) - at(0));
      add_triangle({first + t[0], first + t[1], first + t[2]}, like);
    }
  }

  /// Adds the triangles that are in none of the piece's cracks, and measures it.
  void finish(Piece& piece) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t)
      if (!done_[t]) add_still(t);
    for (const auto& [vertex, facing] : smoothed_)
      if (dot(*facing, Vec3d(mesh_.normals[vertex])) > 0)
        mesh_.normals[vertex] = Vec3(normalized(*facing));

    const MassProperties mass = mass_properties(points_, triangles_);
    const Vec3 center(mass.center);
    for (const Hull& hull : piece.hulls.of(data_.hulls))
      for (uint32_t i = hull.points.first; i < hull.points.end(); ++i)
        data_.hull_points[i] += piece.center - center;
    piece.center = center;
    piece.volume = float(mass.volume);
    piece.gyration = rounded_gyration(mass.gyration);
    piece.vertices = {uint32_t(mesh_.positions.size()), uint32_t(points_.size())};
    piece.triangles = {uint32_t(mesh_.triangles.size() - triangles_.size()),
                       uint32_t(triangles_.size())};
    for (const Vec3d point : points_) mesh_.positions.push_back(Vec3(point - Vec3d(center)));

    points_.clear();
    triangles_.clear();
    planes_.clear();
    facings_.clear();
    smoothed_.clear();
  }

 private:
  struct Corner {
    uint32_t place, vertex;
  };

  /// At a corner's place, with its vertex's attributes moved a share of the way to another's.
  Corner add_vertex(const Mesh& source, Corner corner, uint32_t toward, float share) {
    const uint32_t from = corner.vertex;
    const auto mix = [&](auto a, auto b) { return a + (b - a) * share; };
    points_.push_back(places_[corner.place] + moves_[corner.place]);
    const Vec3 normal = mix(source.normals[from], source.normals[toward]);
    mesh_.normals.push_back(share > 0 && normal != Vec3{} ? normalized(normal)
                                                          : source.normals[from]);
    for (size_t set = 0; set < source.uv_sets.size(); ++set) {
      const Vec2 a = source.uv_sets[set][from], b = source.uv_sets[set][toward];
      mesh_.uv_sets[set].push_back({mix(a.x, b.x), mix(a.y, b.y)});
    }
    if (!source.colors.empty()) {
      const Color a = source.colors[from], b = source.colors[toward];
      mesh_.colors.push_back({mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b), mix(a.a, b.a)});
    }
    return {corner.place, uint32_t(mesh_.normals.size() - 1)};
  }

  void add_triangle(Triangle t, uint32_t like) {
    const auto first = uint32_t(mesh_.positions.size());
    triangles_.push_back({t[0] - first, t[1] - first, t[2] - first});
    mesh_.triangles.push_back(t);
    data_.triangle_is_interior.push_back(was_interior_[like]);
    if (!old_.triangle_materials.empty())
      mesh_.triangle_materials.push_back(old_.triangle_materials[like]);
    if (!old_.triangle_parts.empty()) mesh_.triangle_parts.push_back(old_.triangle_parts[like]);
  }

  void add_still(uint32_t triangle) {
    const auto copy = [&](int k) {
      const uint32_t vertex = old_.triangles[triangle][k], place = places_.of_vertex(vertex);
      if (copies_[vertex] == kNone)
        copies_[vertex] = add_vertex(old_, {place, vertex}, vertex, 0).vertex;
      return Corner{place, copies_[vertex]};
    };
    places_.split(
        std::array{copy(0), copy(1), copy(2)},
        [&](Corner a, Corner b, uint32_t place, float share) {
          return add_vertex(mesh_, {place, a.vertex}, b.vertex, share);
        },
        [&](Corner a, Corner b, Corner c) {
          add_triangle({a.vertex, b.vertex, c.vertex}, triangle);
        });
  }

  const Mesh old_;
  const std::vector<uint8_t> was_interior_;
  CollectionData& data_;
  Mesh& mesh_;
  const Places& places_;
  const std::vector<Vec3d>& moves_;
  std::vector<uint32_t> copies_;  // For each old vertex.
  std::vector<bool> done_;        // For each old triangle.

  // Of the piece at hand. Its cracks that lie in one plane are shaded as one.
  std::vector<Vec3d> points_;
  std::vector<Triangle> triangles_;
  std::vector<Vec3> planes_;
  std::map<std::pair<uint32_t, uint32_t>, Vec3d> facings_;  // By place and plane.
  std::vector<std::pair<uint32_t, Vec3d*>> smoothed_;       // A vertex and its facing.
};

}  // namespace

Result<void> validate_roughness(float roughness) {
  if (roughness >= 0 && roughness <= 1) return {};
  return Error{"the roughness must be from 0 to 1"};
}

void roughen(CollectionData& data, const FractureOptions& options, const Job& job) {
  if (options.roughness == 0) return;
  Places places(data);
  std::vector<Crack> cracks = find_cracks(data, places);
  if (cracks.empty()) return;
  const double spacing = spacing_for(cracks, data.pieces.size());
  refine(cracks, data.mesh, spacing, places, job);
  const std::vector<Vec3d> moves = relief_of(data, cracks, places, spacing, options, job);

  const Lists sides = group_by(data.pieces.size(), 2 * cracks.size(),
                               [&](uint32_t i) { return cracks[i / 2].sides[i % 2].piece; });
  Builder builder(data, places, moves);
  for (uint32_t piece = 0; piece < sides.size(); ++piece) {
    for (const uint32_t i : sides[piece]) builder.add_side(cracks[i / 2], int(i % 2));
    builder.finish(data.pieces[piece]);
  }
}

}  // namespace rubble::cutting
