#include <rubble/material.hpp>
#include <string>

namespace rubble {

Result<void> validate(const Material& material) {
  struct Rule {
    const char* name;
    float value, least, most;
    const char* range;
  };
  for (const Rule& rule :
       {Rule{"density", material.density, 1e-3f, 1e9f, "0.001 to 1e9 kg/m³"},
        Rule{"friction", material.friction, 0, 1e3f, "0 to 1000"},
        Rule{"restitution", material.restitution, 0, 1, "0 to 1"},
        Rule{"tension", material.tension, 1, 1e15f, "1 to 1e15 Pa"},
        Rule{"shear", material.shear, 1, 1e15f, "1 to 1e15 Pa"},
        Rule{"compression", material.compression, 1, 1e15f, "1 to 1e15 Pa"},
        Rule{"young_modulus", material.young_modulus, 1e3f, 1e15f, "1000 to 1e15 Pa"},
        Rule{"rolling_resistance", material.rolling_resistance, 0, 10, "0 to 10"}})
    if (!(rule.value >= rule.least && rule.value <= rule.most))
      return Error{std::string("a material's ") + rule.name + " must be from " + rule.range};
  return {};
}

}  // namespace rubble
