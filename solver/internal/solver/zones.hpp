// Which pieces a zone holds.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <vector>

namespace rubble {

class ZoneFinder {
 public:
  explicit ZoneFinder(const CollectionData& data) : data_(data) {}

  /// In rising order, each once. The zone must be valid.
  std::vector<uint32_t> pieces_in(const Zone& zone);

 private:
  bool has_surface(uint32_t piece, const std::string& name);

  const CollectionData& data_;
  std::vector<uint32_t> surfaces_;  // For each piece, once a zone has named one.
};

}  // namespace rubble
