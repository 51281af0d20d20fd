#include <charconv>
#include <optional>
#include <rubble/fracture.hpp>

#include "core/file.hpp"
#include "geometry.hpp"

namespace rubble {
namespace {

using Fields = std::vector<std::string_view>;

/// Without a byte order mark, and with "\n" ending each line. Of UTF-16, only ASCII matters here.
std::string plain_text(std::string_view bytes) {
  const bool little = bytes.starts_with("\xff\xfe"), wide = little || bytes.starts_with("\xfe\xff");
  bytes.remove_prefix(wide ? 2 : bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  std::string text;
  char previous = 0;
  for (size_t i = 0; i + wide < bytes.size(); i += wide ? 2 : 1) {
    const char c = !wide ? bytes[i] : bytes[i + little] == 0 ? bytes[i + !little] : '?';
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// A line has one kind of separator, so that a decimal comma is never taken for one.
Fields fields_of(std::string_view line) {
  line = line.substr(0, std::min(line.find('#'), line.find("//")));
  const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
  const std::string_view separators = has(';') ? ";" : has(',') ? "," : " \t";
  Fields fields;
  while (!(line = trimmed(line, " \t")).empty()) {
    const size_t end = std::min(line.size(), line.find_first_of(separators));
    fields.push_back(trimmed(line.substr(0, end), " \t\""));
    line.remove_prefix(std::min(line.size(), end + 1));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool is_header(const Fields& fields) {
  return fields == Fields{"x", "y", "z"} || fields == Fields{"X", "Y", "Z"};
}

std::optional<double> number_in(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc() || end != field.data() + field.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string printable(std::string_view field) {
  std::string text(field.substr(0, 40));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + text + '"';
}

Result<Vec3d> site_in(const Fields& fields) {
  std::vector<double> numbers;
  for (const std::string_view field : fields) {
    const std::optional<double> number = number_in(field);
    if (!number) return Error{printable(field) + " is not a finite number such as -1.5"};
    numbers.push_back(*number);
  }
  if (numbers.size() != 3)
    return Error{"expected \"x y z\" but found " + cutting::counted(numbers.size(), "number")};
  return Vec3d{numbers[0], numbers[1], numbers[2]};
}

}  // namespace

Result<std::vector<Vec3d>> load_sites(const std::filesystem::path& path) try {
  const Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  const std::string text = plain_text(*bytes);
  std::vector<Vec3d> sites;
  for (size_t begin = 0, end = 0, line = 1; begin < text.size(); begin = end + 1, ++line) {
    end = std::min(text.size(), text.find('\n', begin));
    const Fields fields = fields_of(std::string_view(text).substr(begin, end - begin));
    if (fields.empty() || is_header(fields)) continue;
    const Result<Vec3d> site = site_in(fields);
    if (!site)
      return Error{path.string() + ": line " + std::to_string(line) + ": " + site.error().message};
    sites.push_back(*site);
  }
  if (sites.empty()) return Error{path.string() + ": no sites; expected \"x y z\" on each line"};
  return sites;
} catch (const std::bad_alloc&) {
  return Error{path.string() + ": not enough memory to read it"};
}

}  // namespace rubble
