#include "fbx_nesting.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "draft.hpp"

namespace rubble::importing {
namespace {

/// Which nodes there are, and which are in which. FBX calls them models, and the root is 0.
class ModelTree {
 public:
  /// A record's name and its first three values, of which text counts as 0.
  void add(std::string_view name, const std::array<uint64_t, 3>& ids, size_t value_count) {
    if (name == "Model") models_.insert(ids[0]);
    // A fourth value would name a property, and not the node, as the parent.
    if (name == "C" && value_count == 3) children_[ids[2]].push_back(ids[1]);
  }

  void check() {
    for (auto& [parent, children] : children_)
      std::erase_if(children, [&](uint64_t child) { return !models_.contains(child); });
    count(0, 0);
  }

 private:
  void count(uint64_t model, int depth) {
    if (depth > kMaxDepth) throw BadFile("a node contains itself, or is " + kTooDeep);
    if (++count_ > kMaxAssimpNodes) throw too_many_instances(kMaxAssimpNodes);
    if (const auto found = children_.find(model); found != children_.end())
      for (const uint64_t child : found->second) count(child, depth + 1);
  }

  std::set<uint64_t> models_;
  std::map<uint64_t, std::vector<uint64_t>> children_;
  size_t count_ = 0;
};

void check_record_depth(size_t depth) {
  if (depth > kMaxDepth) throw BadFile("its records are " + kTooDeep);
}

/// A word, a quoted text, a comment or one other character.
std::string_view token_at(std::string_view text) {
  if (text[0] == ';') return text.substr(0, text.find_first_of("\r\n"));
  if (text[0] == '"') return text.substr(0, std::min(text.find('"', 1), text.size() - 1) + 1);
  const auto ends = [](char c) { return uint8_t(c) <= ' ' || std::strchr("{},:;\"", c); };
  return text.substr(0, std::max<size_t>(1, std::ranges::find_if(text, ends) - text.begin()));
}

void outline_text(std::string_view text, ModelTree& tree) {
  std::string_view name, word;  // A word is a value, unless a colon follows.
  std::array<uint64_t, 3> ids{};
  size_t depth = 0, values = 0;
  const auto end_value = [&] {
    if (word.empty()) return;
    if (values < ids.size()) std::from_chars(word.data(), word.data() + word.size(), ids[values]);
    ++values;
    word = {};
  };
  const auto start_record = [&](std::string_view next) {
    if (depth == 1) tree.add(name, ids, values);
    name = next, word = {}, ids = {}, values = 0;
  };
  for (std::string_view token; !text.empty(); text.remove_prefix(token.size())) {
    token = token_at(text);
    const char first = token[0];
    if (uint8_t(first) <= ' ' || first == ';' || first == ',') continue;
    if (first == ':') {
      start_record(word);
      continue;
    }
    end_value();
    if (first == '{' || first == '}')
      start_record({});
    else
      word = token;
    if (first == '{') check_record_depth(++depth);
    if (first == '}' && depth > 0) --depth;
  }
}

/// Takes up to `size` bytes off the front.
std::string_view take_bytes(std::string_view& bytes, uint64_t size) {
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(taken.size());
  return taken;
}

uint64_t take_number(std::string_view& bytes, size_t size) {
  uint64_t value = 0;
  std::ranges::copy(take_bytes(bytes, size), reinterpret_cast<char*>(&value));
  return value;
}

std::array<uint64_t, 3> leading_ids(std::string_view values) {
  std::array<uint64_t, 3> ids{};
  for (uint64_t& id : ids) {
    const std::string_view type = take_bytes(values, 1);
    if (type == "L")
      id = take_number(values, 8);
    else if (type == "S")
      take_bytes(values, take_number(values, 4));
    else
      break;
  }
  return ids;
}

void outline_binary(std::string_view file, ModelTree& tree) {
  std::string_view rest = file;
  take_bytes(rest, 23);
  const size_t word = take_number(rest, 4) >= 7500 ? 8 : 4, empty_record = 3 * word + 1;
  const auto offset = [&] { return file.size() - rest.size(); };
  std::vector<uint64_t> ends;  // Of the open records. The last of each one's children is empty.
  while (!rest.empty()) {
    if (!ends.empty() && offset() + empty_record >= ends.back()) {
      take_bytes(rest, empty_record);
      ends.pop_back();
      continue;
    }
    const uint64_t end = take_number(rest, word);
    if (end == 0 && ends.empty()) return;
    if (end == 0) continue;
    const uint64_t count = take_number(rest, word), size = take_number(rest, word);
    const std::string_view name = take_bytes(rest, take_number(rest, 1));
    const std::string_view values = take_bytes(rest, size);
    if (ends.size() == 1) tree.add(name, leading_ids(values), count);
    if (offset() < end) ends.push_back(end);
    check_record_depth(ends.size());
  }
}

}  // namespace

bool is_binary_fbx(std::string_view file) { return file.starts_with("Kaydara FBX Binary"); }

void check_fbx_nesting(std::string_view file) {
  ModelTree tree;
  is_binary_fbx(file) ? outline_binary(file, tree) : outline_text(file, tree);
  tree.check();
}

}  // namespace rubble::importing
