#include "rig.hpp"

#include <algorithm>
#include <numbers>

#include "adjust.hpp"
#include "collection/skeleton.hpp"

namespace rubble::importing {
namespace {

void require(const Result<void>& result) {
  if (!result) throw BadFile(result.error().message);
}

/// Which nodes are joints or are animated, or lie below one that is.
struct Roles {
  std::vector<bool> moves, is_carried;

  Roles(const DraftRig& rig, bool has_mesh) {
    const std::vector<Bone>& bones = rig.skeleton.bones;
    moves.resize(bones.size());
    for (const uint32_t joint : rig.joints) moves[joint] = true;
    for (const Clip& clip : rig.skeleton.clips)
      for (const Clip::Channel& channel : clip.channels) moves[channel.bone] = true;
    // Nodes and nothing else can only be meant as bones.
    if (!has_mesh && std::ranges::count(moves, true) == 0) moves.flip();
    is_carried = moves;
    for (size_t i = 0; i < bones.size(); ++i)
      if (bones[i].parent >= 0 && is_carried[bones[i].parent]) is_carried[i] = true;
  }
};

/// The triangles that bones carry.
rigging::Skin skin_of(const Draft& draft, const Roles& roles) {
  rigging::Skin skin;
  const std::vector<uint32_t>& movers = draft.rig->movers;
  std::vector<uint32_t> places(movers.size(), UINT32_MAX);
  for (Triangle triangle : draft.mesh.triangles) {
    if (!std::ranges::all_of(triangle, [&](uint32_t v) { return roles.is_carried[movers[v]]; }))
      continue;
    for (uint32_t& v : triangle) {
      if (places[v] == UINT32_MAX) {
        if (!is_finite(draft.mesh.positions[v])) throw BadFile("a vertex is not finite");
        places[v] = uint32_t(skin.positions.size());
        skin.positions.push_back(draft.mesh.positions[v]);
        skin.bones.push_back(movers[v]);
      }
      v = places[v];
    }
    skin.triangles.push_back(triangle);
  }
  return skin;
}

/// A root that applies `scale` and `up`.
Bone frame_of(const ImportOptions& options, std::string name) {
  constexpr float kHalf = std::numbers::sqrt2_v<float> / 2;
  constexpr Quat kTurns[] = {{0, 0, kHalf, kHalf}, {}, {-kHalf, 0, 0, kHalf}};
  return {.name = std::move(name),
          .rotation = kTurns[size_t(options.up)],
          .scale = Vec3{1, 1, 1} * float(options.scale)};
}

}  // namespace

uint32_t DraftRig::add_bone(std::string name, int32_t parent, const Affine& local) {
  const Quat rotation = rigging::rotation_of(local.linear);
  const Mat3d stretch = transposed(Mat3d(to_matrix(rotation))) * local.linear;
  skeleton.bones.push_back({std::move(name), parent, Vec3(local.offset), rotation,
                            Vec3(Vec3d{stretch.x.x, stretch.y.y, stretch.z.z})});
  return uint32_t(skeleton.bones.size() - 1);
}

Skeleton finish_skeleton(Draft& draft, const ImportOptions& options) {
  choose_parts(draft, options);
  scale_and_turn(draft.mesh, options);
  std::vector<Bone>& nodes = draft.rig->skeleton.bones;
  const Roles roles(*draft.rig, !draft.mesh.triangles.empty());
  if (std::ranges::count(roles.moves, true) == 0)
    throw BadFile("it has no skeleton: nothing in it is skinned or animated");
  rigging::Skin skin = skin_of(draft, roles);

  // Without a skin, the nodes below the last joints show where those end.
  std::vector<bool> kept = skin.triangles.empty() ? roles.is_carried : roles.moves;
  for (size_t i = nodes.size(); i-- > 0;)
    if (kept[i] && nodes[i].parent >= 0) kept[nodes[i].parent] = true;

  Skeleton skeleton{.clips = std::move(draft.rig->skeleton.clips)};
  if (options.scale != 1 || options.up != UpAxis::Y)
    skeleton.bones.push_back(frame_of(options, draft.path.stem().string()));
  const int32_t top = int32_t(skeleton.bones.size()) - 1;
  std::vector<int32_t> places(nodes.size());  // Of each node, or of the nearest kept above it.
  for (size_t i = 0; i < nodes.size(); ++i) {
    places[i] = nodes[i].parent = nodes[i].parent < 0 ? top : places[nodes[i].parent];
    if (!kept[i]) continue;
    places[i] = int32_t(skeleton.bones.size());
    skeleton.bones.push_back(std::move(nodes[i]));
  }
  for (Clip& clip : skeleton.clips)
    for (Clip::Channel& channel : clip.channels) channel.bone = places[channel.bone];
  for (uint32_t& bone : skin.bones) bone = places[bone];
  require(validate(skeleton));

  if (!skin.triangles.empty()) {
    require(rigging::fit_colliders(skeleton, skin));
    return skeleton;
  }
  require(fit_colliders(skeleton));
  if (top == 0) skeleton.bones[0].collider = {};
  for (size_t i = 0; i < nodes.size(); ++i)
    if (kept[i] && !roles.is_carried[i]) skeleton.bones[places[i]].collider = {};
  return skeleton;
}

}  // namespace rubble::importing
