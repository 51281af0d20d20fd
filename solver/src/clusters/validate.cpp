#include "clusters/validate.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/limits.hpp"
#include "placement.hpp"
#include "solver/checks.hpp"

namespace rubble::clusters {
namespace {

constexpr float kLeastFactor = 1e-6f, kGreatestFactor = 1e6f;
constexpr uint32_t kMostPiecesOfCut = 1000;
constexpr const char* kStrengthRange = " must be from 1e-6 to 1e6, or unbreakable";

bool is_factor(float value) { return value >= kLeastFactor && value <= kGreatestFactor; }
bool is_strength(float value) { return is_factor(value) || value == kUnbreakable; }

std::string entry(const char* list, size_t index) {
  return std::string(list) + "[" + std::to_string(index) + "]";
}

Result<void> check_scale(const Collection& collection, Vec3 scale) {
  for (int axis = 0; axis < 3; ++axis)
    if (!is_factor(std::abs(scale[axis])))
      return Error{"each factor of a scale must be from 1e-6 to 1e6, or the negative of that"};
  if (scale == Vec3{1, 1, 1}) return {};
  for (const Piece& piece : collection.pieces())
    if (!in_range(multiply(piece.center, scale)))
      return Error{"the scale is too large: it puts a piece beyond 1e9 m"};
  return {};
}

Result<void> check_surface(const Mesh& mesh, const std::string& name) {
  if (name.empty()) return {};
  std::string known;
  for (const SurfaceMaterial& surface : mesh.materials) {
    if (surface.name == name) return {};
    if (!surface.name.empty()) known += (known.empty() ? "'" : ", '") + surface.name + "'";
  }
  return Error{"the mesh has no material named '" + name + "': it has " +
               (known.empty() ? "none with a name" : known)};
}

Result<void> check_zone(const Collection& collection, const Zone& zone) {
  if (auto valid = validate(zone.region); !valid) return valid;
  if (auto valid = check_surface(collection.data().mesh, zone.surface); !valid) return valid;
  if (auto valid = checks::of_indices("piece", zone.pieces, collection.pieces().size()); !valid)
    return valid;
  if (!is_strength(zone.strength)) return Error{std::string("strength") + kStrengthRange};
  return zone.material ? validate(*zone.material) : Result<void>();
}

Result<void> check_levels(const Collection& collection, const DestructibleOptions& options) {
  const uint32_t levels = collection.level_count();
  for (const auto& [name, size] : {std::pair("level_strengths", options.level_strengths.size()),
                                   {"damage_thresholds", options.damage_thresholds.size()}})
    if (size > levels)
      return Error{std::string(name) + " has " + std::to_string(size) +
                   " entries, but the collection has only " + std::to_string(levels) +
                   (levels == 1 ? " level" : " levels")};
  for (size_t level = 0; level < options.level_strengths.size(); ++level)
    if (!is_strength(options.level_strengths[level]))
      return Error{entry("level_strengths", level) + kStrengthRange};
  for (size_t level = 0; level < options.damage_thresholds.size(); ++level)
    if (!(options.damage_thresholds[level] >= 0))
      return Error{entry("damage_thresholds", level) + " must be 0 N·s or more"};
  return {};
}

Result<void> check_debris(const Debris& debris) {
  for (const auto& [name, value] : {std::pair("after_sleep", debris.after_sleep),
                                    {"after_break", debris.after_break},
                                    {"max_size", debris.max_size}})
    if (!(value >= 0)) return Error{std::string("debris.") + name + " must be 0 or more"};
  for (const auto& [name, value] :
       {std::pair("shrink_time", debris.shrink_time), {"min_size", debris.min_size}})
    if (!(value >= 0 && value <= kLargest))
      return Error{std::string("debris.") + name + " must be from 0 to 1e9"};
  if (debris.min_size > debris.max_size)
    return Error{"debris.min_size must not be more than debris.max_size"};
  return {};
}

Result<void> check_cutting(const Cutting& cutting) {
  if (cutting.pieces == 1 || cutting.pieces > kMostPiecesOfCut)
    return Error{"cutting.pieces must be from 2 to 1000, or 0 for no cutting"};
  if (!(cutting.min_size >= 0 && cutting.min_size <= kLargest))
    return Error{"cutting.min_size must be from 0 to 1e9"};
  return {};
}

}  // namespace

Result<void> validate(const Collection& collection, const DestructibleOptions& options) {
  if (auto valid = check_scale(collection, options.scale); !valid) return valid;
  for (size_t zone = 0; zone < options.zones.size(); ++zone)
    if (auto valid = check_zone(collection, options.zones[zone]); !valid)
      return Error{entry("zones", zone) + ": " + valid.error().message};
  if (auto valid = check_levels(collection, options); !valid) return valid;
  if (auto valid = check_debris(options.debris); !valid) return valid;
  if (options.cutting.pieces > 0 && !options.damage_thresholds.empty())
    return Error{"cutting needs waves, which damage_thresholds replace: use one or the other"};
  return check_cutting(options.cutting);
}

Result<void> validate(const Collection& collection, const DestructibleState& state) {
  const size_t pieces = collection.pieces().size(), bonds = collection.bonds().size();
  if (state.pieces.size() != pieces || state.bonds.size() != bonds)
    return Error{"the state has " + std::to_string(state.pieces.size()) + " pieces and " +
                 std::to_string(state.bonds.size()) + " bonds, but the collection has " +
                 std::to_string(pieces) + " and " + std::to_string(bonds)};
  for (size_t i = 0; i < pieces; ++i) {
    const PieceState& piece = state.pieces[i];
    Result<void> valid = validate_pose({piece.center, piece.rotation});
    if (valid) valid = validate_velocities(piece.velocity, piece.angular_velocity);
    if (!valid) return Error{"piece " + std::to_string(i) + ": " + valid.error().message};
  }
  for (size_t i = 0; i < bonds; ++i)
    if (const BondState& bond = state.bonds[i];
        !(bond.damage >= 0 && (bond.broken_by ? bond.damage <= 1 : bond.damage < 1)))
      return Error{"bond " + std::to_string(i) +
                   ": damage must be from 0 to 1, and under 1 unless it is broken"};
  return {};
}

}  // namespace rubble::clusters
