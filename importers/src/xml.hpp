#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::importing {

/// Throws BadFile with the line at which the text stops being XML.
pugi::xml_document parse_xml(std::string_view text);

// Names are compared without their prefixes, which each file chooses for itself.
std::string_view local_name(const char* name);
pugi::xml_node child(pugi::xml_node parent, std::string_view name);
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name);
/// Empty if there is none.
std::string_view attribute(pugi::xml_node node, std::string_view name);

/// The numbers in a list with white space between them.
std::vector<double> to_numbers(std::string_view text);

}  // namespace rubble::importing
