#include "touch/sunk.hpp"

namespace rubble::cutting {
namespace {

constexpr int kLines = 12;  // Each way across the box that both solids reach into.

struct Section {
  std::vector<Patch> patches;
  int lean = 0;  ///< How many more lines pass from the first solid into the second than back.

  /// Best is the way along which one solid enters the other.
  int merit() const { return 4 * std::abs(lean) + int(patches.size()); }
};

Section section_across(int axis, const Faces& first, const Faces& second, const Extent& box) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  const double tolerance = std::max(first.tolerance(), second.tolerance());
  Vec3d cell = box.size() / double(kLines);
  cell[axis] = 0;
  Section section;
  for (int line = 0; line < kLines * kLines; ++line) {
    const int row = line / kLines, column = line % kLines;
    Patch patch{.area = cell[u] * cell[v],
                .center = box.low + cell / 2.0,
                .spread = Mat3d::diagonal(multiply(cell, cell) / 12.0)};
    patch.center[u] += cell[u] * row;
    patch.center[v] += cell[v] * column;
    const std::vector<Hit> a = first.hits_along(axis, patch.center);
    const std::vector<Hit> b = a.empty() ? a : second.hits_along(axis, patch.center);
    for (size_t i = 0; i + 1 < a.size(); i += 2) {
      for (size_t j = 0; j + 1 < b.size(); j += 2) {
        const double from = std::max(a[i].depth, b[j].depth);
        const double to = std::min(a[i + 1].depth, b[j + 1].depth);
        if (to - from <= tolerance) continue;
        patch.center[axis] = (from + to) / 2;
        section.patches.push_back(patch);
        section.lean += int(a[i].depth < from - tolerance && b[j + 1].depth > to + tolerance) -
                        int(b[j].depth < from - tolerance && a[i + 1].depth > to + tolerance);
      }
    }
  }
  for (Patch& patch : section.patches) patch.normal[axis] = section.lean < 0 ? -1 : 1;
  return section;
}

}  // namespace

Joint sunk_joint(const Faces& first, const Faces& second) {
  const Extent box{max(first.extent().low, second.extent().low),
                   min(first.extent().high, second.extent().high)};
  if (largest(-box.size()) >= 0) return {};
  Section best = section_across(0, first, second, box);
  for (int axis = 1; axis < 3 && !best.patches.empty(); ++axis)
    if (Section other = section_across(axis, first, second, box); other.merit() > best.merit())
      best = std::move(other);
  Joint joint;
  for (const Patch& patch : best.patches) joint.add(patch);
  return joint;
}

}  // namespace rubble::cutting
