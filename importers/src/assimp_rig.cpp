#include "assimp_rig.hpp"

#include <span>

#include "text.hpp"

namespace rubble::importing {
namespace {

Vec3 converted(const aiVector3D& v) { return {float(v.x), float(v.y), float(v.z)}; }
Quat converted(const aiQuaternion& q) { return {float(q.x), float(q.y), float(q.z), float(q.w)}; }

template <class Key>
auto keys_of(const Key* first, unsigned count, double ticks_per_second) {
  Keys<decltype(converted(first->mValue))> keys;
  for (const Key& key : std::span(first, first ? count : 0)) {
    keys.times.push_back(float(key.mTime / ticks_per_second));
    keys.values.push_back(converted(key.mValue));
  }
  return keys;
}

}  // namespace

AssimpRig::AssimpRig(const aiScene& scene, const Affine& frame, Draft& draft)
    : draft_(draft), rig_(*draft.rig) {
  add_node(*scene.mRootNode, -1, frame, 0);
  for (unsigned i = 0; i < scene.mNumAnimations; ++i) add_clip(*scene.mAnimations[i]);
}

void AssimpRig::add_node(const aiNode& node, int32_t parent, const Affine& local, int depth) {
  if (depth > kMaxDepth) throw BadFile("its nodes are " + kTooDeep);
  const uint32_t bone = by_node_[&node] = rig_.add_bone(node.mName.C_Str(), parent, local);
  by_name_.emplace(node.mName.C_Str(), bone);
  frames_.push_back(parent < 0 ? local : frames_[parent] * local);
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_node(*child, int32_t(bone), to_affine(child->mTransformation), depth + 1);
}

void AssimpRig::add_clip(const aiAnimation& source) {
  constexpr double kUsualTicks = 25;
  const double ticks = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : kUsualTicks;
  Clip clip{source.mName.C_Str()};
  if (clip.name.empty()) clip.name = "clip_" + std::to_string(rig_.skeleton.clips.size());
  for (const aiNodeAnim* channel : std::span(source.mChannels, source.mNumChannels)) {
    const auto bone = by_name_.find(channel->mNodeName.C_Str());
    if (bone == by_name_.end()) continue;
    clip.channels.push_back({bone->second,
                             keys_of(channel->mPositionKeys, channel->mNumPositionKeys, ticks),
                             keys_of(channel->mRotationKeys, channel->mNumRotationKeys, ticks),
                             keys_of(channel->mScalingKeys, channel->mNumScalingKeys, ticks)});
  }
  rig_.skeleton.clips.push_back(std::move(clip));
}

void AssimpRig::place(const aiNode& node, const aiMesh& source, Mesh surface, uint32_t part) {
  struct Blend {
    Vec3d sum{};
    double total = 0, most = 0;
  };
  const uint32_t own = by_node_.at(&node);
  std::vector<Blend> blends(surface.positions.size());
  std::vector<uint32_t> movers(blends.size(), own);
  for (const aiBone* joint : std::span(source.mBones, source.mNumBones)) {
    const auto bone = by_name_.find(joint->mName.C_Str());
    if (bone == by_name_.end())
      throw BadFile("a skin uses the missing joint " + quote(joint->mName.C_Str()));
    rig_.joints.insert(bone->second);
    const Affine transform = frames_[bone->second] * to_affine(joint->mOffsetMatrix);
    for (unsigned i = 0; joint->mWeights && i < joint->mNumWeights; ++i) {
      const uint32_t v = joint->mWeights[i].mVertexId;
      const double weight = joint->mWeights[i].mWeight;
      if (v >= blends.size()) throw BadFile("a skin uses a vertex that its mesh lacks");
      blends[v].sum += transform * Vec3d(surface.positions[v]) * weight;
      blends[v].total += weight;
      if (weight > blends[v].most) movers[v] = bone->second;
      blends[v].most = std::max(blends[v].most, weight);
    }
  }
  for (size_t v = 0; v < blends.size(); ++v)
    surface.positions[v] = Vec3(blends[v].total > 0 ? blends[v].sum / blends[v].total
                                                    : frames_[own] * Vec3d(surface.positions[v]));
  draft_.place(surface, {}, part);
  rig_.movers.insert(rig_.movers.end(), movers.begin(), movers.end());
}

}  // namespace rubble::importing
