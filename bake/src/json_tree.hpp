// JSON with comments, parsed into values that remember their lines.
#pragma once

#include <cstdint>
#include <optional>
#include <rubble/result.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::baking {

struct JsonValue {
  enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

  Kind kind = Kind::Null;
  bool boolean = false;
  uint32_t line = 0;
  double number = 0;
  std::optional<uint64_t> whole;  ///< A number written as digits alone, which a double may round.
  std::string text;
  std::string key;                  ///< In the object that holds this value.
  std::vector<JsonValue> children;  ///< As written: an object's keys may repeat.
};

/// An error starts with "FILE:LINE: ".
Result<JsonValue> parse_json(std::string_view text, const std::string& file);

}  // namespace rubble::baking
