// The shapes of pieces. Positions and directions are in the mesh's space. What is left unset is
// chosen from the mesh and the number of pieces.
#pragma once

#include <cstdint>
#include <optional>
#include <rubble/math.hpp>
#include <variant>
#include <vector>

namespace rubble::patterns {

/// Pieces of much the same size, as of concrete or stone.
struct Uniform {
  bool operator==(const Uniform&) const = default;
};

/// Nests of small pieces among large ones.
struct Clustered {
  std::optional<uint32_t> clusters{};
  bool operator==(const Clustered&) const = default;
};

/// Small pieces at a point, and larger ones away from it.
struct Impact {
  std::optional<Vec3> center{};
  std::optional<float> radius{};  ///< About half of the pieces lie within it; m.
  bool operator==(const Impact&) const = default;
};

/// Spokes and rings, as in a struck pane of glass.
struct Radial {
  std::optional<Vec3> center{};
  std::optional<Vec3> axis{};  ///< Through the pane.
  bool operator==(const Radial&) const = default;
};

/// Long pieces, as of wood.
struct Splinter {
  std::optional<Vec3> axis{};  ///< Along the grain.
  float stretch = 6;           ///< A piece's length over its width.
  bool operator==(const Splinter&) const = default;
};

/// Level courses, each shifted by half a brick.
struct Brick {
  std::optional<Vec3> size{};  ///< Along x, y and z; m. It then decides the number of pieces.
  bool operator==(const Brick&) const = default;
};

/// Parallel slices across an axis; without one, a grid of blocks.
struct Slice {
  std::optional<Vec3> axis{};
  bool operator==(const Slice&) const = default;
};

/// Cuts along each plane, right through the mesh. They decide the number of pieces.
struct Planes {
  struct Plane {
    Vec3 point, normal;
    bool operator==(const Plane&) const = default;
  };
  std::vector<Plane> planes{};
  bool operator==(const Planes&) const = default;
};

/// Cuts nothing: the mesh's separate parts are the pieces, bonded where they touch.
struct Parts {
  std::optional<float> gap{};  ///< Faces nearer than this touch, as across mortar; m.
  bool operator==(const Parts&) const = default;
};

}  // namespace rubble::patterns

namespace rubble {

using Pattern = std::variant<patterns::Uniform, patterns::Clustered, patterns::Impact,
                             patterns::Radial, patterns::Splinter, patterns::Brick, patterns::Slice,
                             patterns::Planes, patterns::Parts>;

}  // namespace rubble
