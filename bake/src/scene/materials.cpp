#include "scene/readers.hpp"
#include "setting_table.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kDensity{1e-3, 1e9, "kg/m³"};
constexpr Limits kFriction{0, 100};
constexpr Limits kBreakingStress{1e-3, 1e30, "Pa"};
constexpr Limits kStiffness{1, 1e15, "Pa"};

Material read_preset(const Node& name) {
  std::vector<std::pair<std::string_view, Material>> presets;
  presets.reserve(materials::stock.size());
  for (const materials::Named& stock : materials::stock)
    presets.emplace_back(stock.name, stock.material);
  return name.choice(presets);
}

void read_grain(const Node& node, Grain& grain) {
  if (node.is_null()) {
    grain = {};
    return;
  }
  const bool is_new = grain.tension == 0;
  node.read({{"tension", into(grain.tension, kBreakingStress), is_new},
             {"compression", into(grain.compression, kBreakingStress), is_new},
             {"young_modulus", into(grain.young_modulus, kStiffness), is_new},
             {"direction", [&](const Node& value) { grain.direction = read_direction(value); }}});
}

}  // namespace

Reader into_material(Material& material) {
  return [&material](const Node& node) {
    const auto preset = [&](const Node& name) { material = read_preset(name); };
    if (node.is_text()) return preset(node);
    node.read({{"preset", preset},
               {"density", into(material.density, kDensity)},
               {"friction", into(material.friction, kFriction)},
               {"restitution", into(material.restitution, kShare)},
               {"rolling_resistance", into(material.rolling_resistance, kShare)},
               {"tension", into(material.tension, kBreakingStress)},
               {"shear", into(material.shear, kBreakingStress)},
               {"compression", into(material.compression, kBreakingStress)},
               {"young_modulus", into(material.young_modulus, kStiffness)},
               {"grain", [&](const Node& value) { read_grain(value, material.grain); }},
               {"tag", into_count(material.tag)}});
    node.check(validate(material));
  };
}

}  // namespace rubble::baking
