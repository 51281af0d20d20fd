#include "patterns/plans.hpp"

namespace rubble::cutting {
namespace {

constexpr float kMostStretch = 100;

Result<void> check_point(const std::optional<Vec3>& point) {
  if (!point || is_finite(*point)) return {};
  return Error{"the pattern's center is not finite"};
}

Result<void> check_axis(const std::optional<Vec3>& axis) {
  if (!axis || (is_finite(*axis) && *axis != Vec3{})) return {};
  return Error{"the pattern's axis must be a finite direction, not " + to_text(Vec3d(*axis))};
}

Result<void> check(const patterns::Clustered& pattern, uint32_t pieces) {
  if (!pattern.clusters || (*pattern.clusters >= 1 && *pattern.clusters <= pieces)) return {};
  return Error{"the number of clusters must be from 1 to the number of pieces, " +
               std::to_string(pieces) + ", not " + std::to_string(*pattern.clusters)};
}

Result<void> check(const patterns::Impact& pattern, uint32_t) {
  if (pattern.radius && !(*pattern.radius > 0 && std::isfinite(*pattern.radius)))
    return Error{"the impact's radius must be finite and above 0"};
  return check_point(pattern.center);
}

Result<void> check(const patterns::Radial& pattern, uint32_t) {
  if (const auto valid = check_point(pattern.center); !valid) return valid.error();
  return check_axis(pattern.axis);
}

Result<void> check(const patterns::Splinter& pattern, uint32_t) {
  if (!(pattern.stretch >= 1 && pattern.stretch <= kMostStretch))
    return Error{"the splinters' stretch must be from 1 to 100"};
  return check_axis(pattern.axis);
}

Result<void> check(const patterns::Brick& pattern, uint32_t) {
  if (!pattern.size) return {};
  const Vec3 size = *pattern.size;
  if (is_finite(size) && size.x > 0 && size.y > 0 && size.z > 0) return {};
  return Error{"the brick's size must be finite and above 0 on each axis, not " +
               to_text(Vec3d(size))};
}

Result<void> check(const patterns::Slice& pattern, uint32_t) { return check_axis(pattern.axis); }

}  // namespace

Result<void> validate_pattern(const FractureOptions& options) {
  if (!options.sites.empty() && !std::holds_alternative<patterns::Uniform>(options.pattern))
    return Error{"sites and a pattern both decide the pieces: give only one"};
  return std::visit(
      [&](const auto& pattern) -> Result<void> {
        if constexpr (requires { check(pattern, options.pieces); })
          return check(pattern, options.pieces);
        else
          return {};
      },
      options.pattern);
}

Result<void> check_center(const std::optional<Vec3>& center, const Solid& solid) {
  if (!center || solid.extent.grown(length(solid.extent.size())).contains(Vec3d(*center)))
    return {};
  return Error{"the pattern's center, at " + to_text(Vec3d(*center)) +
               ", is too far from the mesh, which spans " + to_text(solid.extent.low) + " to " +
               to_text(solid.extent.high)};
}

bool follows_count(const Pattern& pattern) {
  const auto* brick = std::get_if<patterns::Brick>(&pattern);
  return !brick || !brick->size;
}

bool is_regular(const Pattern& pattern) {
  return std::holds_alternative<patterns::Radial>(pattern) ||
         std::holds_alternative<patterns::Brick>(pattern) ||
         std::holds_alternative<patterns::Slice>(pattern);
}

Result<Cells> plan_cells(const Solid& solid, const Pattern& pattern, double count, uint64_t seed,
                         const Job& job) {
  Random random(seed);
  const Request request{solid, count, random, job};
  Result<Cells> cells = std::visit(
      [&](const auto& chosen) -> Result<Cells> {
        if constexpr (requires { plan(chosen, request); })
          return plan(chosen, request);
        else
          return Error{"this pattern has no cells to cut along"};
      },
      pattern);
  if (cells && cells->sites.empty())
    return Error{"the mesh encloses no volume in which to put sites"};
  if (cells && double(cells->sites.size()) > kMostCells)
    return Error{"the pattern has too many cells: ask for fewer pieces"};
  return cells;
}

}  // namespace rubble::cutting
