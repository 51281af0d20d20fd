// Bullet at its defaults (10 iterations, split impulse). Its margin grows a hull, which would blow
// touching cells apart, so hulls are first shrunk by the margin. Nothing is freed, since the
// process ends with the run.
#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "race.hpp"

namespace {

constexpr float kMargin = 0.01f;  // m; thin shapes get less.

btVector3 to_bullet(const race::Vector& v) { return {v[0], v[1], v[2]}; }
race::Vector from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

struct Solid {
  btCollisionShape* shape = nullptr;
  btScalar volume = 0;
  btVector3 gyration{0, 0, 0};  ///< The principal moments of inertia, divided by the mass.
  /// Bullet wants a body's frame at its centre of mass and along its principal axes.
  btTransform frame = btTransform::getIdentity();
};

/// Sums over the tetrahedra between the origin and each face. Leaves the shape unset.
Solid weigh(const btConvexHullComputer& hull) {
  btScalar volume = 0;
  btVector3 center(0, 0, 0);
  btMatrix3x3 second_moment(0, 0, 0, 0, 0, 0, 0, 0, 0);
  const auto add_outer_product = [&](const btVector3& v, btScalar weight) {
    for (int i = 0; i < 3; ++i) second_moment[i] += v * v[i] * weight;
  };
  for (int face = 0; face < hull.faces.size(); ++face) {
    const auto* first = &hull.edges[hull.faces[face]];
    for (const auto* edge = first->getNextEdgeOfFace();
         edge->getTargetVertex() != first->getSourceVertex(); edge = edge->getNextEdgeOfFace()) {
      const btVector3 a = hull.vertices[first->getSourceVertex()],
                      b = hull.vertices[edge->getSourceVertex()],
                      c = hull.vertices[edge->getTargetVertex()];
      const btScalar part = a.triple(b, c) / 6;
      volume += part;
      center += (a + b + c) * part / 4;
      for (const btVector3& corner : {a, b, c, a + b + c}) add_outer_product(corner, part / 20);
    }
  }
  if (!(volume > 0)) throw std::runtime_error("a convex shape has no volume");
  center /= volume;
  add_outer_product(center, -volume);
  btMatrix3x3 axes;
  second_moment.diagonalize(axes, 1e-6f, 30);
  const btScalar x = second_moment[0][0], y = second_moment[1][1], z = second_moment[2][2];
  return {nullptr, volume, btVector3(y + z, x + z, x + y) / volume, btTransform(axes, center)};
}

Solid make_hull(const std::vector<race::Vector>& points) {
  btConvexHullComputer hull;
  const auto shrink = [&](float by, float most_of_radius) {
    return hull.compute(points.at(0).data(), sizeof(race::Vector), int(points.size()), by,
                        most_of_radius);
  };
  shrink(0, 0);
  Solid solid = weigh(hull);
  const btScalar margin = shrink(kMargin, 0.25f);
  auto* shape = new btConvexHullShape;
  for (int i = 0; i < hull.vertices.size(); ++i)
    shape->addPoint(solid.frame.invXform(hull.vertices[i]), false);
  shape->setMargin(margin);
  shape->recalcLocalAabb();
  solid.shape = shape;
  return solid;
}

Solid make_solid(const race::Body& body) {
  using enum race::Body::Shape;
  if (body.shape == Ground) return {new btStaticPlaneShape({0, 1, 0}, 0)};
  if (body.shape == Convex) return make_hull(body.points);
  Solid solid;
  if (body.shape == Box) {
    solid.shape = new btBoxShape(to_bullet(body.size) / 2);
    solid.shape->setMargin(std::min(kMargin, solid.shape->getMargin()));
    solid.volume = body.size[0] * body.size[1] * body.size[2];
  } else {
    solid.shape = new btSphereShape(body.radius);
    solid.volume = 4 * SIMD_PI / 3 * body.radius * body.radius * body.radius;
  }
  solid.shape->calculateLocalInertia(1, solid.gyration);
  return solid;
}

btRigidBody* make_body(const race::Body& body, const Solid& solid) {
  const btScalar mass = body.dynamic ? solid.volume * body.material.density : 0;
  const auto [x, y, z, w] = body.rotation;
  const btTransform pose(btQuaternion(x, y, z, w).normalized(), to_bullet(body.position));
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, solid.shape, solid.gyration * mass);
  info.m_startWorldTransform = pose * solid.frame;
  // Bullet multiplies the two bodies' values.
  info.m_friction = std::sqrt(body.material.friction);
  info.m_restitution = std::sqrt(body.material.restitution);
  auto* made = new btRigidBody(info);
  const btVector3 spin = to_bullet(body.angular_velocity);
  made->setAngularVelocity(spin);
  made->setLinearVelocity(to_bullet(body.velocity) +
                          spin.cross(pose.getBasis() * solid.frame.getOrigin()));
  return made;
}

race::State state_of(const btRigidBody& body, const btTransform& frame) {
  const btTransform pose = body.getWorldTransform() * frame.inverse();
  const btQuaternion q = pose.getRotation();
  const btVector3 arm = pose.getOrigin() - body.getCenterOfMassPosition();
  return {.position = from_bullet(pose.getOrigin()),
          .rotation = {q.x(), q.y(), q.z(), q.w()},
          .velocity = from_bullet(body.getVelocityInLocalPoint(arm)),
          .sleeping = !body.isActive()};
}

}  // namespace

std::vector<race::State> race::simulate(const Scene& scene, const Stepper& run) {
  auto* configuration = new btDefaultCollisionConfiguration;
  auto* world =
      new btDiscreteDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                  new btSequentialImpulseConstraintSolver, configuration);
  world->setGravity(to_bullet(scene.gravity));
  std::vector<std::pair<btRigidBody*, btTransform>> bodies;
  for (const Body& body : scene.bodies) {
    const Solid solid = make_solid(body);
    btRigidBody* made = make_body(body, solid);
    if (!scene.sleep && body.dynamic) made->setActivationState(DISABLE_DEACTIVATION);
    world->addRigidBody(made);
    bodies.emplace_back(made, solid.frame);
  }

  run([&] { world->stepSimulation(scene.dt, 0); });
  std::vector<State> states;
  for (const auto& [body, frame] : bodies) states.push_back(state_of(*body, frame));
  return states;
}
