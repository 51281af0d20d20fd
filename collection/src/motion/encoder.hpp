// Chooses the cheapest code for each track that keeps it within the error.
#pragma once

#include <optional>
#include <rubble/cache.hpp>
#include <span>
#include <vector>

#include "motion/code.hpp"

namespace rubble::motion {

class Encoder {
 public:
  explicit Encoder(float error) : error_(error) {}

  uint32_t track_count() const { return uint32_t(tracks_.size()); }
  /// It is in every frame from the next on. `radius` holds all of it; m.
  void add_track(double radius);

  /// The frame is in stored order. The result is valid until the next call.
  std::span<const Code> encode(const CacheFrame& frame);
  /// Where each track began. For a later one: where it would have, as part of its cluster.
  const std::vector<Transform>& origins() const { return origins_; }

 private:
  struct Track {
    double radius = 0;
    double reach = 0;            ///< In this frame, with the tracks that it leads.
    Transform given{}, shown{};  ///< The last: as it came, and as it will be read.
    bool has_moved = false;      ///< Whether `shown` changed in this frame.
  };

  void note_origins(const CacheFrame& frame);
  void note_reaches(const CacheFrame& frame);
  Form choose_form(uint32_t place, uint32_t leader, const Transform& pose);
  std::optional<Numbers> to_grid(const Transform& pose, double reach) const;
  bool is_within(const Transform& a, const Transform& b, double reach, double share) const;

  float error_;
  std::vector<Track> tracks_;
  std::vector<Transform> origins_;
  std::vector<Code> codes_;
};

}  // namespace rubble::motion
