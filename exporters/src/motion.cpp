#include "motion.hpp"

#include <algorithm>
#include <string>

namespace rubble::exporting {

void Motion::add(uint32_t frame, Transform transform, float size) {
  Quat q = normalized(transform.rotation);
  if (size == 0 && frame > 0) {
    // Otherwise it would fly towards wherever it is kept, during the frame before it vanishes.
    transform.position = position.values.back();
    q = rotation.values.back();
  }
  if (!is_finite(transform.position) || !(dot(q, q) > 0.5f)) {
    throw Failure("frame " + std::to_string(frame) + " has a transform that is not valid");
  }
  if (size > 0 && !has_appeared) {
    // It waits where it will appear, so that motion blur does not draw it flying there.
    std::fill(position.values.begin(), position.values.end(), transform.position);
    std::fill(rotation.values.begin(), rotation.values.end(), q);
    has_appeared = true;
  }
  if (frame > 0 && dot(q, rotation.values.back()) < 0) q = {-q.x, -q.y, -q.z, -q.w};
  position.add(frame, transform.position);
  rotation.add(frame, q);
  scale.add(frame, Vec3{size, size, size});
}

std::vector<Motion> read_motions(const Job& job, double from, double to,
                                 const std::function<void(uint64_t)>& check_size) {
  const uint32_t count = job.cache->frame_count();
  std::vector<Motion> motions(job.contents.track_count());
  for (uint32_t f = 0; f < count; ++f) {
    job.report(from + (to - from) * f / count);
    const CacheFrame frame = or_throw(job.cache->frame(f));
    uint64_t size = 0;
    for (size_t i = 0; i < motions.size(); ++i) {
      motions[i].add(f, frame.transforms[i], frame.scales[i]);
      size += motions[i].position.size() + motions[i].rotation.size() + motions[i].scale.size();
    }
    if (check_size) check_size(size);
  }
  return motions;
}

}  // namespace rubble::exporting
