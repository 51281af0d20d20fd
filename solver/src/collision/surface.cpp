#include "collision/surface.hpp"

#include <algorithm>

#include "collision/aabb_tree.hpp"

namespace rubble::collision {
namespace {

std::vector<Bounds> boxes_of(const Mesh& mesh) {
  std::vector<Bounds> boxes(mesh.triangles.size());
  for (size_t i = 0; i < boxes.size(); ++i)
    for (const uint32_t vertex : mesh.triangles[i]) boxes[i].add(mesh.positions[vertex]);
  return boxes;
}

class MeshSurface final : public Surface {
 public:
  MeshSurface(const TriangleMesh& shape, Simd simd)
      : shape_(shape),
        bounds_(rubble::bounds_of(shape.mesh())),
        tree_(simd, boxes_of(shape.mesh())) {
    for (uint32_t triangle = 0; triangle < shape.mesh().triangles.size(); ++triangle)
      degenerate_.push_back(Facet::of(corners(triangle)).is_degenerate());
  }

  Bounds bounds() const override { return bounds_; }
  void query(const Bounds& box, std::vector<uint32_t>& found) const override { find(box, found); }
  void query(const SweptBox& box, std::vector<uint32_t>& found) const override { find(box, found); }
  Corners corners(uint32_t triangle) const override {
    const Mesh& mesh = shape_.mesh();
    const auto [a, b, c] = mesh.triangles[triangle];
    return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
  }

 private:
  template <class Box>
  void find(const Box& box, std::vector<uint32_t>& found) const {
    const size_t first = found.size();
    tree_.query(box, found);
    found.erase(std::remove_if(found.begin() + first, found.end(),
                               [&](uint32_t triangle) { return degenerate_[triangle]; }),
                found.end());
    std::sort(found.begin() + first, found.end());
  }

  TriangleMesh shape_;
  Bounds bounds_;
  AabbTree tree_;
  std::vector<bool> degenerate_;
};

}  // namespace

std::shared_ptr<const Surface> Surface::of(const TriangleMesh& mesh, Simd simd) {
  return std::make_shared<MeshSurface>(mesh, simd);
}

}  // namespace rubble::collision
