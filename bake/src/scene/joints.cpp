#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "scene/readers.hpp"
#include "setting_table.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

using End = SceneFile::JointEnd;

constexpr Limits kAngle{-1e6, 1e6, "rad"};
constexpr Limits kDistance{0, 1e6, "m"};
constexpr Limits kForceLimit{1e-9, 1e15, "N"};
constexpr Limits kTorqueLimit{1e-9, 1e15, "N·m"};

/// The bodies and destructibles of a scene, by name.
class Directory {
 public:
  explicit Directory(const SceneFile& scene) {
    for (size_t i = 0; i < scene.bodies.size(); ++i) add(scene.bodies[i], {.body = i});
    for (size_t i = 0; i < scene.destructibles.size(); ++i)
      add(scene.destructibles[i], {.destructible = i});
  }

  /// A name, or an object with a name and a piece.
  End read_end(const Node& node) const {
    if (node.is_text()) return find(node);
    if (!node.is_object()) node.fail(R"(expected a name, or {"name": ..., "piece": ...})");
    End end;
    const auto piece = [&](const Node& value) {
      if (!end.destructible) value.fail("only a destructible has pieces");
      end.piece = uint32_t(value.whole(0, std::numeric_limits<uint32_t>::max()));
    };
    node.read({{"name", [&](const Node& name) { end = find(name); }, kRequired}, {"piece", piece}});
    return end;
  }

 private:
  template <class Entry>
  void add(const Entry& entry, End end) {
    end.position = entry.options.position;
    ends_[entry.name].push_back(end);
  }

  End find(const Node& name) const {
    const std::string quoted = in_quotes(name.text());
    if (const auto found = ends_.find(name.text()); found != ends_.end()) {
      if (found->second.size() == 1) return found->second[0];
      name.fail(quoted + " is ambiguous: " + std::to_string(found->second.size()) +
                " bodies or destructibles have that name");
    }
    std::vector<std::string_view> names;
    names.reserve(ends_.size());
    for (const auto& entry : ends_) names.push_back(entry.first);
    const bool means_world = names.empty() || name.text() == "world" || name.text() == "ground";
    name.fail("nothing is named " + quoted + "; " +
              (means_world ? "leave an end out to hold on to the world"
                           : suggestion(name.text(), names)));
  }

  std::map<std::string_view, std::vector<End>> ends_;
};

Limit read_limit(const Node& node, const Limits& range, Limit limit = {}) {
  const std::vector<Node> ends = node.tuple(2, "[low, high], with null for no limit");
  if (!ends[0].is_null()) limit.low = float(ends[0].number(range));
  if (!ends[1].is_null()) limit.high = float(ends[1].number(range));
  if (limit.low > limit.high) node.fail("the low limit is above the high one");
  return limit;
}

Reader into_angles(Limit& limit) {
  return [&limit](const Node& node) {
    limit = read_limit(node, kAngle);
    const auto is_many_turns = [](float angle) {
      return std::isfinite(angle) && std::abs(angle) > 6.3f;
    };
    if (is_many_turns(limit.low) || is_many_turns(limit.high))
      node.warn("that is more than a whole turn. Angles are in radians: a right angle is 1.5708");
  };
}

Key axis_key(Vec3& axis) {
  return {"axis", [&axis](const Node& node) { axis = read_direction(node); }};
}

Key motor_key(Motor& motor, const Limits& speed, const Limits& force) {
  return {"motor", [&motor, speed, force](const Node& node) {
            node.read({{"speed", into(motor.speed, speed)},
                       {"max_force", into(motor.max_force, force), kRequired}});
          }};
}

/// Each makes the joint one of its type, and returns the keys that only some types have.
Table fixed_keys(JointOptions&) { return {}; }

Table ball_keys(JointOptions& options) {
  BallJoint& ball = options.type.emplace<BallJoint>();
  const auto swing = [&ball](const Node& node) {
    ball.swing = std::min(float(node.number(kSwing)), std::numbers::pi_v<float>);
  };
  return {axis_key(ball.axis),
          {"swing", swing},
          {"twist", into_angles(ball.twist)},
          motor_key(options.motor, kSpin, kTorqueLimit)};
}

Table hinge_keys(JointOptions& options) {
  HingeJoint& hinge = options.type.emplace<HingeJoint>();
  return {axis_key(hinge.axis),
          {"limits", into_angles(hinge.limits)},
          motor_key(options.motor, kSpin, kTorqueLimit)};
}

Table slider_keys(JointOptions& options) {
  SliderJoint& slider = options.type.emplace<SliderJoint>();
  return {
      axis_key(slider.axis),
      {"limits", [&slider](const Node& node) { slider.limits = read_limit(node, kCoordinate); }},
      motor_key(options.motor, kVelocity, kForceLimit)};
}

Table distance_keys(JointOptions& options) {
  DistanceJoint& distance = options.type.emplace<DistanceJoint>();
  const auto limits = [&distance](const Node& node) {
    distance.limits = read_limit(node, kDistance, {.low = 0});
  };
  return {{"other_anchor", into(distance.other_anchor, kCoordinate)},
          {"limits", limits},
          motor_key(options.motor, kVelocity, kForceLimit)};
}

/// An anchor that is left out is at the position of what it holds.
void place_anchors(const Node& node, SceneFile::Joint& joint) {
  const auto place = [&](const char* key, Vec3& anchor, const End& end) {
    if (node.find(key)) return;
    if (end.is_world()) node.fail(in_quotes(key) + " is missing: it is the end on the world");
    anchor = end.position;
  };
  auto* distance = std::get_if<DistanceJoint>(&joint.options.type);
  place("anchor", joint.options.anchor, distance || joint.b.is_world() ? joint.a : joint.b);
  if (distance) place("other_anchor", distance->other_anchor, joint.b);
}

void read_joint(const Node& node, const Directory& directory, SceneFile::Joint& joint) {
  JointOptions& options = joint.options;
  const auto own_keys =
      node.at("type").choice<Table (*)(JointOptions&)>({{"fixed", fixed_keys},
                                                        {"ball", ball_keys},
                                                        {"hinge", hinge_keys},
                                                        {"slider", slider_keys},
                                                        {"distance", distance_keys}});
  const Table keys = Table{type_key(),
                           {"name", into(joint.name)},
                           {"a", [&](const Node& value) { joint.a = directory.read_end(value); }},
                           {"b", [&](const Node& value) { joint.b = directory.read_end(value); }},
                           {"anchor", into(options.anchor, kCoordinate)},
                           {"break_force", into(options.break_force, kForceLimit)},
                           {"break_torque", into(options.break_torque, kTorqueLimit)},
                           {"collide", into(options.collide)}} +
                     own_keys(options);
  for (const char* key : {"axis", "limits", "swing", "twist", "other_anchor", "motor"})
    if (node.find(key) &&
        std::none_of(keys.begin(), keys.end(), [&](const Key& own) { return own.name == key; }))
      node.at(key).fail("a " + node.at("type").text() + " joint does not use it");
  node.read(keys);
  if (joint.a.is_world() && joint.b.is_world())
    node.fail(R"(it holds nothing: name a body or a destructible as "a", as "b", or one as each)");
  if (joint.a.body && joint.a.body == joint.b.body) node.fail("it joins a body to itself");
  place_anchors(node, joint);
}

}  // namespace

std::vector<SceneFile::Joint> read_joints(const Node& list, const SceneFile& scene) {
  const Directory directory(scene);
  std::vector<SceneFile::Joint> joints;
  for (const Node& node : list.items()) {
    joints.push_back({.place = node.place(), .name = "joint_" + std::to_string(joints.size())});
    read_joint(node, directory, joints.back());
  }
  return joints;
}

}  // namespace rubble::baking
