// What there is to draw: every piece of every destructible, then the bodies.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "job.hpp"
#include "surface.hpp"

namespace rubble::exporting {

struct Track {
  std::string name;  ///< Valid UTF-8 and not empty, but maybe not unique.
  /// Holds its surface, in its own frame, with materials and textures. Empty for a plane.
  const Mesh* mesh = nullptr;
  Range vertices{}, triangles{};
  Vec3 position{};        ///< Where a piece is in its collection, after exploding.
  uint32_t original = 0;  ///< The first track with the same surface.

  std::vector<Surface> surfaces() const { return surfaces_of(*mesh, vertices, triangles); }
};

/// In a cache's order. They refer to the job's contents.
class Tracks {
 public:
  explicit Tracks(const Job& job);
  Tracks(const Tracks&) = delete;
  Tracks& operator=(const Tracks&) = delete;

  size_t size() const { return tracks_.size(); }
  const Track& operator[](size_t index) const { return tracks_[index]; }
  auto begin() const { return tracks_.begin(); }
  auto end() const { return tracks_.end(); }

 private:
  void add_pieces(const Job& job);
  void add_bodies(const CacheContents& contents);

  std::vector<Track> tracks_;
  std::deque<Mesh> shape_meshes_;
};

/// How far each track's surface reaches from its origin.
std::vector<float> radii_of(const Tracks& tracks);

/// One draw call: all triangles that have the same look and the same vertex attributes.
struct Batch {
  const Mesh* owner = nullptr;   ///< Of the surface's material and its textures.
  Surface surface;               ///< Each vertex is in its track's own frame.
  std::vector<uint32_t> tracks;  ///< For each vertex.
};

std::vector<Batch> batches_of(const Tracks& tracks);
/// Moves each vertex from its track's frame to the world.
void pose_batch(Batch& batch, const std::vector<Transform>& poses);

}  // namespace rubble::exporting
