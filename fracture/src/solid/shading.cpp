#include "solid/shading.hpp"

namespace rubble::cutting {
namespace {

constexpr float kCreaseCosine = 0.766f;  // 40°

class Smoother {
 public:
  explicit Smoother(const Solid& solid) : solid_(solid), faces_(solid.triangle_count()) {
    shading_.vertex.resize(solid.vertex.size());
    shading_.source.reserve(2 * solid.positions.size());
    shading_.normals.reserve(2 * solid.positions.size());
    for (uint32_t t = 0; t < solid.triangle_count(); ++t) {
      const Vec3d area = solid.area_vector(t);
      const double size = length(area);
      if (size > 0) faces_[t] = {Vec3(area * (1 / size)), float(size)};
    }
  }

  Shading run() && {
    const std::vector<Around> around = gather();
    std::vector<uint32_t> whole(around.size(), kNone);  // For each vertex that is not split.
    for (uint32_t vertex = 0; vertex < around.size(); ++vertex) {
      if (around[vertex].splits == 0) {
        whole[vertex] = uint32_t(shading_.source.size());
        shading_.source.push_back(solid_.source_vertex[solid_.corner_at[vertex]]);
        shading_.normals.push_back(Vec3(normalized(around[vertex].area)));
        continue;
      }
      fan_.clear();
      solid_.for_each_corner_at(vertex, [&](uint32_t corner) { fan_.push_back(corner); });
      shade_fan();
    }
    for (uint32_t corner = 0; corner < solid_.vertex.size(); ++corner)
      if (const uint32_t own = whole[solid_.vertex[corner]]; own != kNone)
        shading_.vertex[corner] = own;
    return std::move(shading_);
  }

 private:
  struct Face {
    Vec3 normal;
    float area = 0;
  };

  struct Around {
    Vec3d area;
    uint32_t splits = 0;  ///< Edges that may be creases or seams.
  };

  /// For each vertex. Most have no split, and need no walk around them.
  std::vector<Around> gather() const {
    std::vector<Around> around(solid_.positions.size());
    for (uint32_t t = 0; t < faces_.size(); ++t) {
      const Vec3d area = Vec3d(faces_[t].normal) * faces_[t].area;
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        const uint32_t vertex = solid_.vertex[corner];
        around[vertex].area += area;
        around[vertex].splits +=
            dot(faces_[t].normal, faces_[solid_.twin[corner] / 3].normal) < kCreaseCosine ||
            solid_.source_vertex[corner] != solid_.source_vertex[solid_.corner_at[vertex]];
      }
    }
    return around;
  }

  /// The first place in the fan, from `begin`, whose triangle is at a crease from those before.
  size_t next_crease(size_t begin) const {
    const Face* last = nullptr;
    for (size_t i = begin; i < fan_.size(); ++i) {
      const Face& face = faces_[fan_[i] / 3];
      if (face.area == 0) continue;
      if (last && dot(last->normal, face.normal) < kCreaseCosine) return i;
      last = &face;
    }
    return fan_.size();
  }

  void shade_fan() {
    std::rotate(fan_.begin(), fan_.begin() + ptrdiff_t(next_crease(0)), fan_.end());
    for (size_t begin = 0, end = 0; begin < fan_.size(); begin = end) {
      end = next_crease(begin);
      Vec3d sum;
      for (size_t i = begin; i < end; ++i)
        sum += Vec3d(faces_[fan_[i] / 3].normal) * faces_[fan_[i] / 3].area;
      for (size_t i = begin; i < end; ++i) {
        const uint32_t source = solid_.source_vertex[fan_[i]];
        if (i == begin || source != shading_.source.back()) {
          shading_.source.push_back(source);
          shading_.normals.push_back(Vec3(normalized(sum)));
        }
        shading_.vertex[fan_[i]] = uint32_t(shading_.source.size() - 1);
      }
    }
  }

  const Solid& solid_;
  std::vector<Face> faces_;
  std::vector<uint32_t> fan_;
  Shading shading_;
};

}  // namespace

Shading shade(const Mesh& mesh, const Solid& solid) {
  if (mesh.normals.empty()) return Smoother(solid).run();
  return {solid.source_vertex, indices_below(mesh.positions.size()), mesh.normals};
}

}  // namespace rubble::cutting
