// Stock materials. docs/materials.md gives their sources.
#pragma once

#include <array>
#include <rubble/material.hpp>
#include <string_view>

namespace rubble::materials {

/// Without reinforcement.
inline constexpr Material concrete{};

/// Clay brickwork, which is as weak as its mortar joints.
inline constexpr Material brick{.density = 1900,
                                .friction = 0.7f,
                                .tension = 0.5e6f,
                                .shear = 0.7e6f,
                                .compression = 8e6f,
                                .young_modulus = 8e9f,
                                .tag = 1};

/// Granite.
inline constexpr Material stone{.density = 2700,
                                .friction = 0.6f,
                                .tension = 10e6f,
                                .shear = 25e6f,
                                .compression = 175e6f,
                                .young_modulus = 50e9f,
                                .tag = 2};

/// Annealed window glass.
inline constexpr Material glass{.density = 2500,
                                .friction = 0.5f,
                                .tension = 45e6f,
                                .shear = 90e6f,
                                .compression = 1000e6f,
                                .young_modulus = 70e9f,
                                .tag = 3};

/// Fired pottery.
inline constexpr Material ceramic{.density = 2200,
                                  .friction = 0.5f,
                                  .tension = 25e6f,
                                  .shear = 50e6f,
                                  .compression = 250e6f,
                                  .young_modulus = 60e9f,
                                  .tag = 4};

/// Cast gypsum, dry.
inline constexpr Material plaster{.density = 1200,
                                  .friction = 0.6f,
                                  .tension = 2e6f,
                                  .shear = 4e6f,
                                  .compression = 12e6f,
                                  .young_modulus = 5e9f,
                                  .tag = 5};

/// From fresh water, at -10 °C.
inline constexpr Material ice{.density = 917,
                              .friction = 0.05f,
                              .tension = 1.4e6f,
                              .shear = 2.8e6f,
                              .compression = 10e6f,
                              .young_modulus = 9e9f,
                              .tag = 6};

/// Douglas fir, seasoned and free of knots.
inline constexpr Material wood{
    .density = 515,
    .friction = 0.5f,
    .tension = 2.3e6f,
    .shear = 10.4e6f,
    .compression = 5.1e6f,
    .young_modulus = 0.6e9f,
    .grain = {.tension = 82e6f, .compression = 43e6f, .young_modulus = 10.3e9f},
    .tag = 7};

struct Named {
  std::string_view name;
  Material material;
};

/// In the order of their tags.
inline constexpr std::array<Named, 8> stock{{{"concrete", concrete},
                                             {"brick", brick},
                                             {"stone", stone},
                                             {"glass", glass},
                                             {"ceramic", ceramic},
                                             {"plaster", plaster},
                                             {"ice", ice},
                                             {"wood", wood}}};

}  // namespace rubble::materials
