#include "collection/faces.hpp"

namespace rubble::cutting {
namespace {

// Faces count as turned toward each other within 25°, as two facetings of one curve are.
constexpr double kFacingCosine = 0.906;

std::vector<Extent> extents_of(const std::vector<Face>& faces) {
  std::vector<Extent> extents(faces.size());
  std::ranges::transform(faces, extents.begin(), &Face::extent);
  return extents;
}

/// A triangle, less what up to five planes cut off.
struct Polygon {
  std::array<Vec3d, 8> corners;
  size_t count = 3;

  /// Keeps the part where dot(normal, p) <= limit, and returns whether there is any.
  bool clip(Vec3d normal, double limit) {
    const Polygon before = *this;
    count = 0;
    const auto add = [&](Vec3d p) {
      if (count < corners.size()) corners[count++] = p;
    };
    Vec3d from = before.corners[before.count - 1];
    double start = dot(normal, from) - limit;
    for (size_t i = 0; i < before.count; ++i) {
      const Vec3d to = before.corners[i];
      const double end = dot(normal, to) - limit;
      if (start * end < 0) add(from + (to - from) * (start / (start - end)));
      if (end <= 0) add(to);
      from = to;
      start = end;
    }
    return count >= 3;
  }
};

/// Its area is zero if the faces share nothing.
Patch patch_between(const Face& a, const Face& b, double gap, double depth) {
  const Vec3d origin = a.corners[0];
  Polygon polygon{{b.corners[0] - origin, b.corners[1] - origin, b.corners[2] - origin}};
  if (!polygon.clip(a.normal, gap) || !polygon.clip(-a.normal, depth)) return {};
  for (int k = 0; k < 3; ++k) {
    const Vec3d outward = cross(a.corners[(k + 1) % 3] - a.corners[k], a.normal);
    if (!polygon.clip(outward, dot(outward, a.corners[k] - origin))) return {};
  }
  for (Vec3d& corner : polygon.corners) corner -= a.normal * (dot(a.normal, corner) / 2);

  Patch patch{.faces = {&a, &b}, .normal = normalized(a.normal - b.normal)};
  const Vec3d apex = polygon.corners[0];
  Vec3d offset;
  Mat3d moment;
  for (size_t i = 2; i < polygon.count; ++i) {
    const Vec3d u = polygon.corners[i - 1] - apex, v = polygon.corners[i] - apex;
    const double area = length(cross(u, v)) / 2;
    patch.area += area;
    offset += (u + v) * (area / 3);
    moment += (Mat3d::outer(u, u) + Mat3d::outer(v, v) + Mat3d::outer(u + v, u + v)) * (area / 12);
  }
  if (patch.area == 0) return {};
  offset = offset / patch.area;
  patch.center = origin + apex + offset;
  patch.spread = moment * (1 / patch.area) - Mat3d::outer(offset, offset);
  patch.gap = 2 * dot(a.normal, apex + offset);
  return patch;
}

}  // namespace

void add_faces(const CollectionData& data, uint32_t piece, std::vector<Face>& faces) {
  const Range triangles = data.pieces[piece].triangles;
  for (uint32_t t = triangles.first; t < triangles.end(); ++t) {
    const auto corner = [&](int k) {
      return Vec3d(data.pieces[piece].center) +
             Vec3d(data.mesh.positions[data.mesh.triangles[t][k]]);
    };
    const Vec3d a = corner(0), b = corner(1), c = corner(2), normal = cross(b - a, c - a);
    if (length(normal) > 0)
      faces.push_back({{a, b, c}, normalized(normal), length(normal) / 2, piece, t});
  }
}

Faces::Faces(std::vector<Face> faces) : faces_(std::move(faces)), tree_(extents_of(faces_)) {
  for (uint32_t i = 0; i < faces_.size(); ++i) {
    extent_.add(faces_[i].extent());
    area_ += faces_[i].area;
  }
}

double Faces::tolerance() const {
  const double size = length(extent_.size());
  const double rounding = 0x1p-22 * largest(max(abs(extent_.low), abs(extent_.high)));
  return std::min(std::max(rounding, 1e-5 * size), 1e-2 * size);
}

std::vector<Hit> Faces::hits_along(int axis, Vec3d through) const {
  Extent line{through, through};
  line.low[axis] = -Extent::kFar;
  line.high[axis] = Extent::kFar;
  std::vector<Hit> hits;
  tree_.for_each_in(line, [&](uint32_t i) {
    const auto& [a, b, c] = faces_[i].corners;
    if (const Hit hit = hit_along(axis, through, a, b, c); hit.sign != 0) hits.push_back(hit);
  });
  std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
    return std::pair(a.depth, a.sign) < std::pair(b.depth, b.sign);
  });
  return hits;
}

bool Faces::encloses(Vec3d point) const {
  int winding = 0;
  for (const Hit& hit : hits_along(0, point)) winding += hit.depth > point.x ? hit.sign : 0;
  return winding != 0;
}

std::vector<Patch> facing_patches(const Faces& first, const Faces& second, double gap,
                                  double depth) {
  std::vector<Patch> patches;
  first.tree().for_each_in(second.extent().grown(std::max(gap, depth)), [&](uint32_t i) {
    const Face& a = first.all()[i];
    const Extent box = a.extent();
    Extent swept{box.low + a.normal * gap, box.high + a.normal * gap};
    swept.add(Extent{box.low - a.normal * depth, box.high - a.normal * depth});
    second.tree().for_each_in(swept, [&](uint32_t j) {
      const Face& b = second.all()[j];
      if (dot(a.normal, b.normal) > -kFacingCosine) return;
      if (const Patch patch = patch_between(a, b, gap, depth); patch.area > 0)
        patches.push_back(patch);
    });
  });
  return patches;
}

void Joint::add(const Patch& patch) {
  if (area_ == 0) {
    origin_ = patch.center;
    first_normal_ = patch.normal;
  }
  const Vec3d offset = patch.center - origin_;
  area_ += patch.area;
  gap_ += patch.gap * patch.area;
  offset_ += offset * patch.area;
  normal_ += patch.normal * patch.area;
  moment_ += (patch.spread + Mat3d::outer(offset, offset)) * patch.area;
}

Mat3d Joint::spread() const {
  return moment_ * (1 / area_) - Mat3d::outer(offset_ / area_, offset_ / area_);
}

double Joint::width() const {
  const double length_squared = area_ > 0 ? 12 * trace(spread()) : 0;  // A rectangle's diagonal.
  return length_squared > 0 ? area_ / std::sqrt(length_squared) : 0;
}

Bond Joint::bond(uint32_t first, uint32_t second) const {
  const Vec3d normal = length(normal_) > 1e-6 * area_ ? normalized(normal_) : first_normal_;
  return between(first, second,
                 {.area = float(area_),
                  .center = Vec3(origin_ + offset_ / area_),
                  .normal = Vec3(normal),
                  .spread = Mat3(spread())});
}

}  // namespace rubble::cutting
