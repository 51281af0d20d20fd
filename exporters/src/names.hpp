// Names from a user's files, made fit for an export.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace rubble::exporting {

/// Of the ASCII letters only.
std::string lower_case(std::string text);

/// One word of at most 100 bytes that is never a path or an option. Of ASCII it keeps letters,
/// digits, and '-' and '.' after the start; the rest becomes '_'. Other characters stay.
std::string safe_name(std::string_view name);

/// Names that differ even to a file system that ignores case.
class UniqueNames {
 public:
  /// `stem` and `ending`, with "_2", "_3" and so on between them if that is taken.
  std::string add(const std::string& stem, std::string_view ending = "");

 private:
  std::map<std::string, uint32_t> last_numbers_;
};

}  // namespace rubble::exporting
