// What a SceneWorld answers from the game's own copy.
#include <algorithm>

#include "scene/bridge.hpp"
#include "solver/checks.hpp"

namespace rubble {
namespace {

using namespace scene;

Result<const Record*> present(View& view, const Proxy& proxy) {
  const Record* record = view.find(proxy);
  if (!record || !record->is_live()) return stale(proxy);
  if (record->stage == Record::Stage::Coming) return Error{"it is not in the world yet"};
  return record;
}

template <class T>
std::span<const T> rows_of(View& view, const Proxy& proxy, bool ProxyOptions::*wish,
                           std::vector<T> Record::*rows) {
  const auto record = present(view, proxy);
  return record && (*record)->options.*wish ? std::span((*record)->*rows) : std::span<const T>();
}

Error unwanted(const char* option) {
  return {std::string("it has not been sent: that needs `") + option + "` in the proxy's options"};
}

Result<const Record*> present_part(View& view, BodyOrPiece what) {
  auto record = present(view, whole_of(what));
  if (!record || what.piece < (*record)->parts.size()) return record;
  return checks::of_index("piece", what.piece, (*record)->parts.size()).error();
}

Result<PieceState> state_of(View& view, BodyOrPiece what) {
  const auto record = present_part(view, what);
  if (!record) return record.error();
  if (what.piece >= (*record)->states.size()) return unwanted("state");
  return (*record)->states[what.piece];
}

QueryFilter for_copy(View& view, QueryFilter filter) {
  const auto ignored = present(view, filter.ignore);
  filter.ignore = ignored ? std::get<BodyId>((*ignored)->handle) : BodyId{};
  return filter;
}

Result<std::vector<Hit>> named(const View& view, Result<std::vector<Hit>> hits) {
  if (hits)
    for (Hit& hit : *hits) hit.what = view.name_of(hit.what);
  return hits;
}

}  // namespace

SceneWorld::SceneWorld(std::unique_ptr<Bridge> bridge) : bridge_(std::move(bridge)) {}
SceneWorld::~SceneWorld() = default;

const Events& SceneWorld::events() const { return bridge_->view.events; }
std::span<const CommandError> SceneWorld::errors() const { return bridge_->view.errors; }
std::span<const Proxy> SceneWorld::added() const { return bridge_->view.added; }
std::span<const Proxy> SceneWorld::removed() const { return bridge_->view.removed; }
std::span<const BodyOrPiece> SceneWorld::moved() const { return bridge_->view.moved; }
const FrameStats& SceneWorld::stats() const { return bridge_->view.stats; }
double SceneWorld::time() const { return bridge_->view.time; }

bool SceneWorld::contains(Proxy proxy) const {
  const Record* record = bridge_->view.find(proxy);
  return record && record->is_live();
}

void* SceneWorld::user(Proxy proxy) const {
  const Record* record = bridge_->view.find(proxy);
  if (record && record->bone.character) return user(record->bone.character);
  return record ? record->options.user : nullptr;
}

std::optional<CharacterBone> SceneWorld::bone_of(BodyId body) const {
  const Record* record = bridge_->view.find(body);
  return record && record->bone.character ? std::optional(record->bone) : std::nullopt;
}

Result<Transform> SceneWorld::pose(BodyOrPiece what) const {
  const auto record = present_part(bridge_->view, what);
  if (!record) return record.error();
  if (!(*record)->options.poses) return unwanted("poses");
  return (*record)->poses[what.piece];
}

std::span<const Transform> SceneWorld::piece_transforms(DestructibleId destructible) const {
  return rows_of(bridge_->view, destructible, &ProxyOptions::poses, &Record::poses);
}

std::span<const float> SceneWorld::piece_scales(DestructibleId destructible) const {
  return rows_of(bridge_->view, destructible, &ProxyOptions::poses, &Record::scales);
}

std::span<const Transform> SceneWorld::bone_transforms(CharacterId character) const {
  return rows_of(bridge_->view, character, &ProxyOptions::poses, &Record::poses);
}

std::span<const uint8_t> SceneWorld::broken_bonds(DestructibleId destructible) const {
  return rows_of(bridge_->view, destructible, &ProxyOptions::bonds, &Record::bonds);
}

Result<Collection> SceneWorld::collection(DestructibleId destructible) const {
  const auto record = present(bridge_->view, destructible);
  if (!record) return record.error();
  return (*record)->form.collection();
}

Result<BodyState> SceneWorld::body(BodyId body) const {
  const auto state = state_of(bridge_->view, body);
  if (!state) return state.error();
  return BodyState{state->center,           state->rotation, state->velocity,
                   state->angular_velocity, state->mass,     state->sleeping};
}

Result<PieceState> SceneWorld::piece(DestructibleId destructible, uint32_t piece) const {
  return state_of(bridge_->view, {destructible, piece});
}

Result<JointState> SceneWorld::joint(JointId joint) const {
  const auto record = present(bridge_->view, joint);
  if (!record) return record.error();
  const std::optional<JointState>& state = (*record)->joint;
  if (!state || !(*record)->options.state) return unwanted("state");
  return *state;
}

Result<std::vector<Hit>> SceneWorld::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  View& view = bridge_->view;
  return named(view, view.copy.cast_ray(ray, for_copy(view, filter)));
}

Result<std::vector<Hit>> SceneWorld::sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                           const QueryFilter& filter) const {
  View& view = bridge_->view;
  return named(view, view.copy.sweep(shape, rotation, ray, for_copy(view, filter)));
}

Result<std::vector<BodyOrPiece>> SceneWorld::overlap(const Shape& shape, const Transform& pose,
                                                     const QueryFilter& filter) const {
  View& view = bridge_->view;
  auto found = view.copy.overlap(shape, pose, for_copy(view, filter));
  if (!found) return found;
  for (BodyOrPiece& what : *found) what = view.name_of(what);
  std::sort(found->begin(), found->end());
  return found;
}

}  // namespace rubble
