#include "piece_by_piece.hpp"

#include <exception>

namespace rubble::cutting {
namespace {

template <class Row>
std::vector<Row> picked(const std::vector<Row>& rows, std::span<const uint32_t> indices) {
  std::vector<Row> result(rows.empty() ? 0 : indices.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = rows[indices[i]];
  return result;
}

}  // namespace

Result<void> work_on_each(size_t count, std::string_view stage, const Job& job,
                          const std::function<Result<void>(uint32_t, const Job&)>& work) {
  job.report(stage, 0);
  if (count == 1) return work(0, {job.executor});
  constexpr size_t kBatch = 256;
  for (size_t first = 0; first < count; first += kBatch) {
    std::vector<Result<void>> results(std::min(kBatch, count - first));
    std::vector<std::exception_ptr> thrown(results.size());
    job.for_each(results.size(), 1, [&](uint32_t i, int) {
      try {
        results[i] = work(uint32_t(first) + i, {});
      } catch (...) {
        thrown[i] = std::current_exception();
      }
    });
    for (size_t i = 0; i < results.size(); ++i) {
      if (thrown[i]) std::rethrow_exception(thrown[i]);
      if (!results[i]) return results[i];
    }
    job.report(stage, float(first + results.size()) / float(count));
  }
  return {};
}

Mesh excerpt(const Mesh& mesh, std::span<const uint32_t> triangles) {
  Mesh part{.triangles = picked(mesh.triangles, triangles),
            .triangle_materials = picked(mesh.triangle_materials, triangles),
            .triangle_parts = picked(mesh.triangle_parts, triangles)};
  std::vector<uint32_t> used;
  for (const Triangle& t : part.triangles) used.insert(used.end(), t.begin(), t.end());
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Triangle& triangle : part.triangles)
    for (uint32_t& vertex : triangle)
      vertex = uint32_t(std::lower_bound(used.begin(), used.end(), vertex) - used.begin());
  part.positions = picked(mesh.positions, used);
  part.normals = picked(mesh.normals, used);
  part.colors = picked(mesh.colors, used);
  for (const std::vector<Vec2>& set : mesh.uv_sets) part.uv_sets.push_back(picked(set, used));
  return part;
}

}  // namespace rubble::cutting
