#include "field_trail.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fields/effect.hpp"
#include "solver/field_frame.hpp"

namespace rubble::baking {
namespace {

/// As in a scene file, and in the order of Effect.
constexpr std::array<const char*, std::variant_size_v<Effect>> kNames{
    "anchor",   "force",  "acceleration", "sleep",           "kill",
    "release",  "torque", "impulse",      "linear_velocity", "angular_velocity",
    "drag",     "strain", "decay",        "disable",         "collision_group",
    "explosion"};

/// Of a step: as the world does, this takes a time so near to a frame to be at it.
constexpr double kSlack = 1e-3;

Region region_of(const Field& field) {
  const auto* charge = std::get_if<Explosion>(&field.effect);
  return charge ? Region::sphere(charge->radius) : field.region;
}

Shape shape_of(const Region& region) {
  if (region.kind == Region::Kind::Box) return Box{region.size};
  if (region.kind == Region::Kind::Sphere) return Sphere{region.radius};
  return Plane{};
}

Transform pose_of(const Field& field) {
  return Transform{field.position, field.rotation} * region_of(field).pose;
}

}  // namespace

FieldTrail::FieldTrail(const SceneFile& scene) : fps_(scene.fps) {
  for (const SceneFile::PlacedField& entry : scene.fields) {
    const Field& field = entry.field;
    const Region region = region_of(field);
    const double first = std::max(0.0, std::floor(field.start * fps_ + kSlack));
    if (region.kind == Region::Kind::Everywhere || first >= scene.steps()) continue;
    const double last = std::clamp(fires_once(field) ? 0 : std::ceil(field.end * fps_ - kSlack),
                                   first + 1, double(scene.steps()));
    if (!entry.keyframes.empty() || field.velocity != Vec3{} || field.angular_velocity != Vec3{})
      movers_.push_back({uint32_t(fields_.size()), entry});
    fields_.push_back({kNames[field.effect.index()],
                       shape_of(region),
                       {uint32_t(first), uint32_t(last - first) + 1},
                       {pose_of(field)}});
  }
}

Result<void> FieldTrail::record(uint32_t frame, CacheWriter& writer) {
  const double now = frame / fps_, before = now - 1 / fps_;
  for (Mover& mover : movers_) {
    const Range frames = fields_[mover.index].frames;
    if (frame <= frames.first || frame >= frames.end()) continue;
    Field& field = mover.entry.field;
    const double span = std::min(now, field.end) - std::max(before, field.start);
    const Transform moved = mover.entry.keyframes.empty()
                                ? effects::frame_after(field, fires_once(field) ? 0 : float(span))
                                : pose_at(mover.entry.keyframes, now);
    field.position = moved.position;
    field.rotation = moved.rotation;
    if (auto added = writer.add_field_pose(mover.index, pose_of(field)); !added) return added;
  }
  return {};
}

}  // namespace rubble::baking
