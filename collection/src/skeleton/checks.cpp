#include "skeleton/checks.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace rubble {
namespace {

Error fault_in(const Skeleton& skeleton, size_t bone, const std::string& fault) {
  const std::string& name = skeleton.bones[bone].name;
  return {"bone " + (name.empty() ? std::to_string(bone) : '"' + name + '"') + ": " + fault};
}

bool is_usable(Vec3 value, bool) { return in_range(value); }
bool is_usable(Quat value, bool is_slope) {
  return is_slope ? std::isfinite(dot(value, value)) : is_rotation(value);
}

/// Null if there is none.
template <class T>
const char* fault_of(const Keys<T>& keys) {
  const bool cubic = keys.interpolation == Interpolation::Cubic;
  if (keys.values.size() != keys.times.size() * (cubic ? 3 : 1))
    return cubic ? "needs three values for each time" : "needs one value for each time";
  if (!std::ranges::all_of(keys.times, [](float time) { return std::abs(time) <= kLargest; }) ||
      !std::ranges::is_sorted(keys.times))
    return "needs times that are finite and ascend";
  for (size_t i = 0; i < keys.values.size(); ++i)
    if (!is_usable(keys.values[i], cubic && i % 3 != 1))
      return "has a value that is not finite, or a rotation of zero";
  return nullptr;
}

}  // namespace

Result<void> rigging::validate_tree(const Skeleton& skeleton) {
  if (skeleton.bones.empty()) return Error{"a skeleton needs at least one bone"};
  for (size_t i = 0; i < skeleton.bones.size(); ++i) {
    const Bone& bone = skeleton.bones[i];
    if (bone.parent < -1 || bone.parent >= int64_t(i))
      return fault_in(skeleton, i, "its parent must be an earlier bone, or -1");
    if (!in_range(bone.position) || !in_range(bone.scale))
      return fault_in(skeleton, i, "its position and scale must be finite and under 1e9");
    if (!is_rotation(bone.rotation))
      return fault_in(skeleton, i, "its rotation must be finite and not zero");
  }
  return {};
}

Result<void> rigging::validate(const Clip& clip, size_t bone_count) {
  for (const Clip::Channel& channel : clip.channels)
    for (const char* fault :
         {channel.bone < bone_count ? nullptr : "is for a bone that the skeleton lacks",
          fault_of(channel.position), fault_of(channel.rotation), fault_of(channel.scale)})
      if (fault)
        return Error{"clip \"" + clip.name + "\": the channel of bone " +
                     std::to_string(channel.bone) + " " + fault};
  return {};
}

Result<void> validate(const Skeleton& skeleton) {
  if (auto valid = rigging::validate_tree(skeleton); !valid) return valid;
  for (size_t i = 0; i < skeleton.bones.size(); ++i) {
    const Bone& bone = skeleton.bones[i];
    if (!bone.collider.parts.empty())
      if (auto valid = validate(Shape(bone.collider)); !valid)
        return fault_in(skeleton, i, valid.error().message);
    if (!in_range(bone.axis) || !std::isnormal(length_squared(bone.axis)))
      return fault_in(skeleton, i, "its axis must be finite, under 1e9 and not zero");
    if (!(bone.swing >= 0)) return fault_in(skeleton, i, "its swing must be zero or more");
    if (!(bone.min_twist <= bone.max_twist))
      return fault_in(skeleton, i, "its least twist must be no more than its greatest");
  }
  for (const Clip& clip : skeleton.clips)
    if (auto valid = rigging::validate(clip, skeleton.bones.size()); !valid) return valid;
  return {};
}

}  // namespace rubble
