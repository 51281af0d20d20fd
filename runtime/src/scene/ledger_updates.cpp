// What each proxy wants to be told, and has not been.
#include <algorithm>
#include <tuple>

#include "scene/ledger.hpp"

namespace rubble::scene {
namespace {

auto members_of(const Move& move) {
  const PieceState& s = move.state;
  return std::tie(s.center, s.rotation, s.velocity, s.angular_velocity, s.mass, s.cluster, s.fixed,
                  s.sleeping, s.removed, s.anchored, move.scale, move.query_layers);
}

PieceState state_of(const World& world, BodyOrPiece what, bool whole) {
  if (what.destructible) {
    if (whole) return *world.piece(what.destructible, what.piece);
    const Transform& pose = world.piece_transforms(what.destructible)[what.piece];
    return {pose.position, pose.rotation};
  }
  const BodyState body = *world.body(what.body);
  if (!whole) return {body.position, body.rotation};
  return {.center = body.position,
          .rotation = body.rotation,
          .velocity = body.velocity,
          .angular_velocity = body.angular_velocity,
          .mass = body.mass,
          .sleeping = body.sleeping};
}

}  // namespace

void Ledger::tell(Link& link, const Move& move) {
  std::optional<Move>& told = link.told[move.part];
  if (!told || members_of(*told) != members_of(move)) told = open_.moves.emplace_back(move);
}

void Ledger::tell_parts() {
  Proxy handle;
  Link* link = nullptr;
  for (const BodyOrPiece what : tracker_.touched) {
    if (whole_of(what) != handle) link = find_in(links_, handle = whole_of(what));
    if (!link || what.piece >= link->told.size()) continue;

    ProxyOptions wanted = link->options;
    if (const CharacterId character = link->bone.character) {
      const Link* owner = find_in(links_, character);
      wanted.queries = owner && owner->options.queries;
      wanted.state = owner && owner->options.state;
      wanted.poses = false;
    }
    const std::optional<Move>& told = link->told[what.piece];
    // One last move takes it out of the game's queries.
    if (wanted.poses || wanted.queries || wanted.state || !told || told->query_layers != 0)
      tell(*link, {link->name, what.piece, state_of(world_, what, wanted.state),
                   what.body ? 1 : world_.piece_scales(what.destructible)[what.piece],
                   wanted.queries ? tracker_.query_layers(what) : 0, wanted.state});
    if (link->bone.character) jumped_.insert(link->bone.character);
  }
  tracker_.touched.clear();
}

void Ledger::tell_bones(CharacterId character) {
  Link* link = find_in(links_, character);
  if (!link || !link->options.poses) return;
  const auto poses = characters_.at(character).bone_transforms(world_);
  if (!poses || poses->size() != link->told.size()) return;
  for (uint32_t bone = 0; bone < poses->size(); ++bone)
    tell(*link, {character, bone, {(*poses)[bone].position, (*poses)[bone].rotation}});
}

void Ledger::tell_bonds(DestructibleId handle) {
  Link& link = links_.at(handle);
  const std::span<const uint8_t> broken = world_.broken_bonds(handle);
  if (std::ranges::equal(broken, link.told_bonds)) return;
  link.told_bonds.assign(broken.begin(), broken.end());
  open_.bonds.emplace_back(link.name, link.told_bonds);
}

void Ledger::tell_fields_and_joints() {
  for (auto next = fields_and_joints_.begin(); next != fields_and_joints_.end();) {
    const Proxy handle = *next++;
    if (const auto* field = std::get_if<FieldId>(&handle)) {
      if (!tracker_.exists(*field)) unlink(handle);
    } else if (!tracker_.exists(std::get<JointId>(handle))) {
      unlink(handle);
    } else if (const Link& link = links_.at(handle); link.options.state) {
      if (const auto state = world_.joint(std::get<JointId>(handle)))
        open_.joints.emplace_back(link.name, *state);
    }
  }
}

void Ledger::close(bool stepped) {
  if (stepped || std::exchange(doubtful_, false)) {
    std::set<DestructibleId> touched;
    for (const BodyOrPiece what : tracker_.touched)
      if (bonded_.contains(what.destructible)) touched.insert(what.destructible);
    for (const DestructibleId handle : stepped ? touched : bonded_) tell_bonds(handle);
    tell_parts();
    if (stepped) jumped_.merge(std::exchange(animated_, {}));
    for (const CharacterId character : std::exchange(jumped_, {})) tell_bones(character);
    tell_fields_and_joints();
  } else if (open_.presences.empty()) {
    return;
  }
  open_.stepped = stepped;
  closed_.push_back(std::exchange(open_, {}));
}

}  // namespace rubble::scene
