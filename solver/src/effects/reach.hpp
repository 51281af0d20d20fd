// Finds the bodies, pieces and bonds that a field reaches, and its values there.
#pragma once

#include <rubble/field.hpp>
#include <span>
#include <vector>

#include "clusters/destructibles.hpp"
#include "fields/expression.hpp"
#include "queries/nearby.hpp"

namespace rubble::effects {

/// A field as it stands in some part of a step.
struct Moment {
  const Field& field;
  Transform frame;
  Ages ages;
  Region region;  ///< In the world.
  Bounds bounds;  ///< Of all that it can affect.
  /// Whether it may differ from before for what has not moved: sleepers and anchored clusters.
  bool fresh = true;

  float duration() const { return float(ages.to - ages.from); }
};

/// The filter of a disabled body.
inline constexpr Filter kNoLayers{0, 0, 0};

/// Each result is valid until the next search.
class Reach {
 public:
  /// A piece, a bond, or a whole body.
  struct Item {
    uint32_t id;
    Vec3 position;   ///< In the world.
    float mass = 0;  ///< kg; only from pieces().
  };
  /// The items of one body.
  struct Group {
    uint32_t body;
    Range items;
    float mass = 0;
  };

  Reach(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles), nearby_(dynamics, destructibles) {}

  /// Call when a body has been added or has moved.
  void forget() { nearby_.forget(); }

  /// The clusters and dynamic bodies that the field may reach, but for disabled ones. Without
  /// `resting`, it leaves out those that did not move in the last step and are not awake.
  std::vector<uint32_t>& bodies(const Moment& moment, bool resting);
  /// Whether bodies() could list this one.
  bool may_take(const Moment& moment, uint32_t body) const;
  /// Those of a cluster's pieces that may reach into a box, buried or not, in rising order.
  std::span<const uint32_t> pieces_near(uint32_t body, const Bounds& box);

  // Each finds the items of `bodies` whose centres the field takes.
  std::span<const Group> centers(const Moment& moment, std::span<const uint32_t> bodies);
  /// An ordinary body counts as one piece, whose id is kNone.
  std::span<const Group> pieces(const Moment& moment, std::span<const uint32_t> bodies);
  /// Only those that are whole and breakable.
  std::span<const Group> bonds(const Moment& moment, std::span<const uint32_t> bodies);

  const Item& item(uint32_t index) const { return items_[index]; }
  /// For each item. The vectors are in the world, and the scalars are never negative.
  void sample(const Moment& moment, const VectorValue& value, std::vector<Vec3>& results) const;
  void sample(const Moment& moment, const ScalarValue& value, std::vector<float>& results);

 private:
  void start();
  void close_group(uint32_t body);
  std::span<const Group> keep_taken(const Moment& moment);

  const dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  queries::Nearby nearby_;
  std::vector<uint32_t> bodies_, pieces_, bonds_;
  std::vector<Item> items_;
  std::vector<Group> groups_;
  std::vector<Vec3> points_;  // For each item, in the field's frame.
  std::vector<Vec3> values_;
  std::vector<uint8_t> inside_;
};

/// Whether looking at each awake body is quicker than searching a box, and sorting out sleepers.
bool is_quicker_to_scan(const Bounds& box, const dynamics::Bodies& bodies);

/// Whether the field's `where` lets it act at a point of the world.
bool allows(const Moment& moment, Vec3 point);

}  // namespace rubble::effects
