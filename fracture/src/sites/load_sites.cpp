#include <array>
#include <charconv>
#include <optional>
#include <rubble/fracture.hpp>

#include "collection/geometry.hpp"
#include "core/file.hpp"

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

/// The first of `separators` that is not in quotes.
size_t end_of_field(std::string_view line, std::string_view separators) {
  const size_t closing = line.starts_with('"') ? line.find('"', 1) : line.npos;
  return std::min(line.size(), line.find_first_of(separators, closing == line.npos ? 0 : closing));
}

/// A line has one kind of separator, so that a decimal comma is never taken for one.
Fields fields_of(std::string_view line) {
  const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
  const std::string_view separators = has(';') ? ";" : has(',') ? "," : " \t";
  Fields fields;
  for (bool more = true; more;) {
    line = trimmed(line, " \t");
    const size_t end = end_of_field(line, separators);
    fields.push_back(trimmed(line.substr(0, end), " \t\""));
    more = end < line.size();
    line.remove_prefix(end + more);
  }
  return fields;
}

/// Where a row has its coordinates.
struct Columns {
  std::array<size_t, 3> xyz{0, 1, 2};
  size_t count = 3;
};

/// If the fields are a header that names each of x, y and z once.
std::optional<Columns> columns_in(const Fields& fields) {
  Columns columns{.count = fields.size()};
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto names_axis = [&](std::string_view name) {
      return name.size() == 1 && (name[0] == "xyz"[axis] || name[0] == "XYZ"[axis]);
    };
    if (std::ranges::count_if(fields, names_axis) != 1) return std::nullopt;
    columns.xyz[axis] = std::ranges::find_if(fields, names_axis) - fields.begin();
  }
  while (fields[columns.count - 1].empty()) --columns.count;
  return columns;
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

/// A row may hold a # too: in a spreadsheet's error such as #N/A, or in another column's text.
Fields fields_before_comment(std::string_view line, const Columns& columns) {
  Fields whole = fields_of(line);
  const std::string_view first = whole[0];
  const bool commented_out =
      first == "#" || first.starts_with("# ") || first.starts_with("//") ||
      (first.starts_with('#') && columns.xyz[0] == 0 && number_in(first.substr(1)));
  const auto is_cell = [&](size_t column) {
    const std::string_view field = whole[column];
    return number_in(field) ||
           (field.starts_with('#') && field.find_first_not_of('#') != field.npos);
  };
  if (!commented_out && whole.size() == columns.count && std::ranges::all_of(columns.xyz, is_cell))
    return whole;
  return fields_of(line.substr(0, std::min(line.find('#'), line.find("//"))));
}

Result<Vec3d> site_in(Fields fields, const Columns& columns) {
  while (fields.size() > columns.count && fields.back().empty()) fields.pop_back();
  Vec3d site;
  for (int axis = 0; axis < 3; ++axis) {
    if (columns.xyz[axis] >= fields.size()) continue;
    const std::string_view field = fields[columns.xyz[axis]];
    const std::optional<double> number = number_in(field);
    if (!number) return Error{printable(field) + " is not a finite number such as -1.5"};
    site[axis] = *number;
  }
  if (fields.size() == columns.count) return site;
  if (columns.count == 3)
    return Error{"expected \"x y z\" but found " + cutting::counted(fields.size(), "number")};
  return Error{"the header has " + std::to_string(columns.count) + " columns, but this row has " +
               std::to_string(fields.size())};
}

}  // namespace

Result<std::vector<Vec3d>> load_sites(const std::filesystem::path& path) try {
  const Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  const std::string text = plain_text(*bytes);
  std::vector<Vec3d> sites;
  Columns columns;
  for (size_t begin = 0, end = 0, line = 1; begin < text.size(); begin = end + 1, ++line) {
    end = std::min(text.size(), text.find('\n', begin));
    const Fields fields =
        fields_before_comment(std::string_view(text).substr(begin, end - begin), columns);
    if (std::ranges::all_of(fields, [](std::string_view field) { return field.empty(); })) continue;
    if (const std::optional<Columns> header = columns_in(fields)) {
      columns = *header;
      continue;
    }
    const Result<Vec3d> site = site_in(fields, columns);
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
