#pragma once

#include <map>
#include <sstream>
#include <vector>

#include "support/files.hpp"

namespace rubble::test {

/// What other programs measured in each real mesh, by column name. For cases tagged [meshes].
inline std::vector<std::map<std::string, std::string>> read_index() {
  std::ifstream file(real_mesh("INDEX.tsv"));
  std::string header;
  std::getline(file, header);
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header), values(line);
    auto& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(values, row[name], '\t');
  }
  return rows;
}

}  // namespace rubble::test
