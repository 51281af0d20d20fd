#include "events.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <tuple>

#include "core/file.hpp"
#include "json.hpp"
#include "text.hpp"

namespace rubble::exporting {
namespace {

using Kind = CacheEvent::Kind;

// In the order of CacheEvent::Kind and of BreakCause.
constexpr const char* kTypes[] = {"break", "collision", "sleep", "removal", "cut", "joint_break"};
constexpr const char* kCauses[] = {"impact", "load", "threshold", "field", "damage", "removal"};

void put_event(std::string& text, const CacheEvent& event, double fps) {
  const auto type = size_t(event.kind), cause = size_t(event.cause);
  if (type >= std::size(kTypes) || cause >= std::size(kCauses) || !std::isfinite(event.size) ||
      !std::isfinite(event.area)) {
    throw Failure("frame " + std::to_string(event.frame) + " has an event that is not valid");
  }
  put(text, R"({"type": ")", kTypes[type], R"(", "frame": )", event.frame, R"(, "time": )",
      event.frame / fps, R"(, "position": )", json_vector(event.position));
  if (event.track != CacheEvent::kNone) put(text, R"(, "track": )", event.track);
  if (event.kind != Kind::JointBreak) {
    put(text, R"(, "velocity": )", json_vector(event.velocity), R"(, "size": )", event.size,
        R"(, "tag": )", event.tag);
  }
  if (event.kind == Kind::Break) {
    if (event.bond != CacheEvent::kNone) put(text, R"(, "bond": )", event.bond);
    put(text, R"(, "normal": )", json_vector(event.normal), R"(, "area": )", event.area,
        R"(, "cause": ")", kCauses[cause], '"');
  }
  text += '}';
}

/// A cache's scene file often has the same name as its events would.
void check_is_replaceable(const std::filesystem::path& path) {
  if (std::error_code missing; !is_regular_file(path, missing)) return;
  const std::string old = or_throw(read_file(path));
  using nlohmann::json;
  bool has_tracks = false, has_events = false;
  const auto look = [&](int depth, json::parse_event_t event, const json& value) {
    if (depth == 1 && event == json::parse_event_t::key) {
      has_tracks |= value == "tracks";
      has_events |= value == "events";
    }
    return depth == 0;
  };
  std::ignore = json::parse(old, look, false);
  if (!old.empty() && !(has_tracks && has_events))
    throw Failure("cannot write: that would replace a scene, or another file that is not events");
}

}  // namespace

void write_events(const Job& job, Output& output) {
  check_is_replaceable(output.path());
  const uint32_t frames = job.cache->frame_count();
  std::string text;
  put(text, "{\n\"version\": 1,\n\"fps\": ", job.contents.fps, ",\n\"frames\": ", frames,
      ",\n\"tracks\": ", json_names(Tracks(job)), ",\n\"events\": [");
  const char* separator = "\n";
  for (Range batch; batch.end() < frames;) {
    batch = {batch.end(), std::min(frames - batch.end(), 16u)};
    job.report(double(batch.first) / frames);
    for (const CacheEvent& event : or_throw(job.cache->events(batch))) {
      text += std::exchange(separator, ",\n");
      put_event(text, event, job.contents.fps);
    }
    output.write(text);
    text.clear();
  }
  output.write(text + "\n]\n}\n");
}

}  // namespace rubble::exporting
