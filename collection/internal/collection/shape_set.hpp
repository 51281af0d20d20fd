#pragma once

#include <cstdint>
#include <map>
#include <rubble/shape.hpp>
#include <vector>

namespace rubble {

/// Numbers shapes in the order in which they come, and gives equal ones the same number.
class ShapeSet {
 public:
  uint32_t add(const Shape& shape);
  const std::vector<Shape>& shapes() const { return shapes_; }

 private:
  std::vector<Shape> shapes_;
  std::multimap<uint64_t, uint32_t> by_hash_;
};

}  // namespace rubble
