// Takes the place of the bundle in a build without npm.
#include <viewer/html.hpp>

std::string_view rubble::viewer::html() { return {}; }
