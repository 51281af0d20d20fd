#include "snapshot/image.hpp"

#include "snapshot/archive.hpp"
#include "standing/record.hpp"
#include "world_state.hpp"

namespace rubble {
namespace snapshot {

Snapshot Image::share(Image image) {
  Snapshot snapshot;
  snapshot.image_ = std::make_shared<const Image>(std::move(image));
  return snapshot;
}

Image image_of(WorldState& world) {
  Image image{world.options, world.time};
  image.options.executor = nullptr;
  // A generous guess, since growing would copy it all.
  image.bytes.reserve(512 * world.dynamics.colliders.info.size() +
                      256 * world.dynamics.pairs.size());
  Archive archive = Archive::saving_to(image);
  world.transfer(archive);
  return image;
}

bool load(const Image& image, WorldState& world) {
  Archive archive = Archive::loading_from(image);
  try {
    world.transfer(archive);
  } catch (const Archive::Misfit&) {
    return false;
  }
  return archive.is_at_end();
}

}  // namespace snapshot

double Snapshot::time() const { return image_ ? image_->time : 0; }

Snapshot World::snapshot() const { return snapshot::Image::share(snapshot::image_of(*state_)); }

Result<void> World::restore(const Snapshot& snapshot) {
  if (!snapshot) return Error{"the snapshot is empty"};
  const snapshot::Image& image = snapshot::Image::of(snapshot);
  WorldOptions options = image.options;
  options.executor = state_->options.executor;
  options.simd = state_->options.simd;
  options.broad_phase = state_->options.broad_phase;
  auto state = std::make_unique<State>(options);
  if (!snapshot::load(image, *state)) return Error{"the snapshot is damaged"};
  state->after_restore = std::move(state_->after_restore);
  state_ = std::move(state);
  if (state_->after_restore) state_->after_restore();
  return {};
}

}  // namespace rubble
