// The C API of the first release: every function's type, and where each struct and list ended.
#include <rubble.h>

#define HAS(name, result, ...)                                                       \
  _Static_assert(_Generic(&(name), result(*)(__VA_ARGS__) : 1, default : 0), #name); \
  void (*const has_##name)(void) = (void (*)(void))(name)
#define LAST(type, member, offset) \
  _Static_assert(sizeof(void*) != 8 || offsetof(type, member) == (offset), #type)

HAS(rubble_version, const char*, void);
HAS(rubble_error_message, const char*, const rubble_error*);
HAS(rubble_error_free, void, rubble_error*);
HAS(rubble_executor_create, rubble_error*, int, rubble_executor**);
HAS(rubble_executor_wrap, rubble_error*, int, rubble_run_tasks*, void*, rubble_executor**);
HAS(rubble_executor_free, void, rubble_executor*);
HAS(rubble_material_init, void, rubble_material*, size_t);
HAS(rubble_material_stock, rubble_error*, const char*, rubble_material*);
HAS(rubble_shape_sphere, rubble_error*, float, rubble_shape**);
HAS(rubble_shape_box, rubble_error*, rubble_vec3, rubble_shape**);
HAS(rubble_shape_plane, rubble_error*, rubble_shape**);
HAS(rubble_shape_convex, rubble_error*, const rubble_vec3*, size_t, rubble_shape**);
HAS(rubble_shape_capsule, rubble_error*, float, float, rubble_shape**);
HAS(rubble_shape_tapered_capsule, rubble_error*, float, float, float, rubble_shape**);
HAS(rubble_shape_triangle_mesh, rubble_error*, const rubble_vec3*, size_t, const uint32_t*, size_t,
    rubble_shape**);
HAS(rubble_shape_height_field, rubble_error*, const float*, uint32_t, uint32_t, rubble_vec2,
    rubble_shape**);
HAS(rubble_shape_compound, rubble_error*, const rubble_shape* const*, const rubble_transform*,
    size_t, rubble_shape**);
HAS(rubble_shape_mesh, rubble_error*, rubble_shape*, rubble_mesh*);
HAS(rubble_shape_free, void, rubble_shape*);
HAS(rubble_collection_load, rubble_error*, const char*, rubble_collection**);
HAS(rubble_collection_save, rubble_error*, const rubble_collection*, const char*);
HAS(rubble_collection_from_shape, rubble_error*, const rubble_shape*, rubble_collection**);
HAS(rubble_collection_join, rubble_error*, const rubble_collection* const*, const rubble_transform*,
    const rubble_vec3*, size_t, float, rubble_collection**);
HAS(rubble_collection_free, void, rubble_collection*);
HAS(rubble_collection_describe, rubble_error*, const rubble_collection*, rubble_collection_info*);
HAS(rubble_collection_piece, rubble_error*, const rubble_collection*, uint32_t, rubble_piece*);
HAS(rubble_collection_bond, rubble_error*, const rubble_collection*, uint32_t, rubble_bond*);
HAS(rubble_collection_hull, rubble_error*, const rubble_collection*, uint32_t, const rubble_vec3**,
    size_t*);
HAS(rubble_collection_chunk_of, rubble_error*, const rubble_collection*, uint32_t, uint32_t,
    uint32_t*);
HAS(rubble_collection_mesh, rubble_error*, const rubble_collection*, rubble_mesh*);
HAS(rubble_collection_uvs, rubble_error*, const rubble_collection*, uint32_t, const rubble_vec2**,
    size_t*);
HAS(rubble_collection_surface, rubble_error*, const rubble_collection*, uint32_t, rubble_surface*);
HAS(rubble_collection_texture, rubble_error*, const rubble_collection*, uint32_t, const uint8_t**,
    size_t*);
HAS(rubble_world_options_init, void, rubble_world_options*, size_t);
HAS(rubble_world_create, rubble_error*, const rubble_world_options*, rubble_world**);
HAS(rubble_world_free, void, rubble_world*);
HAS(rubble_world_set_options, rubble_error*, rubble_world*, const rubble_world_options*);
HAS(rubble_world_step, rubble_error*, rubble_world*, float);
HAS(rubble_world_shift_origin, rubble_error*, rubble_world*, rubble_vec3);
HAS(rubble_world_describe, rubble_error*, const rubble_world*, rubble_world_info*);
HAS(rubble_world_state_hash, rubble_error*, const rubble_world*, uint64_t*);
HAS(rubble_world_moved, rubble_error*, const rubble_world*, const rubble_body_or_piece**, size_t*);
HAS(rubble_body_options_init, void, rubble_body_options*, size_t);
HAS(rubble_world_add_body, rubble_error*, rubble_world*, const rubble_body_options*,
    rubble_body_id*);
HAS(rubble_world_remove_body, rubble_error*, rubble_world*, rubble_body_id);
HAS(rubble_world_body, rubble_error*, const rubble_world*, rubble_body_id, rubble_body_state*);
HAS(rubble_world_set_body_filter, rubble_error*, rubble_world*, rubble_body_id, rubble_filter);
HAS(rubble_world_set_target, rubble_error*, rubble_world*, rubble_body_id, rubble_transform);
HAS(rubble_world_set_pose, rubble_error*, rubble_world*, rubble_body_or_piece, rubble_transform);
HAS(rubble_world_set_velocity, rubble_error*, rubble_world*, rubble_body_or_piece, rubble_vec3,
    rubble_vec3);
HAS(rubble_world_apply_impulse, rubble_error*, rubble_world*, rubble_body_or_piece, rubble_vec3,
    rubble_vec3);
HAS(rubble_zone_init, void, rubble_zone*, size_t);
HAS(rubble_destructible_options_init, void, rubble_destructible_options*, size_t);
HAS(rubble_damage_init, void, rubble_damage*, size_t);
HAS(rubble_world_add_destructible, rubble_error*, rubble_world*, const rubble_collection*,
    const rubble_destructible_options*, rubble_destructible_id*);
HAS(rubble_world_remove_destructible, rubble_error*, rubble_world*, rubble_destructible_id);
HAS(rubble_world_destructible, rubble_error*, const rubble_world*, rubble_destructible_id,
    rubble_destructible_view*);
HAS(rubble_world_collection, rubble_error*, const rubble_world*, rubble_destructible_id,
    rubble_collection**);
HAS(rubble_world_piece, rubble_error*, const rubble_world*, rubble_destructible_id, uint32_t,
    rubble_piece_state*);
HAS(rubble_world_bond, rubble_error*, const rubble_world*, rubble_destructible_id, uint32_t,
    rubble_bond_state*);
HAS(rubble_world_set_destructible_filter, rubble_error*, rubble_world*, rubble_destructible_id,
    rubble_filter);
HAS(rubble_world_damage, rubble_error*, rubble_world*, const rubble_damage*);
HAS(rubble_world_break_bonds, rubble_error*, rubble_world*, rubble_destructible_id, const uint32_t*,
    size_t, uint32_t);
HAS(rubble_world_remove_pieces, rubble_error*, rubble_world*, rubble_destructible_id,
    const uint32_t*, size_t);
HAS(rubble_world_set_anchored, rubble_error*, rubble_world*, rubble_destructible_id,
    const uint32_t*, size_t, bool);
HAS(rubble_joint_options_init, void, rubble_joint_options*, size_t);
HAS(rubble_world_add_joint, rubble_error*, rubble_world*, const rubble_joint_options*,
    rubble_joint_id*);
HAS(rubble_world_remove_joint, rubble_error*, rubble_world*, rubble_joint_id);
HAS(rubble_world_joint, rubble_error*, const rubble_world*, rubble_joint_id, rubble_joint_state*);
HAS(rubble_world_set_motor, rubble_error*, rubble_world*, rubble_joint_id, rubble_motor);
HAS(rubble_value_constant, rubble_error*, float, rubble_value**);
HAS(rubble_value_mask, rubble_error*, rubble_region, rubble_value**);
HAS(rubble_value_falloff, rubble_error*, rubble_region, float, uint32_t, rubble_value**);
HAS(rubble_value_noise, rubble_error*, float, float, uint64_t, rubble_value**);
HAS(rubble_value_curve, rubble_error*, const rubble_vec2*, size_t, rubble_value**);
HAS(rubble_value_uniform, rubble_error*, rubble_vec3, rubble_value**);
HAS(rubble_value_radial, rubble_error*, float, rubble_vec3, rubble_value**);
HAS(rubble_value_vortex, rubble_error*, float, rubble_vec3, rubble_vec3, rubble_value**);
HAS(rubble_value_vector_noise, rubble_error*, float, float, uint64_t, rubble_value**);
HAS(rubble_value_combine, rubble_error*, uint32_t, const rubble_value*, const rubble_value*,
    rubble_value**);
HAS(rubble_value_free, void, rubble_value*);
HAS(rubble_field_init, void, rubble_field*, size_t);
HAS(rubble_world_add_field, rubble_error*, rubble_world*, const rubble_field*, rubble_field_id*);
HAS(rubble_world_remove_field, rubble_error*, rubble_world*, rubble_field_id);
HAS(rubble_world_set_field_pose, rubble_error*, rubble_world*, rubble_field_id, rubble_transform);
HAS(rubble_world_event_count, rubble_error*, const rubble_world*, uint32_t, size_t*);
HAS(rubble_world_event, rubble_error*, const rubble_world*, uint32_t, size_t, rubble_event*);
HAS(rubble_query_filter_init, void, rubble_query_filter*, size_t);
HAS(rubble_world_cast_ray, rubble_error*, const rubble_world*, rubble_ray,
    const rubble_query_filter*, rubble_hit*, uint32_t, size_t*);
HAS(rubble_world_sweep, rubble_error*, const rubble_world*, const rubble_shape*, rubble_quat,
    rubble_ray, const rubble_query_filter*, rubble_hit*, uint32_t, size_t*);
HAS(rubble_world_overlap, rubble_error*, const rubble_world*, const rubble_shape*, rubble_transform,
    const rubble_query_filter*, rubble_body_or_piece*, size_t, size_t*);
HAS(rubble_cache_load, rubble_error*, const char*, rubble_cache**);
HAS(rubble_cache_free, void, rubble_cache*);
HAS(rubble_cache_describe, rubble_error*, const rubble_cache*, rubble_cache_info*);
HAS(rubble_cache_destructible, rubble_error*, const rubble_cache*, uint32_t, const char**,
    rubble_collection**);
HAS(rubble_cache_body, rubble_error*, const rubble_cache*, uint32_t, const char**, rubble_shape**);
HAS(rubble_recorder_options_init, void, rubble_recorder_options*, size_t);
HAS(rubble_recorder_create, rubble_error*, const char*, const rubble_world*,
    const rubble_recorder_options*, rubble_recorder**);
HAS(rubble_recorder_free, void, rubble_recorder*);
HAS(rubble_recorder_add_destructible, rubble_error*, rubble_recorder*, const char*,
    rubble_destructible_id);
HAS(rubble_recorder_add_body, rubble_error*, rubble_recorder*, const char*, rubble_body_id,
    const rubble_shape*);
HAS(rubble_recorder_record, rubble_error*, rubble_recorder*);
HAS(rubble_recorder_finish, rubble_error*, rubble_recorder*);
HAS(rubble_player_create, rubble_error*, const rubble_cache*, rubble_player**);
HAS(rubble_player_free, void, rubble_player*);
HAS(rubble_player_advance, rubble_error*, rubble_player*, double);
HAS(rubble_player_seek, rubble_error*, rubble_player*, double);
HAS(rubble_player_frame, rubble_error*, const rubble_player*, rubble_frame*);
HAS(rubble_player_event, rubble_error*, const rubble_player*, size_t, rubble_cache_event*);
HAS(rubble_playback_options_init, void, rubble_playback_options*, size_t);
HAS(rubble_playback_create, rubble_error*, rubble_world*, const rubble_cache*,
    const rubble_playback_options*, rubble_playback**);
HAS(rubble_playback_free, void, rubble_playback*);
HAS(rubble_playback_advance, rubble_error*, rubble_playback*, float);
HAS(rubble_playback_seek, rubble_error*, rubble_playback*, double);
HAS(rubble_playback_set_speed, rubble_error*, rubble_playback*, double);
HAS(rubble_playback_shift_origin, rubble_error*, rubble_playback*, rubble_vec3);
HAS(rubble_playback_frame, rubble_error*, const rubble_playback*, rubble_frame*);
HAS(rubble_playback_event, rubble_error*, const rubble_playback*, size_t, rubble_cache_event*);
HAS(rubble_playback_track_of, rubble_error*, const rubble_playback*, rubble_body_id, uint32_t*);
HAS(rubble_playback_hand_over_destructible, rubble_error*, rubble_playback*, uint32_t,
    const rubble_destructible_options*, rubble_destructible_id*);
HAS(rubble_playback_hand_over_body, rubble_error*, rubble_playback*, uint32_t,
    const rubble_body_options*, rubble_body_id*);
HAS(rubble_snapshot_options_init, void, rubble_snapshot_options*, size_t);
HAS(rubble_world_snapshot, rubble_error*, const rubble_world*, rubble_snapshot**);
HAS(rubble_world_restore, rubble_error*, rubble_world*, const rubble_snapshot*);
HAS(rubble_snapshot_load, rubble_error*, const char*, const rubble_snapshot_options*,
    rubble_snapshot**);
HAS(rubble_snapshot_save, rubble_error*, const rubble_snapshot*, const char*,
    const rubble_snapshot_options*);
HAS(rubble_snapshot_decode, rubble_error*, const uint8_t*, size_t, const rubble_snapshot_options*,
    rubble_snapshot**);
HAS(rubble_snapshot_encode, rubble_error*, rubble_snapshot*, const rubble_snapshot_options*,
    const uint8_t**, size_t*);
HAS(rubble_snapshot_free, void, rubble_snapshot*);
HAS(rubble_scene_options_init, void, rubble_scene_options*, size_t);
HAS(rubble_scene_create, rubble_error*, const rubble_scene_options*, rubble_scene**);
HAS(rubble_scene_free, void, rubble_scene*);
HAS(rubble_scene_world, rubble_error*, rubble_scene*, rubble_world**);
HAS(rubble_scene_add_world, rubble_error*, rubble_scene*, const rubble_world_options*,
    rubble_world**);
HAS(rubble_scene_start_frame, rubble_error*, rubble_scene*, float);
HAS(rubble_scene_end_frame, rubble_error*, rubble_scene*, double*);
HAS(rubble_scene_flush, rubble_error*, rubble_scene*);
HAS(rubble_proxy_options_init, void, rubble_proxy_options*, size_t);
HAS(rubble_world_set_proxy, rubble_error*, rubble_world*, rubble_proxy,
    const rubble_proxy_options*);
HAS(rubble_world_user, rubble_error*, const rubble_world*, rubble_proxy, void**);
HAS(rubble_world_pose, rubble_error*, const rubble_world*, rubble_body_or_piece, rubble_transform*);
HAS(rubble_world_frame_stats, rubble_error*, const rubble_world*, rubble_frame_stats*);
HAS(rubble_world_added, rubble_error*, const rubble_world*, size_t, rubble_proxy*);
HAS(rubble_world_removed, rubble_error*, const rubble_world*, size_t, rubble_proxy*);
HAS(rubble_world_command_error, rubble_error*, const rubble_world*, size_t, rubble_proxy*,
    const char**);
HAS(rubble_world_run, rubble_error*, rubble_world*, rubble_hook*, void*, uint32_t, rubble_proxy*);
HAS(rubble_world_remove_hook, rubble_error*, rubble_world*, rubble_proxy);
HAS(rubble_world_handle_of, rubble_error*, const rubble_world*, rubble_proxy, rubble_proxy*);
HAS(rubble_server_options_init, void, rubble_server_options*, size_t);
HAS(rubble_bandwidth_init, void, rubble_bandwidth*, size_t);
HAS(rubble_server_create, rubble_error*, const rubble_world*, const rubble_server_options*,
    rubble_server**);
HAS(rubble_server_free, void, rubble_server*);
HAS(rubble_server_add_destructible, rubble_error*, rubble_server*, uint32_t,
    rubble_destructible_id);
HAS(rubble_server_add_body, rubble_error*, rubble_server*, uint32_t, rubble_body_id);
HAS(rubble_server_add_client, rubble_error*, rubble_server*, const rubble_bandwidth*,
    rubble_client_id*);
HAS(rubble_server_remove_client, rubble_error*, rubble_server*, rubble_client_id);
HAS(rubble_server_update, rubble_error*, rubble_server*);
HAS(rubble_server_write, rubble_error*, rubble_server*, rubble_client_id, const uint8_t**, size_t*);
HAS(rubble_server_read, rubble_error*, rubble_server*, rubble_client_id, const uint8_t*, size_t);
HAS(rubble_client_options_init, void, rubble_client_options*, size_t);
HAS(rubble_client_create, rubble_error*, rubble_world*, const rubble_client_options*,
    rubble_client**);
HAS(rubble_client_free, void, rubble_client*);
HAS(rubble_client_add_destructible, rubble_error*, rubble_client*, uint32_t,
    const rubble_collection*, const rubble_destructible_options*);
HAS(rubble_client_add_body, rubble_error*, rubble_client*, uint32_t, rubble_body_id);
HAS(rubble_client_remove, rubble_error*, rubble_client*, uint32_t);
HAS(rubble_client_destructible, rubble_error*, const rubble_client*, uint32_t,
    rubble_destructible_id*);
HAS(rubble_client_read, rubble_error*, rubble_client*, const uint8_t*, size_t);
HAS(rubble_client_advance, rubble_error*, rubble_client*, float);
HAS(rubble_client_write, rubble_error*, rubble_client*, const uint8_t**, size_t*);
HAS(rubble_bone_init, void, rubble_bone*, size_t);
HAS(rubble_character_options_init, void, rubble_character_options*, size_t);
HAS(rubble_character_create, rubble_error*, rubble_world*, const rubble_bone*, size_t,
    const rubble_character_options*, rubble_character**);
HAS(rubble_character_copy, rubble_error*, const rubble_character*, rubble_character**);
HAS(rubble_character_free, void, rubble_character*);
HAS(rubble_character_set_target, rubble_error*, rubble_character*, rubble_transform,
    const rubble_transform*, size_t);
HAS(rubble_character_set_pose, rubble_error*, rubble_character*, rubble_transform,
    const rubble_transform*, size_t);
HAS(rubble_character_start_ragdoll, rubble_error*, rubble_character*);
HAS(rubble_character_remove, rubble_error*, rubble_character*);
HAS(rubble_character_describe, rubble_error*, rubble_character*, rubble_character_view*);
HAS(rubble_wheel_init, void, rubble_wheel*, size_t);
HAS(rubble_vehicle_options_init, void, rubble_vehicle_options*, size_t);
HAS(rubble_vehicle_controls_init, void, rubble_vehicle_controls*, size_t);
HAS(rubble_vehicle_create, rubble_error*, rubble_world*, const rubble_vehicle_options*,
    rubble_vehicle**);
HAS(rubble_vehicle_copy, rubble_error*, const rubble_vehicle*, rubble_vehicle**);
HAS(rubble_vehicle_free, void, rubble_vehicle*);
HAS(rubble_vehicle_drive, rubble_error*, rubble_vehicle*, const rubble_vehicle_controls*, float);
HAS(rubble_vehicle_chassis, rubble_error*, const rubble_vehicle*, rubble_body_id*);
HAS(rubble_vehicle_wheel, rubble_error*, const rubble_vehicle*, size_t, rubble_wheel_state*);
HAS(rubble_breaker_options_init, void, rubble_breaker_options*, size_t);
HAS(rubble_host_body_init, void, rubble_host_body*, size_t);
HAS(rubble_blow_init, void, rubble_blow*, size_t);
HAS(rubble_load_init, void, rubble_load*, size_t);
HAS(rubble_breaker_create, rubble_error*, const rubble_breaker_options*, rubble_breaker**);
HAS(rubble_breaker_free, void, rubble_breaker*);
HAS(rubble_breaker_add, rubble_error*, rubble_breaker*, const rubble_collection*,
    const rubble_destructible_options*, const uint32_t*, size_t, rubble_changes*);
HAS(rubble_breaker_release, rubble_error*, rubble_breaker*, rubble_destructible_id, const uint32_t*,
    size_t, rubble_changes*);
HAS(rubble_breaker_remove, rubble_error*, rubble_breaker*, rubble_cluster_id);
HAS(rubble_breaker_set_movement, rubble_error*, rubble_breaker*, rubble_cluster_id,
    rubble_movement);
HAS(rubble_breaker_strike, rubble_error*, rubble_breaker*, const rubble_blow*, rubble_changes*);
HAS(rubble_breaker_set_loads, rubble_error*, rubble_breaker*, rubble_cluster_id, const rubble_load*,
    size_t);
HAS(rubble_breaker_step, rubble_error*, rubble_breaker*, float, rubble_changes*);
HAS(rubble_breaker_bond, rubble_error*, const rubble_breaker*, rubble_destructible_id, uint32_t,
    rubble_bond_state*);
HAS(rubble_breaker_created, rubble_error*, const rubble_breaker*, size_t, rubble_cluster*);
HAS(rubble_breaker_hull, rubble_error*, const rubble_breaker*, size_t, size_t, uint32_t*,
    const rubble_vec3**, size_t*);
HAS(rubble_breaker_break, rubble_error*, const rubble_breaker*, size_t, rubble_event*);

LAST(rubble_material, tag, 64);
LAST(rubble_mesh, triangle_is_interior, 80);
LAST(rubble_collection_info, volume, 48);
LAST(rubble_piece, hulls, 76);
LAST(rubble_bond, normal, 32);
LAST(rubble_surface, emissive_map, 136);
LAST(rubble_world_options, trail_speed, 48);
LAST(rubble_world_info, waves, 36);
LAST(rubble_body_options, sensor, 101);
LAST(rubble_body_state, sleeping, 64);
LAST(rubble_zone, strength, 88);
LAST(rubble_destructible_options, cutting, 176);
LAST(rubble_damage, only, 40);
LAST(rubble_piece_state, anchored, 71);
LAST(rubble_bond_state, cause, 32);
LAST(rubble_destructible_view, broken_bonds, 40);
LAST(rubble_joint_options, collide, 116);
LAST(rubble_joint_state, torque, 28);
LAST(rubble_field, angular_velocity, 172);
LAST(rubble_event, began, 144);
LAST(rubble_query_filter, sensors, 20);
LAST(rubble_cache_info, track_count, 28);
LAST(rubble_recorder_options, ground, 20);
LAST(rubble_frame, has_started, 56);
LAST(rubble_cache_event, size, 72);
LAST(rubble_playback_options, bodies, 88);
LAST(rubble_snapshot_options, exact, 24);
LAST(rubble_scene_options, user, 40);
LAST(rubble_proxy_options, bonds, 20);
LAST(rubble_frame_stats, error_count, 56);
LAST(rubble_server_options, tolerance, 12);
LAST(rubble_bandwidth, packet_size, 12);
LAST(rubble_client_options, blend_time, 8);
LAST(rubble_bone, max_twist, 84);
LAST(rubble_character_options, contact_events, 64);
LAST(rubble_character_view, is_ragdoll, 32);
LAST(rubble_wheel, driven, 45);
LAST(rubble_vehicle_options, ground_layers, 52);
LAST(rubble_vehicle_controls, steering, 16);
LAST(rubble_wheel_state, skidding, 64);
LAST(rubble_breaker_options, gravity, 8);
LAST(rubble_host_body, movement, 24);
LAST(rubble_blow, within, 48);
LAST(rubble_load, support, 48);
LAST(rubble_changes, passes, 93);
LAST(rubble_cluster, fixed, 160);

_Static_assert(RUBBLE_REGION_HALF_SPACE == 3, "");
_Static_assert(RUBBLE_WRAP_MIRROR == 2, "");
_Static_assert(RUBBLE_ALPHA_BLEND == 2, "");
_Static_assert(RUBBLE_SIMD_AVX512 == 4, "");
_Static_assert(RUBBLE_BROAD_PHASE_HYBRID == 2, "");
_Static_assert(RUBBLE_MOTION_KINEMATIC == 2, "");
_Static_assert(RUBBLE_CAUSE_REMOVAL == 5, "");
_Static_assert(RUBBLE_JOINT_DISTANCE == 4, "");
_Static_assert(RUBBLE_FADE_SMOOTH == 2, "");
_Static_assert(RUBBLE_VALUE_CULL == 4, "");
_Static_assert(RUBBLE_EFFECT_DISABLE == 15, "");
_Static_assert(RUBBLE_EVENT_CUT == 8, "");
_Static_assert(RUBBLE_THREADING_THREAD == 2, "");
_Static_assert(RUBBLE_BUFFERING_TRIPLE == 2, "");
_Static_assert(RUBBLE_PROXY_HOOK == 5, "");
_Static_assert(RUBBLE_WHEN_AFTER_EACH_STEP == 2, "");

int main(void) { return 0; }
