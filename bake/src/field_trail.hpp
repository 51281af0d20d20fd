// Where and when a scene's fields act, for the cache.
#pragma once

#include <rubble/cache.hpp>
#include <vector>

#include "collection/cache_writer.hpp"
#include "scene_file.hpp"

namespace rubble::baking {

/// It leaves out the fields that are everywhere, and those that begin too late.
class FieldTrail {
 public:
  explicit FieldTrail(const SceneFile& scene);

  /// Each has only its first pose.
  const std::vector<CacheContents::Field>& fields() const { return fields_; }
  /// Gives the poses at a frame of the fields that move. Call it for each in turn.
  Result<void> record(uint32_t frame, CacheWriter& writer);

 private:
  struct Mover {
    uint32_t index;  ///< In `fields_`.
    SceneFile::PlacedField entry;
  };

  double fps_;
  std::vector<CacheContents::Field> fields_;
  std::vector<Mover> movers_;
};

}  // namespace rubble::baking
