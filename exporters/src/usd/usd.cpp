#include "usd.hpp"

#include "geometry.hpp"
#include "pose.hpp"
#include "tracks.hpp"

namespace rubble::exporting {
namespace usd {
namespace {

constexpr double kFramesDone = 0.25;  // As a share of the work.

std::vector<Motion> standing_still(const Tracks& tracks) {
  std::vector<Motion> motions(tracks.size());
  for (size_t i = 0; i < tracks.size(); ++i) motions[i].add(0, {tracks[i].position}, 1);
  return motions;
}

class StageWriter {
 public:
  StageWriter(const Job& job, Output& output)
      : job_(job),
        output_(output),
        tracks_(job),
        motions_(job.cache ? read_motions(job, 0, kFramesDone) : standing_still(tracks_)),
        materials_(output) {}

  void write() {
    put_header();
    put(text_, "def Xform \"World\" (kind = \"component\") {\n");
    PrimNames groups;
    groups.take("Materials");
    groups.take("Bodies");
    for (const CacheContents::Destructible& destructible : job_.contents.destructibles) {
      const std::string name = destructible.name.empty() ? "piece" : destructible.name;
      put_group(groups.take(name), name, destructible.collection.pieces().size());
    }
    if (!job_.contents.bodies.empty()) put_group("Bodies", "Bodies", job_.contents.bodies.size());
    put(text_, "  def Scope \"Materials\" {\n", materials_.text(), "  }\n}\n");
    output_.write(text_);
  }

 private:
  void put_header() {
    put(text_, "#usda 1.0\n(\n  defaultPrim = \"World\"\n  metersPerUnit = 1\n  upAxis = \"Y\"\n");
    if (job_.cache) {
      put(text_, "  startTimeCode = 0\n  endTimeCode = ", job_.cache->frame_count() - 1, '\n');
      put(text_, "  timeCodesPerSecond = ", job_.contents.fps, '\n');
      put(text_, "  framesPerSecond = ", job_.contents.fps, '\n');
    }
    put(text_, ")\n\n");
  }

  /// Of the next `count` tracks.
  void put_group(const std::string& name, const std::string& display_name, size_t count) {
    put(text_, "  def Xform \"", name, "\" (displayName = ", literal(display_name), ") {\n");
    PrimNames names;
    for (const size_t end = next_ + count; next_ < end; ++next_) {
      job_.report(kFramesDone + (1 - kFramesDone) * double(next_) / double(tracks_.size()));
      put_track(names.take(tracks_[next_].name), tracks_[next_], motions_[next_]);
      output_.write(text_);
      text_.clear();
    }
    put(text_, "  }\n");
  }

  void put_track(const std::string& name, const Track& track, const Motion& motion) {
    const bool has_surface = track.triangles.count > 0;
    put(text_, "    def ", has_surface ? "Mesh" : "Xform", " \"", name, "\" (\n");
    if (name != track.name) put(text_, "      displayName = ", literal(track.name), '\n');
    if (has_surface) put(text_, "      prepend apiSchemas = [\"MaterialBindingAPI\"]\n");
    put(text_, "    ) {\n");
    put_pose(text_, motion);
    if (has_surface) {
      Geometry& geometry =
          geometries_.try_emplace(track.mesh, *track.mesh, materials_).first->second;
      geometry.put_part(text_, track.vertices, track.triangles);
    }
    put(text_, "    }\n");
  }

  const Job& job_;
  Output& output_;
  const Tracks tracks_;
  const std::vector<Motion> motions_;
  Materials materials_;
  std::map<const Mesh*, Geometry> geometries_;
  size_t next_ = 0;   ///< The track to write.
  std::string text_;  ///< Not yet written.
};

}  // namespace
}  // namespace usd

void write_usda(const Job& job, Output& output) { usd::StageWriter(job, output).write(); }

}  // namespace rubble::exporting
