#include "breaking/wave.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "breaking/impact.hpp"

namespace rubble::breaking {
namespace {

/// Bodies pass each other by at most this share of a piece between searches for contacts.
constexpr float kTravel = 0.1f;
constexpr int kMostStepsBetweenSearches = 32;

/// The blow is over while the contact force is under this share of its peak.
constexpr float kLull = 0.25f;
/// A wave ends after a lull of one crossing, or of this many steps with every spring calm.
constexpr int kCalmSteps = 16;
constexpr float kMostCrossings = 16;
/// Springs stay where the faces were, so they hold only while motion is small. A striker that is in
/// by this share of a piece and still going is let go, or it would wedge loose pieces into the
/// hole.
constexpr float kPierced = 0.15f;
/// Likewise, what crumbles against something immovable goes on in a new wave after this share,
/// once the wave has crossed it this often.
constexpr float kCrushed = 0.75f, kRingings = 4;

/// A passing striker or a fragment only widens a hole, so its wave matters within this many of its
/// diameters.
constexpr float kRim = 3;
/// In an anchored target, a passing striker moves only the pieces within this share of its
/// diagonal, and one piece more.
constexpr float kConfines = 0.7f;

/// A striker bears down on a held target while it keeps this share of its speed into it, and they
/// have been apart for under this many crossings.
constexpr float kBearing = 0.25f, kMostParted = 2;

// Costs, in spring steps.
constexpr uint64_t kPartyWork = 32, kContactWork = 12;

/// Whether the striker is passing, or is a fragment of the target.
bool is_local(const Body& target, const Body& striker, Load load) {
  return load == Load::Passage || target.cluster.broken.data() == striker.cluster.broken.data();
}

/// Tells when the blow is over.
class Lull {
 public:
  void record(float impulse, bool calm, float dt) {
    peak_ = std::max(peak_, impulse);
    const bool quiet = impulse <= kLull * peak_;
    time_ = quiet ? time_ + dt : 0;
    calm_steps_ = quiet && calm ? calm_steps_ + 1 : 0;
  }
  bool is_over(float crossing, bool touching) const {
    if (peak_ == 0 && touching) return time_ >= crossing;
    return time_ >= crossing || calm_steps_ >= kCalmSteps;
  }

 private:
  float peak_ = 0, time_ = 0;
  int calm_steps_ = 0;
};

}  // namespace

void Wave::start(std::span<const Body> bodies, Load load) {
  count_ = bodies.size();
  while (parties_.size() < count_) parties_.push_back({.lattice = Lattice(simd_)});
  meetings_.resize(parties_.size());
  vicinities_.resize(parties_.size());
  for (size_t i = 0; i < count_; ++i) {
    Party& party = parties_[i];
    Body& body = party.body = bodies[i];
    // Floats are finest near the origin.
    body.pose.position -= bodies[0].center_at(0);
    party.struck.clear();
    if (body.can_break())
      party.lattice.reset(body.cluster, body.bounds.center());
    else if (body.mass > 0)
      party.lattice.reset(body.cluster, body.center, 1 / body.mass, invert_inertia(body.inertia));
    else
      party.lattice.reset(body.cluster, body.center, 0, {});
    if (i > 0) meetings_[i - 1].start({parties_.data(), &party}, load);
  }
  const Body &target = bodies[0], &striker = bodies[1];
  if (load == Load::Passage && target.mass == 0)
    parties_[0].lattice.confine(
        inverse(target.pose) * striker.center_at(0),
        kConfines * length(striker.bounds.size()) + target.cluster.piece_size());
  time_ = horizon_ = 0;
  work_ = tail_steps_ = 0;
  bent_ = false;
  rows_.clear();
}

Wave::Schedule Wave::plan(Load load) const {
  Schedule schedule{.dt = std::numeric_limits<float>::max()};
  float speed = 0, size = std::numeric_limits<float>::max();
  for (const Party& party : parties()) {
    const Body& body = party.body;
    speed = std::max(speed, passing_speed(parties_[0].body, body));
    if (!body.can_break()) continue;
    const Network& network = *body.cluster.network;
    size = std::min(size, body.cluster.piece_size());
    schedule.dt = std::min(schedule.dt, network.time_step);
    schedule.crossing =
        std::max(schedule.crossing, length(body.bounds.size()) / network.wave_speed);
  }
  const Body &target = parties_[0].body, &striker = parties_[1].body;
  if (is_local(target, striker, load))
    schedule.crossing = std::min(schedule.crossing, kRim * length(striker.bounds.size()) /
                                                        target.cluster.network->wave_speed);
  const float mass =
      target.mass > 0 ? striker.mass / (1 + striker.mass / target.mass) : striker.mass;
  const float quarter_period =
      std::numbers::pi_v<float> / 2 *
      std::sqrt(mass / contact_stiffness(target, striker,
                                         {target.cluster.pieces[0],
                                          striker.is_cluster() ? striker.cluster.pieces[0] : 0}));
  schedule.stopping = speed * quarter_period > size ? size / speed : quarter_period;

  schedule.speed = speed;
  const float travel = kTravel * size;
  if (speed * schedule.dt > travel) schedule.dt = travel / speed;
  const float stride = speed * schedule.dt;
  schedule.steps_between_searches = stride * kMostStepsBetweenSearches <= travel
                                        ? kMostStepsBetweenSearches
                                        : std::max(1, int(travel / stride));
  // A struck piece may fly at twice the striker's speed.
  schedule.margin = 2 * stride * float(schedule.steps_between_searches) + 0.2f * travel;
  return schedule;
}

void Wave::find_contacts(const Schedule& schedule, size_t first) {
  const bool outgrown = time_ >= horizon_;
  if (outgrown) horizon_ = 2 * time_ + schedule.stopping + schedule.dt;
  for (size_t i = first; i < count_; ++i) {
    Vicinity& near = vicinities_[i - 1];
    // A struck piece may fly at twice the striker's speed.
    if (outgrown)
      near.narrow(parties_[0].body, parties_[i].body,
                  3 * schedule.speed * horizon_ + schedule.margin);
    meetings_[i - 1].refresh(
        finder_.find({near.target(), time_, &parties_[0].lattice},
                     {near.striker(), time_, &parties_[i].lattice}, schedule.margin),
        time_);
    work_ += finder_.work();
  }
}

bool Wave::is_pierced() const {
  const Party &target = parties_[0], &striker = parties_[1];
  const Body& body = striker.body;
  if (target.lattice.breaks().empty() || body.can_break() || body.mass == 0 ||
      striker.struck.empty())
    return false;
  const Vec3 coasting = body.velocity.linear - target.body.velocity.at(body.center_at(0));
  const Vec3 velocity = coasting + body.pose.rotation * striker.lattice.velocity(0).linear;
  const Vec3 travel =
      coasting * time_ + body.pose.rotation * striker.lattice.displacement(0).linear;
  return dot(velocity, normalized(coasting)) > piercing_speed(*target.body.cluster.network) &&
         length(travel) > kPierced * target.body.cluster.piece_size();
}

bool Wave::is_bearing_down() {
  const Party &target = parties_[0], &striker = parties_[1];
  const Body& body = striker.body;
  if (body.mass == 0 || body.can_break() || (target.body.mass > 0 && count_ == 2)) return false;
  Vec3 pushed;
  for (const Push& push : meetings_[0].pushes()) pushed += push.impulse;
  const Vec3 change = body.pose.rotation * striker.lattice.velocity(0).linear;
  return dot(body.velocity.linear + change, pushed) <
         kBearing * std::min(dot(body.velocity.linear, pushed), 0.0f);
}

void Wave::run(std::span<const Body> bodies, Load load) {
  start(bodies, load);
  const Schedule schedule = plan(load);
  dt_ = schedule.dt;
  Lull lull;
  bool pierced = false;
  float last_push = 0;  // Of the striker.
  for (int step = 0; time_ < kMostCrossings * schedule.crossing && work_ < kMostWork; ++step) {
    if (step % schedule.steps_between_searches == 0) find_contacts(schedule, pierced ? 2 : 1);

    bool calm = true, touching = false;
    float impulse = 0;
    for (Party& party : parties()) {
      calm &= party.lattice.kick(schedule.dt);
      work_ += party.lattice.spring_count() + kPartyWork;
    }
    for (Meeting& meeting : meetings().subspan(pierced ? 1 : 0)) {
      const float pushed = meeting.push(schedule.dt);
      if (pushed > 0 && &meeting == meetings_.data()) last_push = time_;
      impulse += pushed;
      touching |= meeting.contact_count() > 0;
      work_ += meeting.contact_count() * kContactWork;
    }
    for (Party& party : parties()) party.lattice.drift(schedule.dt);

    time_ = float(step + 1) * schedule.dt;
    lull.record(impulse, calm, schedule.dt);
    const bool loading = load == Load::Press && touching && breaks(0).empty();
    if (!loading && lull.is_over(schedule.crossing, touching)) {
      // A beam gives way at first, and takes many crossings to bend as far as it can.
      const bool bending = !pierced && !is_local(bodies[0], bodies[1], load) &&
                           time_ - last_push < kMostParted * schedule.crossing && is_bearing_down();
      if (!bending) break;
      bent_ = true;
    }
    if (load == Load::Blow && bodies[1].mass == 0 && !breaks(0).empty() &&
        time_ > kRingings * schedule.crossing &&
        schedule.speed * time_ > kCrushed * bodies[0].cluster.piece_size())
      break;
    pierced = pierced || (time_ >= schedule.stopping && is_pierced());
    if (!pierced) continue;
    if (time_ >= schedule.crossing) break;
    if (work_ > kStepWork && bodies[0].mass == 0) {
      tail_steps_ = uint32_t((schedule.crossing - time_) / dt_);
      break;
    }
  }
  for (Party& party : parties()) {
    std::sort(party.struck.begin(), party.struck.end());
    party.struck.erase(std::unique(party.struck.begin(), party.struck.end()), party.struck.end());
  }
}

Tail Wave::take_tail() {
  return {std::exchange(parties_[0].lattice, Lattice(simd_)), dt_, std::exchange(tail_steps_, 0)};
}

void Wave::list_movers(const Party& party) {
  const Body& body = party.body;
  const Mat3 turn = to_matrix(body.pose.rotation);
  const bool still = body.mass == 0 && body.velocity == Twist{};
  const auto add = [&](uint32_t piece, float mass, Vec3 center, const Mat3& inertia) {
    velocities_.emplace_back();
    if (still && party.lattice.node_of(piece) == Lattice::kNoNode) return;
    mover_rows_.push_back(uint32_t(velocities_.size() - 1));
    const Twist before{body.velocity.at(turn * (center - body.center)), body.velocity.angular};
    const Twist change = party.lattice.velocity_of(piece);
    const Twist after{before.linear + turn * change.linear, before.angular + turn * change.angular};
    movers_.push_back({mass, body.pose * center, turn * inertia * transposed(turn), before, after});
  };
  if (!body.is_cluster()) add(0, body.mass, body.center, body.inertia);
  for (const uint32_t piece : body.cluster.pieces) {
    const Node& node = body.cluster.network->nodes[piece];
    add(piece, node.mass, node.center, node.inertia);
  }
}

void Wave::settle() {
  bool held = false, driven = false;
  movers_.clear();
  mover_rows_.clear();
  velocities_.clear();
  for (const Party& party : parties()) {
    const auto first = uint32_t(velocities_.size());
    list_movers(party);
    rows_.push_back({first, uint32_t(velocities_.size()) - first});
    if (party.body.mass > 0) continue;
    held = true;
    driven |= party.body.velocity != Twist{};
  }
  if (!held) restore_momentum(movers_);
  const float share = driven ? 1 : limit_energy(movers_);
  for (Meeting& meeting : meetings())
    for (Push& push : meeting.pushes()) push.impulse *= share;
  for (size_t i = 0; i < movers_.size(); ++i) velocities_[mover_rows_[i]] = movers_[i].after;
}

std::span<const Push> Wave::pushes(size_t body) {
  if (rows_.empty()) settle();
  return meetings_[body - 1].pushes();
}

std::span<const Twist> Wave::velocities(size_t body) {
  if (rows_.empty()) settle();
  return rows_[body].of(velocities_);
}

}  // namespace rubble::breaking
