// Surface materials as networks of UsdPreviewSurface.
#pragma once

#include <cstdint>
#include <map>
#include <rubble/mesh.hpp>
#include <string>

#include "output.hpp"
#include "syntax.hpp"

namespace rubble::exporting::usd {

/// The name of the primvar that holds a UV set.
std::string uv_name(size_t set);

/// The stage's materials, of which equal ones are written once.
class Materials {
 public:
  explicit Materials(Output& output) : output_(output) {}

  /// The path of the prim for one of the mesh's materials.
  std::string add(const Mesh& mesh, uint32_t index);
  /// The prims, for /World/Materials.
  const std::string& text() const { return text_; }

 private:
  std::string network(const Mesh& mesh, const SurfaceMaterial& material,
                      const std::string& path) const;

  Output& output_;
  PrimNames names_;
  std::map<std::pair<std::string, std::string>, std::string> paths_;  ///< By name and network.
  std::string text_;
};

}  // namespace rubble::exporting::usd
