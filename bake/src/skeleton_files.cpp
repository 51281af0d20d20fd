#include "skeleton_files.hpp"

#include <rubble/import.hpp>

#include "job.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

/// The first bone or clip of that name.
template <class T>
Result<T*> find_named(std::vector<T>& things, const std::string& name, const std::string& kind) {
  std::vector<std::string_view> names;
  for (T& thing : things) {
    if (thing.name == name) return &thing;
    names.push_back(thing.name);
  }
  return Error{"no " + kind + " is named " + in_quotes(name) + "; " +
               (names.empty() ? "the file has none" : suggestion(name, names))};
}

void apply(const SceneFile::BoneChange& change, Bone& bone) {
  if (change.collider) {
    const auto* compound = std::get_if<Compound>(&*change.collider);
    bone.collider = compound ? *compound : Compound{{{*change.collider}}};
  }
  bone.axis = change.axis.value_or(bone.axis);
  bone.swing = change.swing.value_or(bone.swing);
  if (change.twist) {
    bone.min_twist = change.twist->low;
    bone.max_twist = change.twist->high;
  }
}

}  // namespace

Result<void> load_skeleton(SceneFile::Character& entry, const JobContext& context) {
  ImportOptions importing = entry.importing;
  importing.warnings = context.warnings;
  Result<Skeleton> imported = import_skeleton(entry.file, importing);
  if (!imported) return at(entry.place, imported.error());
  Skeleton& skeleton = entry.skeleton = std::move(*imported);

  if (entry.clip_name) {
    const Result<Clip*> clip = find_named(skeleton.clips, *entry.clip_name, "clip");
    if (!clip) return at(entry.place + ".clip", clip.error());
    entry.clip = std::move(**clip);
  } else if (entry.plays && !skeleton.clips.empty()) {
    entry.clip = std::move(skeleton.clips[0]);
  }
  skeleton.clips.clear();

  if (entry.thickness)
    if (auto fitted = fit_colliders(skeleton, *entry.thickness); !fitted)
      return at(entry.place, fitted.error());
  for (const SceneFile::BoneChange& change : entry.changes)
    for (const std::string& name : change.names) {
      const Result<Bone*> bone = find_named(skeleton.bones, name, "bone");
      if (!bone) return at(change.place, bone.error());
      apply(change, **bone);
    }
  return {};
}

}  // namespace rubble::baking
