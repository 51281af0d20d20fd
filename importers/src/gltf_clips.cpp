// glTF's animations.
#include "gltf.hpp"
#include "rig.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

Interpolation interpolation_of(const std::string& name) {
  if (name == "STEP") return Interpolation::Step;
  if (name == "LINEAR") return Interpolation::Linear;
  if (name == "CUBICSPLINE") return Interpolation::Cubic;
  throw BadFile("an animation has the unknown interpolation " + quote(name));
}

template <class T>
Keys<T> read_keys(GltfFile& file, const Json& sampler) {
  const Table times = file.accessor(sampler.at("input"));
  const Table values = file.accessor(sampler.at("output"));
  if (times.width != 1 || values.width != sizeof(T) / sizeof(float))
    throw BadFile("an animation's keys have the wrong type");
  Keys<T> keys{.times = {times.values.begin(), times.values.end()},
               .interpolation = interpolation_of(sampler.value("interpolation", "LINEAR"))};
  for (size_t row = 0; row < values.rows(); ++row) {
    const Vec3 first(values.vector(row));
    if constexpr (std::is_same_v<T, Quat>)
      keys.values.push_back({first.x, first.y, first.z, float(values[row][3])});
    else
      keys.values.push_back(first);
  }
  return keys;
}

}  // namespace

void read_clips(GltfFile& file, std::span<const uint32_t> bones, Draft& draft) {
  std::vector<Clip>& clips = draft.rig->skeleton.clips;
  for (const Json& animation : list(file.root(), "animations")) {
    Clip clip{.name = animation.value("name", "clip_" + std::to_string(clips.size()))};
    for (const Json& source : list(animation, "channels")) {
      const Json* node = find(source, {"target", "node"});
      const std::string path = source.at("target").value("path", "");
      if (!node || (path != "translation" && path != "rotation" && path != "scale")) {
        draft.warn("only the animation of positions, rotations and scales is read");
        continue;
      }
      file.item("nodes", *node);
      const Json& sampler = list(animation, "samplers").at(to_size(source.at("sampler")));
      Clip::Channel& channel = clip.channels.emplace_back(Clip::Channel{bones[to_size(*node)]});
      if (path == "rotation")
        channel.rotation = read_keys<Quat>(file, sampler);
      else
        (path == "scale" ? channel.scale : channel.position) = read_keys<Vec3>(file, sampler);
    }
    clips.push_back(std::move(clip));
  }
}

}  // namespace rubble::importing
