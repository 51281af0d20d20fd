// How Standing learns what acts on each cluster.
#include "effects/fields.hpp"
#include "joints/joints.hpp"
#include "sorted.hpp"
#include "standing/record.hpp"
#include "standing/standing.hpp"

namespace rubble::standing {
namespace {

using dynamics::kNone;

/// Rubble with fewer pieces than this is left to the impacts while it is faster than this; m/s.
constexpr size_t kFewestWhileMoving = 32;
constexpr float kTumblingSpeed = 0.5f;
constexpr size_t kInspectionsPerSample = 64;

}  // namespace

Record* Standing::watch(uint32_t body) {
  Record* record = find_record(body);
  if (!record || record->watched) return record;
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  if (cluster.loose && cluster.pieces.size() < kFewestWhileMoving &&
      dynamics_.bodies.top_speed(body) > kTumblingSpeed)
    return nullptr;
  record->watched = true;
  watched_.push_back(body);
  return record;
}

void Standing::sample_contacts() {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const auto was_solved = [&](uint32_t body) {
    return bodies.is_awake(body) && bodies.is_dynamic(body);
  };
  for (const dynamics::Contact& contact : dynamics_.contacts) {
    if (contact.ghost || !(was_solved(contact.body_a) || was_solved(contact.body_b))) continue;
    for (const int side : {0, 1})
      if (Record* record = watch(side == 0 ? contact.body_a : contact.body_b))
        list_touches(dynamics_, contact, side, gravity_, record->touches);
  }
}

void Standing::sample_joints() {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const auto is_awake = [&](uint32_t body) { return body != kNone && bodies.is_awake(body); };
  joints_.all().for_each([&](JointId, const joints::Joint& joint) {
    if (joint.is_idle() || !(is_awake(joint.bodies[0]) || is_awake(joint.bodies[1]))) return;
    for (const int side : {0, 1}) {
      Record* record = watch(joint.bodies[side]);
      if (!record) continue;
      const Quat into = inverse(bodies.rotation[joint.bodies[side]]);
      const float sign = side == 0 ? -1 : 1;
      record->touches.push_back({joint.bodies[1 - side],
                                 {.piece = (side == 0 ? joint.options.a : joint.options.b).piece,
                                  .point = Vec3(joint.mounts[side].point),
                                  .force = into * Vec3(joint.force) * sign,
                                  .torque = into * Vec3(joint.torque) * sign}});
    }
  });
}

void Standing::follow_fields() {
  const auto reload = [&] {
    for (const uint32_t body : reloaded_)
      if (Record* record = watch(body)) record->reloaded = true;
  };
  reload();  // Those of the last step, which may have left the field since.
  fields_.take_reloaded(reloaded_);
  reload();
  for (const uint32_t body : reloaded_)
    if (Record* record = watch(body); record && record->fields.empty())
      list_field_loads(body, record->fields);
}

void Standing::list_field_loads(uint32_t body, std::vector<Push>& pushes) {
  const auto& nodes =
      destructibles_.all()[destructibles_.cluster_of(body)->destructible].network->nodes;
  const Quat into = inverse(dynamics_.bodies.rotation[body]);
  for (const effects::PieceLoad& load : fields_.loads_on(body))
    pushes.push_back({load.piece, nodes[load.piece].center, into * load.force, into * load.torque});
}

/// A sleeper that is removed or whisked away leaves no contact to tell of it.
void Standing::look_for_departures() {
  for (size_t i = 0; i < std::min(kInspectionsPerSample, records_.size()); ++i) {
    inspected_ = (inspected_ + 1) % uint32_t(records_.size());
    const Record* record = find_record(inspected_);
    if (record && !record->watched && record->burden.is_stale(inspected_, dynamics_.bodies))
      watch(inspected_);
  }
}

void Standing::sample() {
  sample_contacts();
  sample_joints();
  look_for_departures();
  sort_and_unique(watched_);
  std::erase_if(watched_, [&](uint32_t body) {
    Record* record = find_record(body);
    if (!record || !record->watched) return true;
    record->reloaded |= record->burden.update(record->touches, body, dynamics_.bodies, burden_);
    record->watched = record->reloaded;
    if (record->reloaded && time_ >= record->due) enqueue(body, *record, false);
    return !record->watched;
  });
}

}  // namespace rubble::standing
