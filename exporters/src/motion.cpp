#include "motion.hpp"

#include <algorithm>
#include <string>

#include "job.hpp"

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

}  // namespace rubble::exporting
