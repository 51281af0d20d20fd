// The skeleton in a scene that Assimp has parsed.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "rig.hpp"

namespace rubble::importing {

inline Affine to_affine(const aiMatrix4x4& m) {
  return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

class AssimpRig {
 public:
  /// Reads the nodes and clips. `frame` takes the place of the root's transform.
  AssimpRig(const aiScene& scene, const Affine& frame, Draft& draft);

  /// Adds a mesh of `node` to the draft, in the pose that the bones have at rest.
  void place(const aiNode& node, const aiMesh& source, Mesh surface, uint32_t part);

 private:
  void add_node(const aiNode& node, int32_t parent, const Affine& local, int depth);
  void add_clip(const aiAnimation& source);

  Draft& draft_;
  DraftRig& rig_;
  std::vector<Affine> frames_;  // Of each bone.
  std::map<const aiNode*, uint32_t> by_node_;
  std::map<std::string, uint32_t> by_name_;
};

}  // namespace rubble::importing
