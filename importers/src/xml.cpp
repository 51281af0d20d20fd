#include "xml.hpp"

#include <algorithm>

#include "draft.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

/// Parsing and walking take no stack, but removing an element does, and so does Assimp.
struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() <= kMaxDepth; }
};

}  // namespace

pugi::xml_document parse_xml(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(
      text.data(), text.size(),
      pugi::parse_default | pugi::parse_wnorm_attribute | pugi::parse_trim_pcdata);
  if (!result) {
    const std::string_view before = text.substr(0, result.offset);
    throw BadFile("line " + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) +
                  ": the XML is damaged or cut short (" + result.description() + ")");
  }
  if (DepthCheck check; !document.traverse(check)) throw BadFile("its elements are " + kTooDeep);
  return document;
}

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node node : parent) {
    if (local_name(node.name()) == name) found.push_back(node);
  }
  return found;
}

std::string_view attribute(pugi::xml_node node, std::string_view name) {
  return node.find_attribute([&](pugi::xml_attribute a) { return local_name(a.name()) == name; })
      .value();
}

std::vector<double> to_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (Lines lines(text); lines.next();) {
    while (lines.more()) {
      const std::string_view word = lines.word();
      const auto number = to_number(word);
      if (!number) throw BadFile("expected a number, but found " + quote(word));
      numbers.push_back(*number);
    }
  }
  return numbers;
}

}  // namespace rubble::importing
