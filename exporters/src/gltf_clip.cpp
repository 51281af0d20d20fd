#include "gltf_clip.hpp"

#include <cmath>
#include <map>

#include "motion.hpp"

namespace rubble::exporting {
namespace {

class ClipWriter {
 public:
  ClipWriter(const Job& job, GltfDocument& document) : job_(job), document_(document) {}

  std::vector<Transform> write(double from, double to) {
    const double read = from + 0.8 * (to - from);
    std::vector<Motion> motions =
        read_motions(job_, from, read, [&](uint64_t size) { document_.check_size(size); });
    std::vector<Transform> poses;
    for (size_t i = 0; i < motions.size(); ++i) {
      job_.report(read + (to - read) * double(i) / double(motions.size()));
      const Motion motion = std::move(motions[i]);
      poses.push_back({motion.position.values[0], motion.rotation.values[0]});
      tinygltf::Node& node = document_.model.nodes[i];
      node.translation = numbers(motion.position.values[0]);
      node.rotation = numbers(motion.rotation.values[0]);
      if (motion.scale.values[0].x != 1) node.scale = numbers(motion.scale.values[0]);
      if (motion.rotation.changes()) add_channel(i, "rotation", motion.rotation);
      if (motion.scale.changes()) add_channel(i, "scale", motion.scale);
      // A clip needs a channel, even if nothing moves.
      if (motion.position.changes() || (i + 1 == motions.size() && clip_.channels.empty())) {
        add_channel(i, "translation", motion.position);
      }
    }
    clip_.name = "simulation";
    if (!motions.empty()) document_.model.animations.push_back(std::move(clip_));
    return poses;
  }

 private:
  int times(const std::vector<float>& frames, bool steps) {
    const auto [entry, is_new] = times_.try_emplace({frames, steps});
    if (!is_new) return entry->second;
    std::vector<float> seconds;
    for (const float frame : frames) {
      const double exact = frame / job_.contents.fps;
      auto time = float(exact);
      // A step that is rounded up would not have come yet on its own frame.
      if (steps && time > exact) time = std::nextafter(time, 0.0f);
      if (!std::isfinite(time) || (!seconds.empty() && time <= seconds.back())) {
        throw Failure("glTF's times cannot tell its frames apart at this frame rate");
      }
      seconds.push_back(time);
    }
    entry->second = document_.add_floats(seconds, 0);
    document_.model.accessors.back().minValues = {seconds.front()};
    document_.model.accessors.back().maxValues = {seconds.back()};
    return entry->second;
  }

  template <class T>
  void add_channel(size_t node, const std::string& path, const Keys<T>& keys) {
    const bool steps = path == "scale";
    tinygltf::AnimationSampler sampler;
    sampler.input = times(keys.frames, steps);
    sampler.output = document_.add_floats(keys.values, 0);
    sampler.interpolation = steps ? "STEP" : "LINEAR";
    tinygltf::AnimationChannel channel;
    channel.sampler = add(clip_.samplers, std::move(sampler));
    channel.target_node = int(node);
    channel.target_path = path;
    clip_.channels.push_back(std::move(channel));
  }

  const Job& job_;
  GltfDocument& document_;
  tinygltf::Animation clip_;
  /// Accessors, by the frames that they hold and whether those are steps.
  std::map<std::pair<std::vector<float>, bool>, int> times_;
};

}  // namespace

std::vector<Transform> add_clip(const Job& job, GltfDocument& document, double from, double to) {
  return ClipWriter(job, document).write(from, to);
}

}  // namespace rubble::exporting
