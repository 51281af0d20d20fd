// The parts of an inventory that are not plain tables, made into such.
#pragma once

#include "fields/expression.hpp"
#include "snapshot/inventory.hpp"

namespace rubble::snapshot {

struct Rows {
  struct World {
    WorldOptions options;
    double time = 0;
    uint64_t last_serial = 0;
  };
  struct Body {
    uint32_t shape = 0;
  };
  struct Zone {
    uint32_t destructible = 0;  ///< Its row.
    rubble::Zone zone;
    bool has_material = false;
    Material material;
  };
  struct Joint {
    uint8_t type = 0;
    Vec3 vector;  ///< An axis, or the other anchor.
    Limit limit;
    float swing = 0;
  };
  struct Field {
    uint8_t effect = 0;
    std::array<uint32_t, 2> values{};  ///< Rows, or else a collision group's sets.
    Vec3 charge;
    uint32_t where = 0;
  };
  struct Value {
    Expression expression;
    std::vector<uint32_t> operands;  ///< Earlier rows.
  };

  std::vector<World> world;
  std::vector<Shape> shapes;
  // Beside the inventory's own rows.
  std::vector<Body> bodies;
  std::vector<Joint> joints;
  std::vector<Field> fields;

  std::vector<Zone> zones;
  std::vector<Value> values;
};

Rows rows_of(const Inventory& inventory);
/// Fills in what the rows hold.
Result<void> complete(Inventory& inventory, const Rows& rows);

}  // namespace rubble::snapshot
