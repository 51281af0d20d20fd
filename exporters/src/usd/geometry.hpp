#pragma once

#include <rubble/collection.hpp>
#include <string>

#include "materials.hpp"

namespace rubble::exporting::usd {

/// Writes parts of one mesh as the contents of Mesh prims.
class Geometry {
 public:
  Geometry(const Mesh& mesh, Materials& materials) : mesh_(mesh), materials_(materials) {}

  /// Appends the attributes, and the material or a subset for each. There must be a triangle.
  void put_part(std::string& text, Range vertices, Range triangles);

 private:
  void put_topology(std::string& text, Range vertices, Range triangles) const;
  void put_primvars(std::string& text, Range triangles) const;
  void put_bindings(std::string& text, Range triangles);
  uint32_t material_index(uint32_t triangle) const;

  const Mesh& mesh_;
  Materials& materials_;
  std::map<uint32_t, std::string> material_paths_;
};

}  // namespace rubble::exporting::usd
