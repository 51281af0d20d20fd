#include <initializer_list>
#include <rubble/material.hpp>
#include <string>

#include "core/limits.hpp"

namespace rubble {
namespace {

struct Rule {
  const char* name;
  float value, least, most;
  const char* range;
};

Result<void> check(std::initializer_list<Rule> rules) {
  for (const Rule& rule : rules)
    if (!(rule.value >= rule.least && rule.value <= rule.most))
      return Error{std::string("a material's ") + rule.name + " must be from " + rule.range};
  return {};
}

Result<void> check_grain(const Material& material) {
  const Grain& grain = material.grain;
  if (!in_range(grain.direction))
    return Error{"a material's grain.direction must be finite and under 1e9"};
  if (grain.tension == 0) {
    if (grain == Grain{}) return {};
    return Error{"a material's grain needs a tension, or else must be left out"};
  }
  const char* range = "its value across the grain to 1e15 Pa";
  return check(
      {{"grain.tension", grain.tension, material.tension, 1e15f, range},
       {"grain.compression", grain.compression, material.compression, 1e15f, range},
       {"grain.young_modulus", grain.young_modulus, material.young_modulus, 1e15f, range}});
}

}  // namespace

Result<void> validate(const Material& material) {
  if (auto valid = check({{"density", material.density, 1e-3f, 1e9f, "0.001 to 1e9 kg/m³"},
                          {"friction", material.friction, 0, 1e3f, "0 to 1000"},
                          {"restitution", material.restitution, 0, 1, "0 to 1"},
                          {"tension", material.tension, 1, 1e15f, "1 to 1e15 Pa"},
                          {"shear", material.shear, 1, 1e15f, "1 to 1e15 Pa"},
                          {"compression", material.compression, 1, 1e15f, "1 to 1e15 Pa"},
                          {"young_modulus", material.young_modulus, 1e3f, 1e15f, "1000 to 1e15 Pa"},
                          {"rolling_resistance", material.rolling_resistance, 0, 10, "0 to 10"}});
      !valid)
    return valid;
  return check_grain(material);
}

}  // namespace rubble
