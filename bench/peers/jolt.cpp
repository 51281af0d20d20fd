// Jolt at its defaults (10 velocity and 2 position iterations, 2 cm of slop, a convex radius of up
// to 5 cm), but undamped, as the scenes are.
#include <Jolt/Jolt.h>
// The other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

#include "race.hpp"

namespace {

using namespace JPH;

/// Layer 0 is static and layer 1 moves. The default filters let everything collide.
struct Layers : BroadPhaseLayerInterface {
  uint GetNumBroadPhaseLayers() const override { return 2; }
  BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
    return BroadPhaseLayer(uint8(layer));
  }
};

Vec3 to_jolt(const race::Vector& v) { return {v[0], v[1], v[2]}; }
race::Vector from_jolt(Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

Ref<Shape> make_shape(const race::Body& body) {
  using enum race::Body::Shape;
  if (body.shape == Ground) return new PlaneShape(Plane(Vec3::sAxisY(), 0));
  Ref<ConvexShapeSettings> settings;
  if (body.shape == Sphere) {
    settings = new SphereShapeSettings(body.radius);
  } else if (body.shape == Box) {
    const Vec3 size = to_jolt(body.size);
    settings = new BoxShapeSettings(size / 2, std::min(cDefaultConvexRadius, size.ReduceMin() / 4));
  } else {
    Array<Vec3> points;
    for (const race::Vector& point : body.points) points.push_back(to_jolt(point));
    settings = new ConvexHullShapeSettings(points, cDefaultConvexRadius);
  }
  settings->mDensity = body.material.density;
  const ShapeSettings::ShapeResult shape = settings->Create();
  if (shape.HasError()) throw std::runtime_error(shape.GetError().c_str());
  return shape.Get();
}

BodyID add_body(BodyInterface& bodies, const race::Body& body) {
  const Ref<Shape> shape = make_shape(body);
  const auto [x, y, z, w] = body.rotation;
  const Quat rotation = Quat(x, y, z, w).Normalized();
  BodyCreationSettings settings(shape, to_jolt(body.position), rotation,
                                body.dynamic ? EMotionType::Dynamic : EMotionType::Static,
                                body.dynamic);
  settings.mAngularVelocity = to_jolt(body.angular_velocity);
  settings.mLinearVelocity =
      to_jolt(body.velocity) + settings.mAngularVelocity.Cross(rotation * shape->GetCenterOfMass());
  settings.mFriction = body.material.friction;
  settings.mRestitution = body.material.restitution;
  settings.mLinearDamping = settings.mAngularDamping = 0;
  return bodies.CreateAndAddBody(settings, EActivation::Activate);
}

race::State state_of(const BodyInterface& bodies, BodyID id) {
  const Vec3 position = bodies.GetPosition(id);
  const Quat q = bodies.GetRotation(id);
  return {.position = from_jolt(position),
          .rotation = {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
          .velocity = from_jolt(bodies.GetPointVelocity(id, position)),
          .sleeping = !bodies.IsActive(id)};
}

}  // namespace

std::vector<race::State> race::simulate(const Scene& scene, const Stepper& run) {
  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  const auto count = uint(scene.bodies.size());
  TempAllocatorImpl memory((size_t(32) << 20) + size_t(count) * 32768);
  JobSystemThreadPool jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, 0);
  Layers layers;
  ObjectVsBroadPhaseLayerFilter broad_filter;
  ObjectLayerPairFilter pair_filter;
  PhysicsSystem world;
  world.Init(count, 0, 1024 + 32 * count, 1024 + 16 * count, layers, broad_filter, pair_filter);
  world.SetGravity(to_jolt(scene.gravity));
  PhysicsSettings settings;
  settings.mAllowSleeping = scene.sleep;
  world.SetPhysicsSettings(settings);

  BodyInterface& bodies = world.GetBodyInterfaceNoLock();
  std::vector<BodyID> ids;
  for (const Body& body : scene.bodies) ids.push_back(add_body(bodies, body));
  world.OptimizeBroadPhase();

  run([&] {
    if (world.Update(scene.dt, 1, &memory, &jobs) != EPhysicsUpdateError::None)
      throw std::runtime_error("Jolt dropped contacts: raise the limits that Init is given");
  });
  std::vector<State> states;
  for (const BodyID id : ids) states.push_back(state_of(bodies, id));
  return states;
}
