#include "text.hpp"

#include <charconv>

#include "draft.hpp"

namespace rubble::importing {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf", kNoBreakSpace = "\xc2\xa0";

bool ends_line(char c) { return c == '\n' || c == '\r'; }

/// With the NUL and Ctrl-Z that some tools end a file with.
bool is_space(char c) { return uint8_t(c) <= ' ' && !ends_line(c); }

void append_utf8(std::string& text, uint32_t code) {
  constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += char(kLeads[tail] | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += char(0x80 | (code >> 6 * i & 0x3f));
}

template <class T>
std::optional<T> parse(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return {};
  return value;
}

}  // namespace

std::string_view as_utf8(std::string_view file, std::string& storage) {
  if (file.starts_with(kByteOrderMark)) return file.substr(kByteOrderMark.size());
  const bool big_endian = file.starts_with("\xfe\xff");
  if (!big_endian && !file.starts_with("\xff\xfe")) return file;
  const auto unit = [&](size_t i) {
    return uint32_t(uint8_t(file[i + !big_endian]) << 8 | uint8_t(file[i + big_endian]));
  };
  storage.clear();
  for (size_t i = 2; i + 1 < file.size(); i += 2) {
    uint32_t code = unit(i);
    if (code >> 10 == 0xd800 >> 10 && i + 3 < file.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(i) & 0x3ff));
    }
    append_utf8(storage, code);
  }
  return storage;
}

std::optional<double> to_number(std::string_view word) { return parse<double>(word); }
std::optional<int64_t> to_integer(std::string_view word) { return parse<int64_t>(word); }

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return text;
}

std::string quote(std::string_view word) {
  constexpr size_t kLongest = 40;
  std::string text = "\"";
  for (const char c : word.substr(0, kLongest)) text += c >= ' ' && c <= '~' ? c : '?';
  return text + (word.size() > kLongest ? "...\"" : "\"");
}

void Lines::skip_line() {
  while (at_ < text_.size() && !ends_line(text_[at_])) ++at_;
  if (text_.substr(at_).starts_with("\r\n")) ++at_;
  if (at_ < text_.size()) ++at_, ++line_;
}

bool Lines::next() {
  if (line_ == 0) {
    line_ = 1;
  } else {
    while (more()) word();
    skip_line();
  }
  while (at_ < text_.size() && !more()) skip_line();
  return at_ < text_.size();
}

bool Lines::more() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_space(c)) {
      ++at_;
    } else if (c == '\\') {
      size_t after = at_ + 1;
      while (after < text_.size() && is_space(text_[after])) ++after;
      if (after < text_.size() && !ends_line(text_[after])) return true;
      skip_line();
    } else if (uint8_t(c) >= 0x80 && text_.substr(at_).starts_with(kByteOrderMark)) {
      at_ += kByteOrderMark.size();  // Where files were joined.
    } else if (uint8_t(c) >= 0x80 && text_.substr(at_).starts_with(kNoBreakSpace)) {
      at_ += kNoBreakSpace.size();
    } else {
      return !ends_line(c) && c != '#';
    }
  }
  return false;
}

std::string_view Lines::word() {
  if (!more()) return {};
  const size_t first = at_++;
  for (; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    if (uint8_t(c) <= ' ' || c == '\\') break;
    if (c == '#' && text_[at_ - 1] != '.') break;  // 1.#QNAN is one word.
    if (c == kNoBreakSpace[0] && text_.substr(at_).starts_with(kNoBreakSpace)) break;
  }
  return text_.substr(first, at_ - first);
}

std::string_view Lines::rest() {
  more();
  const size_t first = at_;
  size_t end = at_;
  for (; at_ < text_.size() && !ends_line(text_[at_]); ++at_) {
    // "Material #25" is a name, "Material # red" has a comment.
    if (text_.substr(at_).starts_with("# ") && at_ > 0 && is_space(text_[at_ - 1])) break;
    if (!is_space(text_[at_])) end = at_ + 1;
  }
  return text_.substr(first, end - first);
}

double Lines::number() {
  const std::string_view text = word();
  if (const auto value = to_number(text)) return *value;
  if (text.find(".#") != text.npos) return std::numeric_limits<double>::quiet_NaN();
  fail_expecting("a number", text);
}

int64_t Lines::integer() {
  const std::string_view text = word();
  if (const auto value = to_integer(text)) return *value;
  fail_expecting("a whole number", text);
}

Vec3 Lines::position() {
  const Vec3 point{float(number()), float(number()), float(number())};
  if (!is_finite(point)) fail("a coordinate is not finite");
  return point;
}

void Lines::fail(const std::string& cause) const {
  throw BadFile("line " + std::to_string(line_) + ": " + cause);
}

void Lines::fail_expecting(const std::string& wanted, std::string_view found) const {
  const std::string start = "expected " + wanted + ", but ";
  if (found.empty()) fail(start + (at_ < text_.size() ? "the line ends" : "the file is cut short"));
  const bool comma = found.find(',') != found.npos;
  fail(start + "found " + quote(found) +
       (comma ? "; use a point for decimals and spaces between numbers" : ""));
}

}  // namespace rubble::importing
