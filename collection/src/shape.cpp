#include <algorithm>
#include <cmath>
#include <rubble/shape.hpp>

#include "checker.hpp"
#include "collection/polyhedron.hpp"
#include "core/limits.hpp"

namespace rubble {
namespace {

using checks::Checker;

constexpr std::string_view kOutOfRange = "is not finite, or is beyond 1e9 m";

void require_size(Checker& check, float size, const char* what) {
  if (!(size > 0 && size <= kLargest))
    check.fail(std::string(what) + " must be finite and positive, and at most 1e9 m");
}

void require_length(Checker& check, float length) {
  if (!(length >= 0 && length <= kLargest))
    check.fail("a capsule's length must be finite, and from 0 to 1e9 m");
}

void examine(const Plane&, Checker&) {}

void examine(const Sphere& sphere, Checker& check) {
  require_size(check, sphere.radius, "a sphere's radius");
}

void examine(const Box& box, Checker& check) {
  for (int axis = 0; axis < 3; ++axis) require_size(check, box.size[axis], "a box's size");
}

void examine(const Convex& convex, Checker& check) {
  if (convex.points.size() < 4)
    check.fail("a convex shape needs at least 4 points, not " +
               std::to_string(convex.points.size()));
  check.require_each(convex.points, "a convex shape's point", kOutOfRange, in_range);
  if (check.ok() && !convex_hull(convex.points, 4))
    check.fail("a convex shape is flat: its points lie in one plane");
}

void examine(const Capsule& capsule, Checker& check) {
  require_size(check, capsule.radius, "a capsule's radius");
  require_length(check, capsule.length);
}

void examine(const TaperedCapsule& capsule, Checker& check) {
  require_size(check, capsule.bottom_radius, "a tapered capsule's bottom radius");
  require_size(check, capsule.top_radius, "a tapered capsule's top radius");
  require_length(check, capsule.length);
}

void examine(const TriangleMesh& shape, Checker& check) {
  const Mesh& mesh = shape.mesh();
  if (const auto valid = validate(mesh); !valid)
    return check.fail("a triangle mesh is not valid: " + valid.error().message);
  check.require_each(mesh.positions, "a triangle mesh's vertex", kOutOfRange, in_range);
  const auto has_area = [&](const Triangle& t) {
    const Vec3d a(mesh.positions[t[0]]), b(mesh.positions[t[1]]), c(mesh.positions[t[2]]);
    return cross(b - a, c - a) != Vec3d{};
  };
  if (std::none_of(mesh.triangles.begin(), mesh.triangles.end(), has_area))
    check.fail("a triangle mesh needs at least one triangle that has area");
}

void examine(const HeightField& field, Checker& check) {
  const size_t count = field.heights.size();
  if (field.columns >= 2 && count % field.columns != 0)
    check.fail("a height field's " + std::to_string(count) + " heights do not fill rows of " +
               std::to_string(field.columns));
  if (field.columns < 2 || count / field.columns < 2)
    check.fail("a height field needs at least 2 rows and 2 columns");
  require_size(check, field.size.x, "a height field's size");
  require_size(check, field.size.y, "a height field's size");
  check.require_each(field.heights, "a height field's height", kOutOfRange,
                     [](float height) { return std::abs(height) <= kLargest; });
}

template <class... Kinds>
bool is_one_of(const Shape& shape) {
  return (std::holds_alternative<Kinds>(shape) || ...);
}

Result<void> validate_part(const CompoundPart& part) {
  if (!is_one_of<Sphere, Box, Convex, Capsule, TaperedCapsule>(part.shape))
    return Error{"it must be a sphere, a box, a convex shape or a capsule"};
  if (!in_range(part.position)) return Error{"its position " + std::string(kOutOfRange)};
  if (!is_rotation(part.rotation)) return Error{"its rotation must be finite and not zero"};
  return validate(part.shape);
}

void examine(const Compound& compound, Checker& check) {
  if (compound.parts.empty()) check.fail("a compound needs at least one part");
  for (size_t i = 0; i < compound.parts.size(); ++i)
    if (const auto valid = validate_part(compound.parts[i]); !valid)
      return check.fail("part " + std::to_string(i) + " of a compound: " + valid.error().message);
}

}  // namespace

Result<void> validate(const Shape& shape) {
  Checker check;
  std::visit([&](const auto& kind) { examine(kind, check); }, shape);
  return check.result();
}

}  // namespace rubble
