// Reading the formats that are lines of words.
#pragma once

#include <cstdint>
#include <optional>
#include <rubble/math.hpp>
#include <string>
#include <string_view>

namespace rubble::importing {

/// The text as UTF-8 without a byte order mark. UTF-16 is converted, into `storage`.
std::string_view as_utf8(std::string_view file, std::string& storage);

/// The number that the whole of `word` spells, whatever the locale.
std::optional<double> to_number(std::string_view word);
std::optional<int64_t> to_integer(std::string_view word);

std::string lower_case(std::string text);

/// A user's word in quotes, short and printable enough for a message.
std::string quote(std::string_view word);

/// Takes text line by line and word by word. Lines end in any of the three ways, a backslash at
/// the end joins the next one, and a # starts a comment. Errors name the line.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {}

  /// Moves to the next line that has a word; false at the end of the text.
  bool next();
  /// Whether this line has another word.
  bool more();
  /// Empty at the end of the line.
  std::string_view word();
  /// All that is left of the line, for names that hold spaces.
  std::string_view rest();

  double number();  ///< May be infinite or not a number.
  int64_t integer();
  Vec3 position();  ///< Finite.

  /// Of the next character in the text.
  size_t offset() const { return at_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void skip_line();
  [[noreturn]] void fail_expecting(const std::string& wanted, std::string_view found) const;

  std::string_view text_;
  size_t at_ = 0, line_ = 0;
};

}  // namespace rubble::importing
