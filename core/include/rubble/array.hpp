#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace rubble {

/// Named rows of numbers, as rubble's files hold them.
struct Array {
  std::string name;
  uint32_t width = 1;  ///< Values in a row.
  std::variant<std::vector<uint8_t>, std::vector<int32_t>, std::vector<uint32_t>,
               std::vector<float>, std::vector<double>>
      values;

  friend bool operator==(const Array&, const Array&) = default;
};

}  // namespace rubble
