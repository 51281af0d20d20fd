// Breaking for a game that keeps its own physics, here Bullet's. Bullet moves every body; rubble
// is told of blows and loads, and says which bodies to replace. See docs/hosted-breaking.md.
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <map>
#include <memory>
#include <rubble/breaker.hpp>
#include <vector>

#include "example.hpp"

using rubble::Breaker;
using rubble::ClusterId;
using rubble::Vec3;

constexpr float kStep = 1.0f / 120, kBallRadius = 0.15f, kBallMass = 110;

btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

/// One of Bullet's bodies. Its axes are its principal ones, which `axes` turns to rubble's frame.
struct Thing {
  Breaker::Movement movement() const {
    const btTransform frame = body->getWorldTransform() * axes.inverse();
    const btQuaternion q = frame.getRotation();
    return {from_bullet(frame.getOrigin()),
            {q.x(), q.y(), q.z(), q.w()},
            from_bullet(body->getLinearVelocity()),
            from_bullet(body->getAngularVelocity())};
  }
  void set(const Breaker::Movement& movement) const {
    const rubble::Quat q = movement.rotation;
    body->setCenterOfMassTransform(
        btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(movement.position)) * axes);
    body->setLinearVelocity(to_bullet(movement.velocity));
    body->setAngularVelocity(to_bullet(movement.angular_velocity));
  }
  /// Whether their bounds could meet within a step.
  bool is_near(const Thing& other) const {
    btVector3 low, high, other_low, other_high;
    body->getAabb(low, high);
    other.body->getAabb(other_low, other_high);
    const btVector3 path = (body->getLinearVelocity() - other.body->getLinearVelocity()) * kStep;
    return TestAabbAgainstAabb2(low - path.absolute(), high + path.absolute(), other_low,
                                other_high);
  }

  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::unique_ptr<btRigidBody> body;
  btTransform axes = btTransform::getIdentity();
  std::vector<uint32_t> pieces;  // For each hull.
  ClusterId leaving;             // It does not collide with this for now,
  bool lets_ball_pass = false;   // nor perhaps with the ball.
};

class Game : btCollisionDispatcher {
 public:
  explicit Game(btCollisionConfiguration& setup)
      : btCollisionDispatcher(&setup), world_(this, &broad_phase_, &solver_, &setup) {
    world_.setGravity({0, -9.81f, 0});
    enter(ground_, std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0), 0, {0, 0, 0}, {});
    enter(ball_, std::make_unique<btSphereShape>(kBallRadius), kBallMass,
          btVector3(1, 1, 1) * (0.4f * kBallMass * kBallRadius * kBallRadius),
          {.position = {0, 1.7f, -3}, .velocity = {0, 0, 20}});
  }

  /// Stands it on the ground, and anchors the pieces near that.
  void add_wall(const rubble::Collection& asset) {
    const float foot = asset.bounds().low.y;
    std::vector<uint32_t> anchored;
    for (uint32_t piece = 0; piece < asset.pieces().size(); ++piece)
      if (asset.pieces()[piece].center.y < foot + 0.2f) anchored.push_back(piece);
    apply(must(breaker_.add(asset, {.position = {0, -foot, 0}}, anchored)));
  }

  void step() {
    for (const auto& [id, thing] : clusters_) must(breaker_.set_movement(id, thing.movement()));
    report_blows();
    world_.stepSimulation(kStep, 0);
    report_loads();
    apply(must(breaker_.step(kStep)));
    for (auto& [id, thing] : clusters_) {
      thing.lets_ball_pass &= thing.is_near(ball_);
      if (thing.body->getLinearVelocity().length() < 1) thing.leaving = {};
    }
  }

  void report() const {
    const Breaker::Movement ball = ball_.movement();
    std::printf("%zu cracks, %zu bodies; the ball is %.0f m past the wall\n", cracks_,
                clusters_.size(), ball.position.z);
  }

 private:
  void enter(Thing& thing, std::unique_ptr<btCollisionShape> shape, float mass,
             const btVector3& inertia, const Breaker::Movement& movement) {
    thing.body = std::make_unique<btRigidBody>(mass, nullptr, shape.get(), inertia);
    thing.shapes.push_back(std::move(shape));
    thing.body->setUserPointer(&thing);
    thing.body->setFriction(0.77f);  // Bullet multiplies the two sides', which makes 0.6.
    thing.set(movement);
    world_.addRigidBody(thing.body.get());
  }

  void create(const Breaker::Cluster& cluster, bool lets_ball_pass) {
    Thing& thing = clusters_[cluster.id];
    const rubble::Mat3& m = cluster.inertia;
    btMatrix3x3 inertia(m.x.x, m.y.x, m.z.x, m.x.y, m.y.y, m.z.y, m.x.z, m.y.z, m.z.z);
    inertia.diagonalize(thing.axes.getBasis(), 1e-5f, 20);
    auto compound = std::make_unique<btCompoundShape>();
    for (const Breaker::Hull& hull : cluster.hulls) {
      thing.shapes.push_back(std::make_unique<btConvexHullShape>(
          &hull.points[0].x, int(hull.points.size()), int(sizeof(Vec3))));
      thing.shapes.back()->setMargin(0.001f);
      compound->addChildShape(thing.axes.inverse(), thing.shapes.back().get());
      thing.pieces.push_back(hull.piece);
    }
    thing.leaving = cluster.leaving;
    thing.lets_ball_pass = lets_ball_pass;
    enter(thing, std::move(compound), cluster.fixed ? 0 : cluster.mass,
          {inertia[0][0], inertia[1][1], inertia[2][2]}, cluster.movement);
  }

  void apply(const Breaker::Changes& changes) {
    bool passes = changes.rebound && changes.rebound->passes;
    for (const ClusterId id : changes.removed) {
      passes |= clusters_.at(id).lets_ball_pass;
      world_.removeRigidBody(clusters_.at(id).body.get());
      clusters_.erase(id);
    }
    for (const Breaker::Cluster& cluster : changes.created) create(cluster, passes);
    // What is leaving a wall that has broken again is now leaving the most of it.
    const auto heaviest = std::ranges::max_element(changes.created, {}, &Breaker::Cluster::mass);
    for (auto& [id, thing] : clusters_)
      if (heaviest != changes.created.end() &&
          std::ranges::count(changes.removed, thing.leaving) > 0)
        thing.leaving = heaviest->id;
    cracks_ += changes.breaks.size();
  }

  /// Before Bullet's solver has taken the speed out of them.
  void report_blows() {
    std::vector<ClusterId> targets;
    for (const auto& [id, thing] : clusters_)
      if (thing.pieces.size() > 1) targets.push_back(id);
    for (const ClusterId id : targets) {
      const Thing& thing = clusters_.at(id);
      const bool by_ball = !thing.lets_ball_pass && thing.is_near(ball_);
      const Breaker::Body ball{rubble::Sphere{kBallRadius}, kBallMass, 0.6f, ball_.movement()};
      const Breaker::Changes changes = must(breaker_.strike(
          {id, by_ball ? ball : Breaker::Body{.shape = rubble::Plane{}}, {}, {}, kStep}));
      if (by_ball && changes.rebound) ball_.set(changes.rebound->movement);
      apply(changes);
    }
  }

  /// The forces of Bullet's contacts on what is still anchored, such as debris lying on it.
  void report_loads() {
    std::map<const void*, std::vector<Breaker::Load>> loads;
    for (int i = 0; i < getNumManifolds(); ++i) {
      const btPersistentManifold& contacts = *getManifoldByIndexInternal(i);
      const bool first = contacts.getBody0()->isStaticObject();
      const Thing& thing = thing_of(first ? contacts.getBody0() : contacts.getBody1());
      if (thing.pieces.empty() || !thing.body->isStaticObject()) continue;
      for (int j = 0; j < contacts.getNumContacts(); ++j) {
        const btManifoldPoint& point = contacts.getContactPoint(j);
        if (point.getLifeTime() < 10) continue;  // It is not a lasting one yet.
        const float force = (first ? 1 : -1) * point.getAppliedImpulse() / kStep;
        loads[&thing].push_back({thing.pieces[first ? point.m_index0 : point.m_index1],
                                 from_bullet(point.getPositionWorldOnB()),
                                 from_bullet(point.m_normalWorldOnB * force)});
      }
    }
    for (const auto& [id, thing] : clusters_)
      if (thing.body->isStaticObject()) must(breaker_.set_loads(id, loads[&thing]));
  }

  static const Thing& thing_of(const btCollisionObject* body) {
    return *static_cast<const Thing*>(body->getUserPointer());
  }
  bool ignores(const Thing& thing, const Thing& other) const {
    const auto left = clusters_.find(thing.leaving);
    return (thing.lets_ball_pass && &other == &ball_) ||
           (left != clusters_.end() && &left->second == &other);
  }
  bool needsCollision(const btCollisionObject* a, const btCollisionObject* b) override {
    return !ignores(thing_of(a), thing_of(b)) && !ignores(thing_of(b), thing_of(a)) &&
           btCollisionDispatcher::needsCollision(a, b);
  }

  Breaker breaker_ = must(Breaker::create());
  Thing ground_, ball_;
  std::map<ClusterId, Thing> clusters_;
  size_t cracks_ = 0;
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_;
};

int main(int argc, char** argv) {
  if (argc != 2) fail({"usage: bullet_host ASSET.rgc"});
  btDefaultCollisionConfiguration setup;
  Game game(setup);
  game.add_wall(must(rubble::load_collection(argv[1])));
  for (int step = 0; step < 240; ++step) game.step();
  game.report();
}
