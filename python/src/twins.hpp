// The C++ types that have a class of the same name in the package, and their members.
#pragma once

#include <rubble/bake.hpp>
#include <rubble/export.hpp>
#include <rubble/recorder.hpp>

#include "convert.hpp"

namespace rubble::python {

#define NAMED(T)                            \
  template <>                               \
  struct Twin<T> {                          \
    static constexpr const char* name = #T; \
  }

#define RECORD(T, ...)                                                          \
  template <>                                                                   \
  struct Twin<T> {                                                              \
    static constexpr const char *name = #T, *members = #__VA_ARGS__;            \
    static auto tie([[maybe_unused]] auto& m) { return std::tie(__VA_ARGS__); } \
  }

NAMED(Motion);
NAMED(BreakCause);
NAMED(Activity);
NAMED(UpAxis);
NAMED(Wrap);
NAMED(AlphaMode);
NAMED(Simd);
NAMED(SpatialIndex);
NAMED(values::Fade);
NAMED(Region::Kind);
NAMED(CacheEvent::Kind);
NAMED(TriangleMesh);
NAMED(Collection);
NAMED(Cache);

RECORD(BodyId, m.index, m.generation);
RECORD(DestructibleId, m.index, m.generation);
RECORD(FieldId, m.index, m.generation);
RECORD(JointId, m.index, m.generation);
RECORD(Transform, m.position, m.rotation);
RECORD(Bounds, m.low, m.high);
RECORD(Texture, m.name, m.bytes);
RECORD(TextureSlot, m.texture, m.uv_set, m.wrap_u, m.wrap_v);
RECORD(SurfaceMaterial, m.name, m.base_color, m.metallic, m.roughness, m.emissive, m.transmission,
       m.alpha_mode, m.alpha_cutoff, m.double_sided, m.base_color_map, m.metallic_roughness_map,
       m.normal_map, m.occlusion_map, m.emissive_map);
RECORD(Mesh, m.positions, m.triangles, m.normals, m.uv_sets, m.colors, m.triangle_materials,
       m.triangle_parts, m.materials, m.textures, m.parts);
RECORD(Sphere, m.radius);
RECORD(Box, m.size);
RECORD(Plane, );
RECORD(Convex, m.points);
RECORD(Capsule, m.radius, m.length);
RECORD(TaperedCapsule, m.bottom_radius, m.top_radius, m.length);
RECORD(HeightField, m.columns, m.heights, m.size);
RECORD(CompoundPart, m.shape, m.position, m.rotation);
RECORD(Compound, m.parts);

RECORD(patterns::Uniform, );
RECORD(patterns::Clustered, m.clusters);
RECORD(patterns::Impact, m.center, m.radius);
RECORD(patterns::Radial, m.center, m.axis);
RECORD(patterns::Splinter, m.axis, m.stretch);
RECORD(patterns::Brick, m.size);
RECORD(patterns::Slice, m.axis);
RECORD(patterns::Planes::Plane, m.point, m.normal);
RECORD(patterns::Planes, m.planes);
RECORD(patterns::Parts, m.gap);
RECORD(Interior, m.color, m.texture, m.texture_size);

RECORD(Grain, m.tension, m.compression, m.young_modulus, m.direction);
RECORD(Material, m.density, m.friction, m.restitution, m.tension, m.shear, m.compression,
       m.young_modulus, m.rolling_resistance, m.grain, m.tag);
RECORD(Filter, m.layers, m.collides_with, m.query_layers);
RECORD(Damping, m.linear, m.angular);
RECORD(Region, m.kind, m.pose, m.size, m.radius);
RECORD(Zone, m.region, m.surface, m.pieces, m.material, m.strength);
RECORD(Debris, m.after_sleep, m.after_break, m.shrink_time, m.min_size, m.max_size);
RECORD(Cutting, m.pieces, m.min_size, m.max_pieces, m.seed);
RECORD(Limit, m.low, m.high);
RECORD(Motor, m.speed, m.max_force);
RECORD(FixedJoint, );
RECORD(BallJoint, m.axis, m.swing, m.twist);
RECORD(HingeJoint, m.axis, m.limits);
RECORD(SliderJoint, m.axis, m.limits);
RECORD(DistanceJoint, m.other_anchor, m.limits);
RECORD(Anchor, );
RECORD(Release, );
RECORD(Kill, );
RECORD(Force, m.value);
RECORD(Acceleration, m.value);
RECORD(Torque, m.value);
RECORD(Impulse, m.value);
RECORD(LinearVelocity, m.value);
RECORD(AngularVelocity, m.value);
RECORD(Drag, m.rate, m.wind);
RECORD(Strain, m.stress);
RECORD(Decay, m.rate);
RECORD(Sleep, m.speed);
RECORD(Disable, m.speed);
RECORD(CollisionGroup, m.layers, m.collides_with);
RECORD(Explosion, m.radius, m.speed, m.pressure);
RECORD(Ray, m.origin, m.direction, m.distance, m.max_hits);

RECORD(BodyState, m.position, m.rotation, m.velocity, m.angular_velocity, m.mass, m.sleeping);
RECORD(PieceState, m.center, m.rotation, m.velocity, m.angular_velocity, m.mass, m.cluster, m.fixed,
       m.sleeping, m.removed, m.anchored);
RECORD(BondState, m.tension, m.compression, m.shear, m.load, m.damage, m.broken_by);
RECORD(JointState, m.position, m.speed, m.force, m.torque);
RECORD(Hit, m.what, m.position, m.normal, m.distance);
RECORD(BreakEvent, m.destructible, m.bond, m.position, m.normal, m.area, m.cause, m.size,
       m.velocity, m.tag);
RECORD(RemovalEvent, m.what, m.pose, m.size, m.velocity, m.tag);
RECORD(DebrisEvent, m.what, m.position, m.size, m.velocity, m.tag);
RECORD(CutEvent, m.destructible, m.piece, m.first, m.count, m.tag);
RECORD(ContactEvent, m.a, m.b, m.position, m.normal, m.impulse, m.speed);
RECORD(OverlapEvent, m.sensor, m.what, m.began);
RECORD(JointBreakEvent, m.joint, m.position);
RECORD(Events, m.breaks, m.removals, m.contacts, m.overlaps, m.joint_breaks, m.collisions, m.trails,
       m.sleeps, m.cuts);
RECORD(CacheContents::Destructible, m.name, m.collection, m.first_frame);
RECORD(CacheContents::Body, m.name, m.shape, m.first_frame);
RECORD(CacheContents, m.fps, m.destructibles, m.bodies, m.error, m.ground);
RECORD(CacheFrame, m.transforms, m.scales, m.clusters, m.activities);
RECORD(CacheBonds, m.broken, m.damage, m.load);
RECORD(CacheEvent, m.kind, m.frame, m.track, m.bond, m.position, m.velocity, m.size, m.tag,
       m.normal, m.area, m.cause);
RECORD(BakeSummary, m.steps, m.state_hash, m.bodies, m.pieces, m.bonds, m.broken_bonds,
       m.mean_step_ms, m.max_step_ms, m.repairs);

// These are keyword arguments, and have no class.
RECORD(ImportOptions, m.scale, m.up, m.only, m.skip);
RECORD(FractureOptions, m.pieces, m.seed, m.sites, m.pattern, m.roughness, m.interior, m.levels,
       m.strict, m.thickness, m.hull_tolerance, m.hull_vertices);
RECORD(ExportOptions, m.skinned, m.vat, m.explode, m.bare);
RECORD(WorldOptions, m.gravity, m.sleep, m.simd, m.broad_phase, m.max_debris, m.collision_speed,
       m.trail_speed);
RECORD(BodyOptions, m.motion, m.material, m.position, m.rotation, m.velocity, m.angular_velocity,
       m.damping, m.filter, m.contact_events, m.sensor);
RECORD(DestructibleOptions, m.material, m.position, m.rotation, m.velocity, m.angular_velocity,
       m.damping, m.filter, m.contact_events, m.scale, m.zones, m.level_strengths,
       m.damage_thresholds, m.debris, m.cutting);
RECORD(Field, m.region, m.start, m.end, m.once, m.where, m.position, m.rotation, m.velocity,
       m.angular_velocity);
RECORD(JointOptions, m.a, m.b, m.anchor, m.motor, m.break_force, m.break_torque, m.collide);
RECORD(Damage, m.position, m.path, m.radius, m.amount, m.only);
RECORD(QueryFilter, m.layers, m.ignore, m.sensors);
RECORD(RecorderOptions, m.fps, m.error, m.ground);
RECORD(values::Noise, m.size, m.rate, m.seed);

}  // namespace rubble::python
