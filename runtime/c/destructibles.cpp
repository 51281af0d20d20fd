#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

namespace {

constexpr auto kZone = MEMBERS(m.region, m.strength);
constexpr auto kDamage = MEMBERS(m.position, m.path, m.radius, m.amount, m.only);
constexpr auto kDestructible = MEMBERS(
    m.position, m.rotation, m.velocity, m.angular_velocity, m.damping, m.filter, m.contact_events,
    m.scale, m.debris.after_sleep, m.debris.after_break, m.debris.shrink_time, m.debris.min_size,
    m.debris.max_size, m.cutting.seed, m.cutting.pieces, m.cutting.max_pieces, m.cutting.min_size);

}  // namespace

DEFAULTS(rubble_zone) { return convert<rubble_zone>(Zone{}, kZone); }
DEFAULTS(rubble_damage) { return convert<rubble_damage>(Damage{}, kDamage); }
DEFAULTS(rubble_destructible_options) {
  return convert<rubble_destructible_options>(DestructibleOptions{}, kDestructible);
}

DestructibleOptions c_api::destructible_of(const rubble_destructible_options* options) {
  const auto given = READ(options);
  auto result = convert<DestructibleOptions>(given, kDestructible);
  result.material = material_of(given.material);
  result.level_strengths = vector_of<float>(
      span_of(given.level_strengths, given.level_strength_count, "level_strengths"));
  result.damage_thresholds = vector_of<float>(
      span_of(given.damage_thresholds, given.damage_threshold_count, "damage_thresholds"));
  for (const rubble_zone& zone : read_all(given.zones, given.zone_count, "zones")) {
    Zone& added = result.zones.emplace_back(convert<Zone>(zone, kZone));
    added.pieces = vector_of<uint32_t>(SPAN(zone.pieces, zone.piece_count));
    if (zone.surface) added.surface = zone.surface;
    if (zone.material) added.material = material_of(zone.material);
  }
  return result;
}

rubble_bond_state c_api::c_state(const BondState& state) {
  auto all = convert<rubble_bond_state>(
      state, MEMBERS(m.tension, m.compression, m.shear, m.load, m.damage));
  all.broken = state.broken_by.has_value();
  all.cause = uint32_t(state.broken_by.value_or(BreakCause{}));
  return all;
}

rubble_error* rubble_world_add_destructible(rubble_world* world,
                                            const rubble_collection* collection,
                                            const rubble_destructible_options* options,
                                            rubble_destructible_id* destructible) {
  return guard([&] {
    offer(destructible, must(ASK(add_destructible(NEED(collection).it, destructible_of(options)))));
  });
}

rubble_error* rubble_world_remove_destructible(rubble_world* world,
                                               rubble_destructible_id destructible) {
  return guard([&] { must(ASK(remove(cpp(destructible)))); });
}

rubble_error* rubble_world_destructible(const rubble_world* world,
                                        rubble_destructible_id destructible,
                                        rubble_destructible_view* view) {
  return guard([&] {
    const DestructibleId id = cpp(destructible);
    const auto transforms = ASK(piece_transforms(id));
    if (transforms.empty()) must(ASK(collection(id)));  // For its error.
    WRITE(view, {.piece_count = transforms.size(),
                 .bond_count = ASK(broken_bonds(id)).size(),
                 .piece_transforms = c(transforms.data()),
                 .piece_scales = ASK(piece_scales(id)).data(),
                 .broken_bonds = ASK(broken_bonds(id)).data()});
  });
}

rubble_error* rubble_world_collection(const rubble_world* world,
                                      rubble_destructible_id destructible,
                                      rubble_collection** collection) {
  return create(collection, [&] { return must(ASK(collection(cpp(destructible)))); });
}

rubble_error* rubble_world_piece(const rubble_world* world, rubble_destructible_id destructible,
                                 uint32_t piece, rubble_piece_state* state) {
  return guard([&] {
    WRITE_MEMBERS(state, must(ASK(piece(cpp(destructible), piece))), m.center, m.rotation,
                  m.velocity, m.angular_velocity, m.mass, m.cluster, m.fixed, m.sleeping, m.removed,
                  m.anchored);
  });
}

rubble_error* rubble_world_bond(const rubble_world* world, rubble_destructible_id destructible,
                                uint32_t bond, rubble_bond_state* state) {
  return guard([&] { WRITE(state, c_state(must(direct(world)->bond(cpp(destructible), bond)))); });
}

rubble_error* rubble_world_set_destructible_filter(rubble_world* world,
                                                   rubble_destructible_id destructible,
                                                   rubble_filter filter) {
  return guard([&] { must(ASK(set_filter(cpp(destructible), cpp(filter)))); });
}

rubble_error* rubble_world_damage(rubble_world* world, const rubble_damage* damage) {
  return guard([&] { must(ASK(damage(convert<Damage>(READ(damage), kDamage)))); });
}

rubble_error* rubble_world_break_bonds(rubble_world* world, rubble_destructible_id destructible,
                                       const uint32_t* bonds, size_t count, uint32_t cause) {
  return guard([&] {
    must(direct(world)->break_bonds(cpp(destructible), SPAN(bonds, count),
                                    choice(cause, BreakCause::Removal, "cause")));
  });
}

rubble_error* rubble_world_remove_pieces(rubble_world* world, rubble_destructible_id destructible,
                                         const uint32_t* pieces, size_t count) {
  return guard([&] { must(direct(world)->remove_pieces(cpp(destructible), SPAN(pieces, count))); });
}

rubble_error* rubble_world_set_anchored(rubble_world* world, rubble_destructible_id destructible,
                                        const uint32_t* pieces, size_t count, bool anchored) {
  return guard(
      [&] { must(direct(world)->set_anchored(cpp(destructible), SPAN(pieces, count), anchored)); });
}
