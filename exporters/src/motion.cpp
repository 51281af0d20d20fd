#include "motion.hpp"

#include <string>

#include "job.hpp"

namespace rubble::exporting {

void Motion::add(uint32_t frame, Transform transform, bool removed) {
  Quat q = normalized(transform.rotation);
  if (removed && frame > 0) {
    // Otherwise it would fly towards wherever it is kept, during the frame before it vanishes.
    transform.position = position.values.back();
    q = rotation.values.back();
  }
  if (!is_finite(transform.position) || !(dot(q, q) > 0.5f)) {
    throw Failure("frame " + std::to_string(frame) + " has a transform that is not valid");
  }
  if (frame > 0 && dot(q, rotation.values.back()) < 0) q = {-q.x, -q.y, -q.z, -q.w};
  position.add(frame, transform.position);
  rotation.add(frame, q);
  scale.add(frame, removed ? Vec3{} : Vec3{1, 1, 1});
}

}  // namespace rubble::exporting
