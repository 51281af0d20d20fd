// Bodies that are joined to each other, with all their joints solved at once and exactly.
#pragma once

#include <rubble/collection.hpp>
#include <span>
#include <vector>

#include "joints/joint.hpp"
#include "joints/sparse_ldl.hpp"

namespace rubble::joints {

/// Tension pulls a light link straight faster than a substep can follow (geometric stiffness:
/// Tournier et al., 2015; Andrews, Teichmann and Kry, 2017). Such a link drags this flywheel, which
/// damps its flutter. Slow motion carries the flywheel along, and so loses next to nothing.
struct Flywheel {
  double inertia = 0;  ///< What one substep feels of it.
  Vec3d velocity;

  /// Never adds energy.
  void resize(double new_inertia) {
    if (new_inertia > inertia) velocity *= inertia / new_inertia;
    inertia = new_inertia;
  }
  void follow(Vec3d driver) { velocity += (driver - velocity) * 0.25; }
};

/// A substep is begin(), push() once or more, move() and relax(): the RATTLE method (Andersen,
/// 1983), which keeps energy. Between the calls, others may change the links' velocities.
class Linkage {
 public:
  struct Link {
    uint32_t body = dynamics::kNone;
    Vec3d velocity{}, spin{};
    float mobility = 1;  ///< See Bracing. Set it before load().

    Vec3d position{}, local_center{};
    Quat rotation{};
    Mat3 local_inverse_inertia{};
    double inverse_mass = 0;
    Mat3d inverse_inertia{};  ///< In the world.
    Mat3d response{};         ///< The same, with the flywheel.
    Flywheel flywheel{};
    Vec3d drag{};  ///< The flywheel's impulse in this substep.
    double stiffness = 0, flutter = 0;
    Vec3d next_position{};
    Mat3d next_rotation{};
  };

  Linkage() = default;
  /// None of the joints is idle, and dynamic bodies connect them all.
  explicit Linkage(std::span<Joint* const> joints);

  /// Those that are dynamic.
  std::span<Link> links() { return std::span(links_).first(dynamic_count_); }

  void load(const dynamics::Bodies& bodies, float dt, float substep);
  /// The speed that a unit impulse at a link's point gives it along `direction`, as the joints and
  /// their limits now hold it; 1/kg. It spoils the velocities: load() again.
  double response(uint32_t body, Vec3d point, Vec3d direction);
  void begin();
  /// Makes the velocities such that the joints will hold at the end of the substep.
  void push();
  void move();
  /// Makes them such as the joints allow, where the bodies now are.
  void relax();
  void unload(dynamics::Bodies& bodies);

  void transfer(auto& archive, const auto& transfer_joint) {
    archive(links_, dynamic_count_, members_, rows_, has_loops_, factored_, least_inverse_mass_,
            dt_, substep_, matrix_, impulses_, excess_);
    for (Member& member : members_) transfer_joint(member.joint);
  }

 private:
  /// Where a row is on the staircase that relates its speed to its impulse.
  enum class State : uint8_t { AtLow, Forward, Driven, Backward, AtHigh };

  struct Row : Coordinate {
    uint32_t member = 0;
    State state = State::Forward;
    int reversals = 0, direction = 0;  // Of its changes of state, in this solve.
    double impulse = 0;                // In this substep.
    double bend = 0;  // What the path's curve adds to its mean speed over the substep.
    double last_bend = 0;
    double slowest = 0, fastest = 0, goal = 0, most = 0;  // From its limits and its motor.
    bool solved = false;  // Its speed is known and its impulse sought, not the other way round.
    double slack = 0;     // Added to its diagonal, for rows that others make redundant.

    void transfer(auto& archive) {
      archive(static_cast<Coordinate&>(*this), member, state, reversals, direction, impulse, bend,
              last_bend, slowest, fastest, goal, most, solved, slack);
    }
  };
  struct Member {
    Joint* joint;
    std::array<uint32_t, 2> links{};
    Range rows{};
    std::array<End, 2> ends{};
    Vec3d impulse{}, moment{};  // On b in this step, about its anchor.
    Vec3d pull{};               // The impulse in this substep.
    double tension = 0;         // N, in the last.
    Flywheel sway{};
  };

  // In linkage.cpp: where things are.
  /// At the links' next poses.
  End end_of(const Member& member, int side) const;
  /// Roughly, after the substep: near enough to count whole turns.
  double expected_position(const Member& member) const;
  void linearize();
  /// Returns how much the bends changed.
  double measure_bends();
  /// How readily one of a joint's links turns across its arm: an inverse inertia.
  double nimbleness(const Member& member, int side) const;
  /// Sizes the flywheels for the tension. If `only_if_short`, does nothing unless some are far
  /// too small; returns whether it did anything.
  bool steady(bool only_if_short);

  // In linkage_solve.cpp: the impulses.
  double speed_of(const Row& row) const;
  double coupling(const Row& first, const Row& second) const;
  void apply(Row& row, double impulse);
  void set_goals(bool pushing);
  void factor();
  void solve_linear(bool pushing);
  bool revise_states();
  bool break_weakest();
  void solve(bool pushing);

  std::vector<Link> links_;
  uint32_t dynamic_count_ = 0;
  std::vector<Member> members_;  // In the order of elimination.
  std::vector<Row> rows_;
  bool has_loops_ = false, factored_ = false;
  double least_inverse_mass_ = 0;
  double dt_ = 0, substep_ = 0;
  SparseLdl matrix_;
  std::vector<double> impulses_, excess_;
};

/// Sorts joints into linkages, leaving out those that are idle.
std::vector<Linkage> linkages_of(std::span<Joint* const> joints);

}  // namespace rubble::joints
