// The simplest OpenEXR file: RGBA floats in plain scan lines, which can be written as they come.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "output.hpp"

namespace rubble::exporting {

class ExrWriter {
 public:
  /// Writes to one of the output's other files.
  ExrWriter(Output& output, std::string name, uint32_t width, uint32_t height);

  /// Takes each texel in turn, row by row from the top left.
  void add(const std::array<float, 4>& rgba);
  /// Fills the last row with zeros.
  void finish();

 private:
  Output& output_;
  std::string name_;
  uint32_t width_, x_ = 0, y_ = 0;
  std::vector<float> row_;  ///< All of A, then of B, G and R.
};

}  // namespace rubble::exporting
