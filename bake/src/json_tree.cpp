#include "json_tree.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

namespace rubble::baking {
namespace {

using Kind = JsonValue::Kind;

constexpr size_t kMaxDepth = 64, kMaxValues = 4'000'000;

/// Shares how far the parser has read, which it does not otherwise tell.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** last_read;

  reference operator*() const { return *at; }
  Cursor& operator++() {
    *last_read = at++;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }
};

/// The parser's message, less its code and position.
std::string cause_of(std::string_view message) {
  for (const std::string_view prefix_end : {"] ", " - "})
    if (const size_t at = message.find(prefix_end); at != std::string_view::npos)
      message.remove_prefix(at + prefix_end.size());
  // "Last read" quotes the text since the last string or number, which may be long or binary.
  std::string cause(message.substr(0, message.find("; last read")));
  if (cause.starts_with("unexpected '}'; expected string") || cause.starts_with("unexpected ']'"))
    cause += " (is there a comma too many?)";
  if (cause.starts_with("invalid literal"))
    cause += R"( (expected "text", a number such as 0.5, true, false or null))";
  return cause;
}

class TreeBuilder final : public nlohmann::json::json_sax_t {
 public:
  explicit TreeBuilder(std::string_view text)
      : text_(text), last_read_(text.data()), counted_(text.data()) {}

  bool parse() {
    return nlohmann::json::sax_parse(Cursor{text_.data(), &last_read_},
                                     Cursor{text_.data() + text_.size(), &last_read_}, this,
                                     nlohmann::json::input_format_t::json, /*strict=*/true,
                                     /*ignore_comments=*/true);
  }
  JsonValue& root() { return root_; }
  const std::string& cause() const { return cause_; }
  uint32_t line() {
    line_ += uint32_t(std::count(std::exchange(counted_, last_read_), last_read_, '\n'));
    return line_;
  }

  bool null() override { return add({.kind = Kind::Null}); }
  bool boolean(bool value) override { return add({.kind = Kind::Boolean, .boolean = value}); }
  bool number_integer(int64_t value) override {
    return add({.kind = Kind::Number, .number = double(value)});
  }
  bool number_unsigned(uint64_t value) override {
    return add({.kind = Kind::Number, .number = double(value), .whole = value});
  }
  bool number_float(double value, const std::string&) override {
    return add({.kind = Kind::Number, .number = value});
  }
  bool string(std::string& value) override { return add({.kind = Kind::String, .text = value}); }
  bool binary(binary_t&) override { return false; }
  bool key(std::string& value) override {
    key_ = value;
    return true;
  }
  bool start_object(size_t) override { return open(Kind::Object); }
  bool start_array(size_t) override { return open(Kind::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    cause_ = cause_of(error.what());
    return false;
  }

 private:
  JsonValue placed(JsonValue value) {
    value.line = line();
    value.key = std::exchange(key_, {});
    return value;
  }
  bool attach(JsonValue value) {
    (open_.empty() ? root_ : open_.back().children.emplace_back()) = std::move(value);
    if (++count_ > kMaxValues)
      cause_ = "over the limit of " + std::to_string(kMaxValues) + " values";
    return cause_.empty();
  }
  bool add(JsonValue value) { return attach(placed(std::move(value))); }
  bool open(Kind kind) {
    open_.push_back(placed({.kind = kind}));
    if (open_.size() > kMaxDepth)
      cause_ = "nested more than " + std::to_string(kMaxDepth) + " deep";
    return cause_.empty();
  }
  bool close() {
    JsonValue value = std::move(open_.back());
    open_.pop_back();
    return attach(std::move(value));
  }

  std::string_view text_;
  const char* last_read_;
  const char* counted_;  ///< line_ is the line that this is on.
  uint32_t line_ = 1;
  size_t count_ = 0;
  std::vector<JsonValue> open_;
  JsonValue root_;
  std::string key_, cause_;
};

}  // namespace

Result<JsonValue> parse_json(std::string_view text, const std::string& file) {
  // The parser would take a zero byte for the end of the file.
  if (text.find('\0') != std::string_view::npos)
    return Error{file + ": not JSON: it is binary, or text that is not in UTF-8"};
  TreeBuilder builder(text);
  if (!builder.parse())
    return Error{file + ":" + std::to_string(builder.line()) + ": bad JSON: " + builder.cause()};
  return std::move(builder.root());
}

}  // namespace rubble::baking
