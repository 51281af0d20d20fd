// rubble's game side, for C99 and for other languages. See docs/c-api.md.
//
// Names and meanings are those of the C++ headers, which say more about each member.
// - A function that can fail returns NULL, or else an error that you must free.
// - Set up a struct that has an _init function with it. Where one is asked for, NULL stands for
//   the defaults. In any other struct with a `struct_size`, set that to its sizeof.
// - The library copies or shares what it is given, so objects may be freed in any order.
// - Pointers that it gives out are valid until their object next changes or is freed.
// - Metres, kilograms, seconds and radians; right-handed, Y up. Text is UTF-8.
#ifndef RUBBLE_H
#define RUBBLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(rubble_c_EXPORTS)
#define RUBBLE_API __declspec(dllexport)
#elif defined(_WIN32)
#define RUBBLE_API __declspec(dllimport)
#else
#define RUBBLE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Basics

/// Of the library that is loaded, as in "0.1.0".
RUBBLE_API const char* rubble_version(void);

typedef struct rubble_error rubble_error;
RUBBLE_API const char* rubble_error_message(const rubble_error* error);
/// Like every _free function, it accepts NULL.
RUBBLE_API void rubble_error_free(rubble_error* error);

// clang-format off
typedef struct { float x, y; } rubble_vec2;
typedef struct { float x, y, z; } rubble_vec3;
typedef struct { float x, y, z, w; } rubble_quat;
typedef struct { rubble_vec3 x, y, z; } rubble_mat3;  ///< By columns.
typedef struct { rubble_vec3 position; rubble_quat rotation; } rubble_transform;
typedef struct { rubble_vec3 low, high; } rubble_bounds;
typedef struct { float r, g, b, a; } rubble_color;
typedef struct { uint32_t first, count; } rubble_range;

// Handles. One of zeros names nothing, and a stale one is an error.
typedef struct { uint32_t index, generation; } rubble_body_id;
typedef struct { uint32_t index, generation; } rubble_destructible_id;
typedef struct { uint32_t index, generation; } rubble_field_id;
typedef struct { uint32_t index, generation; } rubble_joint_id;
// clang-format on

/// Set `body`, or else the other two.
typedef struct {
  rubble_body_id body;
  rubble_destructible_id destructible;
  uint32_t piece;
} rubble_body_or_piece;

enum {
  RUBBLE_REGION_EVERYWHERE,
  RUBBLE_REGION_BOX,
  RUBBLE_REGION_SPHERE,
  RUBBLE_REGION_HALF_SPACE
};

typedef struct {
  uint32_t kind;          ///< RUBBLE_REGION_*
  rubble_transform pose;  ///< A half-space is everything below y = 0 in this frame.
  rubble_vec3 size;       ///< Of a box.
  float radius;           ///< Of a sphere.
} rubble_region;

// ---- Threads

typedef struct rubble_executor rubble_executor;
/// Must call task(job, 0) to task(job, count - 1), in any order and on any threads, and return when
/// all have finished. A task may itself lead to a call of it.
typedef void rubble_run_tasks(void* user, int count, void (*task)(void* job, int index), void* job);

/// A pool of `threads` threads, counting the caller; 0 means one for each core.
RUBBLE_API rubble_error* rubble_executor_create(int threads, rubble_executor** executor);
/// Your own job system, which can run `threads` tasks at once.
RUBBLE_API rubble_error* rubble_executor_wrap(int threads, rubble_run_tasks* run, void* user,
                                              rubble_executor** executor);
RUBBLE_API void rubble_executor_free(rubble_executor* executor);

// ---- Materials

/// The defaults are concrete's.
typedef struct {
  size_t struct_size;
  float density, friction, restitution;
  float tension, shear, compression, young_modulus;  ///< Pa
  float rolling_resistance;
  struct {
    float tension, compression, young_modulus;  ///< Pa; zero for no grain.
    rubble_vec3 direction;
  } grain;
  uint32_t tag;  ///< Events carry this.
} rubble_material;
RUBBLE_API void rubble_material_init(rubble_material* material, size_t size);
/// "concrete", "brick", "stone", "glass", "ceramic", "plaster", "ice" or "wood".
RUBBLE_API rubble_error* rubble_material_stock(const char* name, rubble_material* material);

// ---- Shapes

typedef struct rubble_shape rubble_shape;

/// An array that the mesh lacks is NULL.
typedef struct {
  size_t struct_size;
  uint32_t vertex_count, triangle_count, uv_set_count, surface_count, texture_count;
  const rubble_vec3* positions;
  const rubble_vec3* normals;
  const rubble_vec2* uvs;  ///< The first set.
  const rubble_color* colors;
  const uint32_t* triangles;  ///< Three vertices for each, anticlockwise seen from outside.
  const uint32_t* triangle_surfaces;
  const uint8_t* triangle_is_interior;
} rubble_mesh;

RUBBLE_API rubble_error* rubble_shape_sphere(float radius, rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_box(rubble_vec3 size, rubble_shape** shape);
/// Everything below y = 0.
RUBBLE_API rubble_error* rubble_shape_plane(rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_convex(const rubble_vec3* points, size_t count,
                                             rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_capsule(float radius, float length, rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_tapered_capsule(float bottom_radius, float top_radius,
                                                      float length, rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_triangle_mesh(const rubble_vec3* positions,
                                                    size_t vertex_count, const uint32_t* triangles,
                                                    size_t triangle_count, rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_height_field(const float* heights, uint32_t columns,
                                                   uint32_t rows, rubble_vec2 size,
                                                   rubble_shape** shape);
RUBBLE_API rubble_error* rubble_shape_compound(const rubble_shape* const* parts,
                                               const rubble_transform* poses, size_t count,
                                               rubble_shape** shape);
/// To draw it. The shape keeps the mesh.
RUBBLE_API rubble_error* rubble_shape_mesh(rubble_shape* shape, rubble_mesh* mesh);
RUBBLE_API void rubble_shape_free(rubble_shape* shape);

// ---- Collections

typedef struct rubble_collection rubble_collection;

typedef struct {
  size_t struct_size;
  uint32_t piece_count, bond_count, level_count;
  rubble_bounds bounds;
  double volume;
} rubble_collection_info;

/// Its vertices and hulls are in its own frame: the collection's, moved to `center`.
typedef struct {
  size_t struct_size;
  rubble_vec3 center;
  float volume;
  rubble_mat3 gyration;
  rubble_range vertices, triangles, hulls;
} rubble_piece;

typedef struct {
  size_t struct_size;
  uint32_t pieces[2];
  float area;
  rubble_vec3 center, normal;
} rubble_bond;

enum { RUBBLE_WRAP_REPEAT, RUBBLE_WRAP_CLAMP, RUBBLE_WRAP_MIRROR };
enum { RUBBLE_ALPHA_OPAQUE, RUBBLE_ALPHA_MASK, RUBBLE_ALPHA_BLEND };

typedef struct {
  int32_t texture;  ///< -1 for none.
  uint32_t uv_set;
  uint32_t wrap_u, wrap_v;  ///< RUBBLE_WRAP_*
} rubble_texture_slot;

/// How a surface looks, in glTF's metallic-roughness model.
typedef struct {
  size_t struct_size;
  const char* name;
  rubble_color base_color, emissive;
  float metallic, roughness, transmission, alpha_cutoff;
  uint32_t alpha_mode;  ///< RUBBLE_ALPHA_*
  bool double_sided;
  rubble_texture_slot base_color_map, metallic_roughness_map, normal_map, occlusion_map,
      emissive_map;
} rubble_surface;

RUBBLE_API rubble_error* rubble_collection_load(const char* path, rubble_collection** collection);
RUBBLE_API rubble_error* rubble_collection_save(const rubble_collection* collection,
                                                const char* path);
/// A single piece, from a box or a convex shape: to join to others, or to cut at run time.
RUBBLE_API rubble_error* rubble_collection_from_shape(const rubble_shape* shape,
                                                      rubble_collection** collection);
/// Bonds them where they are at most `gap` apart. `scales` may be NULL.
RUBBLE_API rubble_error* rubble_collection_join(const rubble_collection* const* sources,
                                                const rubble_transform* poses,
                                                const rubble_vec3* scales, size_t count, float gap,
                                                rubble_collection** collection);
RUBBLE_API void rubble_collection_free(rubble_collection* collection);

RUBBLE_API rubble_error* rubble_collection_describe(const rubble_collection* collection,
                                                    rubble_collection_info* info);
RUBBLE_API rubble_error* rubble_collection_piece(const rubble_collection* collection,
                                                 uint32_t index, rubble_piece* piece);
RUBBLE_API rubble_error* rubble_collection_bond(const rubble_collection* collection, uint32_t index,
                                                rubble_bond* bond);
RUBBLE_API rubble_error* rubble_collection_hull(const rubble_collection* collection, uint32_t index,
                                                const rubble_vec3** points, size_t* count);
RUBBLE_API rubble_error* rubble_collection_chunk_of(const rubble_collection* collection,
                                                    uint32_t piece, uint32_t level,
                                                    uint32_t* chunk);
/// Every piece's surface, one after another. Triangles index the whole mesh.
RUBBLE_API rubble_error* rubble_collection_mesh(const rubble_collection* collection,
                                                rubble_mesh* mesh);
RUBBLE_API rubble_error* rubble_collection_uvs(const rubble_collection* collection, uint32_t set,
                                               const rubble_vec2** uvs, size_t* count);
RUBBLE_API rubble_error* rubble_collection_surface(const rubble_collection* collection,
                                                   uint32_t index, rubble_surface* surface);
/// A PNG or JPEG file.
RUBBLE_API rubble_error* rubble_collection_texture(const rubble_collection* collection,
                                                   uint32_t index, const uint8_t** bytes,
                                                   size_t* count);

// ---- Worlds. Use each from one thread at a time, with whatever was made for it.

typedef struct rubble_world rubble_world;

enum {
  RUBBLE_SIMD_BEST,
  RUBBLE_SIMD_PORTABLE,
  RUBBLE_SIMD_SSE4,
  RUBBLE_SIMD_AVX2,
  RUBBLE_SIMD_AVX512
};
enum { RUBBLE_BROAD_PHASE_TREE, RUBBLE_BROAD_PHASE_GRID, RUBBLE_BROAD_PHASE_HYBRID };

typedef struct {
  size_t struct_size;
  const rubble_executor* executor;  ///< NULL for the calling thread alone.
  rubble_vec3 gravity;
  bool sleep;
  uint32_t simd;         ///< RUBBLE_SIMD_*
  uint32_t broad_phase;  ///< RUBBLE_BROAD_PHASE_*
  uint32_t max_debris;
  float collision_speed, trail_speed;
} rubble_world_options;
RUBBLE_API void rubble_world_options_init(rubble_world_options* options, size_t size);

typedef struct {
  size_t struct_size;
  double time;
  // Of the last step.
  double step_ms;
  uint32_t awake_bodies, pairs, contacts, waves;
} rubble_world_info;

RUBBLE_API rubble_error* rubble_world_create(const rubble_world_options* options,
                                             rubble_world** world);
RUBBLE_API void rubble_world_free(rubble_world* world);
RUBBLE_API rubble_error* rubble_world_set_options(rubble_world* world,
                                                  const rubble_world_options* options);
RUBBLE_API rubble_error* rubble_world_step(rubble_world* world, float dt);
RUBBLE_API rubble_error* rubble_world_shift_origin(rubble_world* world, rubble_vec3 origin);
RUBBLE_API rubble_error* rubble_world_describe(const rubble_world* world, rubble_world_info* info);
RUBBLE_API rubble_error* rubble_world_state_hash(const rubble_world* world, uint64_t* hash);
/// What the last step may have moved, shrunk or put to sleep.
RUBBLE_API rubble_error* rubble_world_moved(const rubble_world* world,
                                            const rubble_body_or_piece** moved, size_t* count);

// ---- Bodies. Each function that adds something accepts NULL for its handle.

enum { RUBBLE_MOTION_DYNAMIC, RUBBLE_MOTION_STATIC, RUBBLE_MOTION_KINEMATIC };

// clang-format off
typedef struct { uint32_t layers, collides_with, query_layers; } rubble_filter;
typedef struct { float linear, angular; } rubble_damping;
// clang-format on

typedef struct {
  size_t struct_size;
  const rubble_shape* shape;
  const rubble_material* material;
  uint32_t motion;  ///< RUBBLE_MOTION_*
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_vec3 velocity, angular_velocity;
  rubble_damping damping;
  rubble_filter filter;
  bool contact_events, sensor;
} rubble_body_options;
RUBBLE_API void rubble_body_options_init(rubble_body_options* options, size_t size);

typedef struct {
  size_t struct_size;
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_vec3 velocity, angular_velocity;
  float mass;
  bool sleeping;
} rubble_body_state;

RUBBLE_API rubble_error* rubble_world_add_body(rubble_world* world,
                                               const rubble_body_options* options,
                                               rubble_body_id* body);
RUBBLE_API rubble_error* rubble_world_remove_body(rubble_world* world, rubble_body_id body);
RUBBLE_API rubble_error* rubble_world_body(const rubble_world* world, rubble_body_id body,
                                           rubble_body_state* state);
RUBBLE_API rubble_error* rubble_world_set_body_filter(rubble_world* world, rubble_body_id body,
                                                      rubble_filter filter);
/// Has a kinematic body travel there during the next step.
RUBBLE_API rubble_error* rubble_world_set_target(rubble_world* world, rubble_body_id body,
                                                 rubble_transform target);
RUBBLE_API rubble_error* rubble_world_set_pose(rubble_world* world, rubble_body_or_piece what,
                                               rubble_transform pose);
RUBBLE_API rubble_error* rubble_world_set_velocity(rubble_world* world, rubble_body_or_piece what,
                                                   rubble_vec3 velocity,
                                                   rubble_vec3 angular_velocity);
RUBBLE_API rubble_error* rubble_world_apply_impulse(rubble_world* world, rubble_body_or_piece what,
                                                    rubble_vec3 impulse, rubble_vec3 point);

// ---- Destructibles. INFINITY stands for never, and for unbreakable.

typedef struct {
  size_t struct_size;
  rubble_region region;
  const char* surface;     ///< NULL for any.
  const uint32_t* pieces;  ///< None for any.
  size_t piece_count;
  const rubble_material* material;  ///< NULL to leave it as it is.
  float strength;
} rubble_zone;
RUBBLE_API void rubble_zone_init(rubble_zone* zone, size_t size);

typedef struct {
  size_t struct_size;
  const rubble_material* material;
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_vec3 velocity, angular_velocity;
  rubble_damping damping;
  rubble_filter filter;
  bool contact_events;
  rubble_vec3 scale;
  const rubble_zone* zones;
  size_t zone_count;
  const float* level_strengths;
  size_t level_strength_count;
  const float* damage_thresholds;
  size_t damage_threshold_count;
  struct {
    float after_sleep, after_break, shrink_time, min_size, max_size;
  } debris;
  struct {
    uint64_t seed;
    uint32_t pieces, max_pieces;
    float min_size;
  } cutting;
} rubble_destructible_options;
RUBBLE_API void rubble_destructible_options_init(rubble_destructible_options* options, size_t size);

/// Harm to the bonds within `radius` of the line from `position` to `position + path`.
typedef struct {
  size_t struct_size;
  rubble_vec3 position, path;
  float radius, amount;
  rubble_destructible_id only;
} rubble_damage;
RUBBLE_API void rubble_damage_init(rubble_damage* damage, size_t size);

enum {
  RUBBLE_CAUSE_IMPACT,
  RUBBLE_CAUSE_LOAD,
  RUBBLE_CAUSE_THRESHOLD,
  RUBBLE_CAUSE_FIELD,
  RUBBLE_CAUSE_DAMAGE,
  RUBBLE_CAUSE_REMOVAL
};

typedef struct {
  size_t struct_size;
  rubble_vec3 center;
  rubble_quat rotation;
  rubble_vec3 velocity, angular_velocity;
  float mass;
  uint32_t cluster;
  bool fixed, sleeping, removed, anchored;
} rubble_piece_state;

typedef struct {
  size_t struct_size;
  float tension, compression, shear, load, damage;
  bool broken;
  uint32_t cause;  ///< RUBBLE_CAUSE_*, if it is broken.
} rubble_bond_state;

/// What is needed to draw a destructible in each frame.
typedef struct {
  size_t struct_size;
  size_t piece_count, bond_count;
  const rubble_transform* piece_transforms;  ///< From each piece's frame to the world.
  const float* piece_scales;                 ///< 1, or less while it shrinks, or 0 once removed.
  const uint8_t* broken_bonds;
} rubble_destructible_view;

RUBBLE_API rubble_error* rubble_world_add_destructible(rubble_world* world,
                                                       const rubble_collection* collection,
                                                       const rubble_destructible_options* options,
                                                       rubble_destructible_id* destructible);
RUBBLE_API rubble_error* rubble_world_remove_destructible(rubble_world* world,
                                                          rubble_destructible_id destructible);
RUBBLE_API rubble_error* rubble_world_destructible(const rubble_world* world,
                                                   rubble_destructible_id destructible,
                                                   rubble_destructible_view* view);
/// As scaled, and with any pieces that cutting has added. You must free it.
RUBBLE_API rubble_error* rubble_world_collection(const rubble_world* world,
                                                 rubble_destructible_id destructible,
                                                 rubble_collection** collection);
RUBBLE_API rubble_error* rubble_world_piece(const rubble_world* world,
                                            rubble_destructible_id destructible, uint32_t piece,
                                            rubble_piece_state* state);
RUBBLE_API rubble_error* rubble_world_bond(const rubble_world* world,
                                           rubble_destructible_id destructible, uint32_t bond,
                                           rubble_bond_state* state);
RUBBLE_API rubble_error* rubble_world_set_destructible_filter(rubble_world* world,
                                                              rubble_destructible_id destructible,
                                                              rubble_filter filter);
RUBBLE_API rubble_error* rubble_world_damage(rubble_world* world, const rubble_damage* damage);
RUBBLE_API rubble_error* rubble_world_break_bonds(rubble_world* world,
                                                  rubble_destructible_id destructible,
                                                  const uint32_t* bonds, size_t count,
                                                  uint32_t cause);
RUBBLE_API rubble_error* rubble_world_remove_pieces(rubble_world* world,
                                                    rubble_destructible_id destructible,
                                                    const uint32_t* pieces, size_t count);
RUBBLE_API rubble_error* rubble_world_set_anchored(rubble_world* world,
                                                   rubble_destructible_id destructible,
                                                   const uint32_t* pieces, size_t count,
                                                   bool anchored);

// ---- Joints. Points and axes are in the world, as it is when the joint is added.

enum {
  RUBBLE_JOINT_FIXED,
  RUBBLE_JOINT_BALL,
  RUBBLE_JOINT_HINGE,
  RUBBLE_JOINT_SLIDER,
  RUBBLE_JOINT_DISTANCE
};

// clang-format off
typedef struct { float low, high; } rubble_limit;
typedef struct { float speed, max_force; } rubble_motor;
// clang-format on

typedef struct {
  size_t struct_size;
  uint32_t type;  ///< RUBBLE_JOINT_*
  rubble_body_or_piece a, b;
  rubble_vec3 anchor;
  rubble_vec3 other_anchor;  ///< Of a distance joint.
  rubble_vec3 axis;
  /// On the twist, angle, travel or length. With none, a distance joint keeps its present length.
  rubble_limit limits;
  float swing;  ///< Of a ball joint.
  rubble_motor motor;
  float break_force, break_torque;
  bool collide;
} rubble_joint_options;
RUBBLE_API void rubble_joint_options_init(rubble_joint_options* options, size_t size);

typedef struct {
  size_t struct_size;
  float position, speed;
  rubble_vec3 force, torque;
} rubble_joint_state;

RUBBLE_API rubble_error* rubble_world_add_joint(rubble_world* world,
                                                const rubble_joint_options* options,
                                                rubble_joint_id* joint);
RUBBLE_API rubble_error* rubble_world_remove_joint(rubble_world* world, rubble_joint_id joint);
RUBBLE_API rubble_error* rubble_world_joint(const rubble_world* world, rubble_joint_id joint,
                                            rubble_joint_state* state);
RUBBLE_API rubble_error* rubble_world_set_motor(rubble_world* world, rubble_joint_id joint,
                                                rubble_motor motor);

// ---- Fields

/// A number or a vector that varies over space and time.
typedef struct rubble_value rubble_value;

enum { RUBBLE_FADE_LINEAR, RUBBLE_FADE_SQUARED, RUBBLE_FADE_SMOOTH };
enum {
  RUBBLE_VALUE_SUM,
  RUBBLE_VALUE_PRODUCT,
  RUBBLE_VALUE_MIN,
  RUBBLE_VALUE_MAX,
  RUBBLE_VALUE_CULL
};

// Numbers.
RUBBLE_API rubble_error* rubble_value_constant(float constant, rubble_value** value);
RUBBLE_API rubble_error* rubble_value_mask(rubble_region region, rubble_value** value);
RUBBLE_API rubble_error* rubble_value_falloff(rubble_region region, float width, uint32_t fade,
                                              rubble_value** value);
RUBBLE_API rubble_error* rubble_value_noise(float size, float rate, uint64_t seed,
                                            rubble_value** value);
/// Each point's x is a time, and its y the value then.
RUBBLE_API rubble_error* rubble_value_curve(const rubble_vec2* points, size_t count,
                                            rubble_value** value);
// Vectors.
RUBBLE_API rubble_error* rubble_value_uniform(rubble_vec3 vector, rubble_value** value);
RUBBLE_API rubble_error* rubble_value_radial(float magnitude, rubble_vec3 position,
                                             rubble_value** value);
RUBBLE_API rubble_error* rubble_value_vortex(float magnitude, rubble_vec3 axis,
                                             rubble_vec3 position, rubble_value** value);
RUBBLE_API rubble_error* rubble_value_vector_noise(float size, float rate, uint64_t seed,
                                                   rubble_value** value);
/// `operation` is one of RUBBLE_VALUE_*. Culling gives `a` where the number `b` is above zero.
RUBBLE_API rubble_error* rubble_value_combine(uint32_t operation, const rubble_value* a,
                                              const rubble_value* b, rubble_value** value);
RUBBLE_API void rubble_value_free(rubble_value* value);

enum {
  RUBBLE_EFFECT_ANCHOR,
  RUBBLE_EFFECT_RELEASE,
  RUBBLE_EFFECT_KILL,
  RUBBLE_EFFECT_COLLISION_GROUP,
  RUBBLE_EFFECT_EXPLOSION,
  // The `value` of these is a vector.
  RUBBLE_EFFECT_FORCE,
  RUBBLE_EFFECT_ACCELERATION,
  RUBBLE_EFFECT_TORQUE,
  RUBBLE_EFFECT_IMPULSE,
  RUBBLE_EFFECT_LINEAR_VELOCITY,
  RUBBLE_EFFECT_ANGULAR_VELOCITY,
  // That of these is a number: a rate, a stress or a speed.
  RUBBLE_EFFECT_DRAG,
  RUBBLE_EFFECT_STRAIN,
  RUBBLE_EFFECT_DECAY,
  RUBBLE_EFFECT_SLEEP,
  RUBBLE_EFFECT_DISABLE
};

/// A value that is NULL has its default.
typedef struct {
  size_t struct_size;
  uint32_t effect;  ///< RUBBLE_EFFECT_*
  const rubble_value* value;
  const rubble_value* wind;  ///< Of drag.
  const rubble_value* where;
  struct {
    uint32_t layers, collides_with;
  } collision_group;
  struct {
    float radius, speed, pressure;
  } explosion;
  rubble_region region;
  double start, end;
  bool once;
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_vec3 velocity, angular_velocity;
} rubble_field;
RUBBLE_API void rubble_field_init(rubble_field* field, size_t size);

RUBBLE_API rubble_error* rubble_world_add_field(rubble_world* world, const rubble_field* field,
                                                rubble_field_id* id);
RUBBLE_API rubble_error* rubble_world_remove_field(rubble_world* world, rubble_field_id field);
RUBBLE_API rubble_error* rubble_world_set_field_pose(rubble_world* world, rubble_field_id field,
                                                     rubble_transform pose);

// ---- Events, of the last step

/// Each kind sets the members that are listed, and leaves the others zero.
enum {
  /// what.destructible, bond, position, normal, area, cause, size, velocity, tag
  RUBBLE_EVENT_BREAK,
  RUBBLE_EVENT_REMOVAL,      ///< what, position, rotation, size, velocity, tag
  RUBBLE_EVENT_CONTACT,      ///< what, other, position, normal, impulse, speed
  RUBBLE_EVENT_OVERLAP,      ///< what, other (the sensor), began
  RUBBLE_EVENT_JOINT_BREAK,  ///< joint, position
  RUBBLE_EVENT_COLLISION,    ///< what, position, size, velocity, tag
  RUBBLE_EVENT_TRAIL,        ///< Likewise.
  RUBBLE_EVENT_SLEEP,        ///< Likewise.
  RUBBLE_EVENT_CUT           ///< what, pieces, tag
};

typedef struct {
  size_t struct_size;
  rubble_body_or_piece what, other;
  rubble_joint_id joint;
  uint32_t bond;
  uint32_t cause;  ///< RUBBLE_CAUSE_*
  uint32_t tag;    ///< Of its material.
  rubble_range pieces;
  rubble_vec3 position, normal, velocity;
  rubble_quat rotation;
  float area, size, impulse, speed;
  bool began;
} rubble_event;

RUBBLE_API rubble_error* rubble_world_event_count(const rubble_world* world, uint32_t kind,
                                                  size_t* count);
RUBBLE_API rubble_error* rubble_world_event(const rubble_world* world, uint32_t kind, size_t index,
                                            rubble_event* event);

// ---- Queries

typedef struct {
  size_t struct_size;
  uint32_t layers;
  rubble_body_id ignore;
  bool sensors;
} rubble_query_filter;
RUBBLE_API void rubble_query_filter_init(rubble_query_filter* filter, size_t size);

typedef struct {
  rubble_vec3 origin, direction;
  float distance;
} rubble_ray;

typedef struct {
  rubble_body_or_piece what;
  rubble_vec3 position, normal;
  float distance;
} rubble_hit;

// These two give the nearest `capacity` hits, in order.
RUBBLE_API rubble_error* rubble_world_cast_ray(const rubble_world* world, rubble_ray ray,
                                               const rubble_query_filter* filter, rubble_hit* hits,
                                               uint32_t capacity, size_t* count);
RUBBLE_API rubble_error* rubble_world_sweep(const rubble_world* world, const rubble_shape* shape,
                                            rubble_quat rotation, rubble_ray ray,
                                            const rubble_query_filter* filter, rubble_hit* hits,
                                            uint32_t capacity, size_t* count);
/// `count` is how many there are, which may be more than `capacity`.
RUBBLE_API rubble_error* rubble_world_overlap(const rubble_world* world, const rubble_shape* shape,
                                              rubble_transform pose,
                                              const rubble_query_filter* filter,
                                              rubble_body_or_piece* found, size_t capacity,
                                              size_t* count);

// ---- Caches. Their tracks are every destructible's pieces in order, then the bodies.

typedef struct rubble_cache rubble_cache;

typedef struct {
  size_t struct_size;
  double fps;
  uint32_t frame_count, destructible_count, body_count, track_count;
} rubble_cache_info;

RUBBLE_API rubble_error* rubble_cache_load(const char* path, rubble_cache** cache);
RUBBLE_API void rubble_cache_free(rubble_cache* cache);
RUBBLE_API rubble_error* rubble_cache_describe(const rubble_cache* cache, rubble_cache_info* info);
// You must free the collection and the shape. `name` may be NULL.
RUBBLE_API rubble_error* rubble_cache_destructible(const rubble_cache* cache, uint32_t index,
                                                   const char** name,
                                                   rubble_collection** collection);
RUBBLE_API rubble_error* rubble_cache_body(const rubble_cache* cache, uint32_t index,
                                           const char** name, rubble_shape** shape);

typedef struct rubble_recorder rubble_recorder;

typedef struct {
  size_t struct_size;
  double fps;
  float error;
  bool ground;
} rubble_recorder_options;
RUBBLE_API void rubble_recorder_options_init(rubble_recorder_options* options, size_t size);

RUBBLE_API rubble_error* rubble_recorder_create(const char* path, const rubble_world* world,
                                                const rubble_recorder_options* options,
                                                rubble_recorder** recorder);
RUBBLE_API void rubble_recorder_free(rubble_recorder* recorder);
RUBBLE_API rubble_error* rubble_recorder_add_destructible(rubble_recorder* recorder,
                                                          const char* name,
                                                          rubble_destructible_id destructible);
RUBBLE_API rubble_error* rubble_recorder_add_body(rubble_recorder* recorder, const char* name,
                                                  rubble_body_id body, const rubble_shape* shape);
/// Call it once for frame 0, and then after every step.
RUBBLE_API rubble_error* rubble_recorder_record(rubble_recorder* recorder);
RUBBLE_API rubble_error* rubble_recorder_finish(rubble_recorder* recorder);

/// Where a player or a playback is.
typedef struct {
  size_t struct_size;
  double time, duration;
  size_t track_count;
  const rubble_transform* transforms;
  const float* scales;  ///< 0 for a track that is absent.
  size_t event_count;   ///< That the last advance passed.
  bool has_started;
} rubble_frame;

typedef struct {
  size_t struct_size;
  uint32_t kind;  ///< RUBBLE_EVENT_*
  uint32_t frame;
  uint32_t track, bond;  ///< UINT32_MAX for none.
  uint32_t cause, tag;
  rubble_vec3 position, normal, velocity;
  float area, size;
} rubble_cache_event;

/// Plays a cache without a world.
typedef struct rubble_player rubble_player;

RUBBLE_API rubble_error* rubble_player_create(const rubble_cache* cache, rubble_player** player);
RUBBLE_API void rubble_player_free(rubble_player* player);
RUBBLE_API rubble_error* rubble_player_advance(rubble_player* player, double seconds);
RUBBLE_API rubble_error* rubble_player_seek(rubble_player* player, double time);
RUBBLE_API rubble_error* rubble_player_frame(const rubble_player* player, rubble_frame* frame);
RUBBLE_API rubble_error* rubble_player_event(const rubble_player* player, size_t index,
                                             rubble_cache_event* event);

/// Plays a cache in a world, where it pushes and breaks what it meets.
typedef struct rubble_playback rubble_playback;

typedef struct {
  size_t struct_size;
  const rubble_material* material;
  rubble_transform pose;
  double time, speed, start_after;
  float start_on_hit;
  rubble_filter filter;
  bool bodies;
} rubble_playback_options;
RUBBLE_API void rubble_playback_options_init(rubble_playback_options* options, size_t size);

RUBBLE_API rubble_error* rubble_playback_create(rubble_world* world, const rubble_cache* cache,
                                                const rubble_playback_options* options,
                                                rubble_playback** playback);
RUBBLE_API void rubble_playback_free(rubble_playback* playback);
/// Call it before each step, with the same `dt`.
RUBBLE_API rubble_error* rubble_playback_advance(rubble_playback* playback, float dt);
RUBBLE_API rubble_error* rubble_playback_seek(rubble_playback* playback, double time);
RUBBLE_API rubble_error* rubble_playback_set_speed(rubble_playback* playback, double speed);
RUBBLE_API rubble_error* rubble_playback_shift_origin(rubble_playback* playback,
                                                      rubble_vec3 origin);
RUBBLE_API rubble_error* rubble_playback_frame(const rubble_playback* playback,
                                               rubble_frame* frame);
RUBBLE_API rubble_error* rubble_playback_event(const rubble_playback* playback, size_t index,
                                               rubble_cache_event* event);
/// UINT32_MAX if the body is not one of this playback's.
RUBBLE_API rubble_error* rubble_playback_track_of(const rubble_playback* playback,
                                                  rubble_body_id body, uint32_t* track);
RUBBLE_API rubble_error* rubble_playback_hand_over_destructible(
    rubble_playback* playback, uint32_t index, const rubble_destructible_options* options,
    rubble_destructible_id* destructible);
RUBBLE_API rubble_error* rubble_playback_hand_over_body(rubble_playback* playback, uint32_t index,
                                                        const rubble_body_options* options,
                                                        rubble_body_id* body);

// ---- Snapshots

typedef struct rubble_snapshot rubble_snapshot;

typedef struct {
  size_t struct_size;
  const rubble_collection* const* assets;
  size_t asset_count;
  bool exact;
} rubble_snapshot_options;
RUBBLE_API void rubble_snapshot_options_init(rubble_snapshot_options* options, size_t size);

RUBBLE_API rubble_error* rubble_world_snapshot(const rubble_world* world,
                                               rubble_snapshot** snapshot);
RUBBLE_API rubble_error* rubble_world_restore(rubble_world* world, const rubble_snapshot* snapshot);
RUBBLE_API rubble_error* rubble_snapshot_load(const char* path,
                                              const rubble_snapshot_options* options,
                                              rubble_snapshot** snapshot);
RUBBLE_API rubble_error* rubble_snapshot_save(const rubble_snapshot* snapshot, const char* path,
                                              const rubble_snapshot_options* options);
RUBBLE_API rubble_error* rubble_snapshot_decode(const uint8_t* bytes, size_t count,
                                                const rubble_snapshot_options* options,
                                                rubble_snapshot** snapshot);
/// The snapshot keeps the bytes.
RUBBLE_API rubble_error* rubble_snapshot_encode(rubble_snapshot* snapshot,
                                                const rubble_snapshot_options* options,
                                                const uint8_t** bytes, size_t* count);
RUBBLE_API void rubble_snapshot_free(rubble_snapshot* snapshot);

// ---- Scenes. Their worlds take the functions above, but queue changes and give out proxies.

typedef struct rubble_scene rubble_scene;

enum { RUBBLE_THREADING_CALLER, RUBBLE_THREADING_TASKS, RUBBLE_THREADING_THREAD };
enum { RUBBLE_BUFFERING_SINGLE, RUBBLE_BUFFERING_DOUBLE, RUBBLE_BUFFERING_TRIPLE };

/// Must have task(job) called once, on any thread and at any time.
typedef void rubble_launch(void* user, void (*task)(void* job), void* job);

typedef struct {
  size_t struct_size;
  const rubble_world_options* world;
  float step;
  uint32_t max_steps;
  uint32_t threading;  ///< RUBBLE_THREADING_*
  uint32_t buffering;  ///< RUBBLE_BUFFERING_*
  rubble_launch* launch;
  void* user;  ///< For `launch`.
} rubble_scene_options;
RUBBLE_API void rubble_scene_options_init(rubble_scene_options* options, size_t size);

RUBBLE_API rubble_error* rubble_scene_create(const rubble_scene_options* options,
                                             rubble_scene** scene);
RUBBLE_API void rubble_scene_free(rubble_scene* scene);
/// The default world. You must free it.
RUBBLE_API rubble_error* rubble_scene_world(rubble_scene* scene, rubble_world** world);
/// It leaves the scene when you free it.
RUBBLE_API rubble_error* rubble_scene_add_world(rubble_scene* scene,
                                                const rubble_world_options* options,
                                                rubble_world** world);
RUBBLE_API rubble_error* rubble_scene_start_frame(rubble_scene* scene, float dt);
/// `wait_ms` may be NULL.
RUBBLE_API rubble_error* rubble_scene_end_frame(rubble_scene* scene, double* wait_ms);
RUBBLE_API rubble_error* rubble_scene_flush(rubble_scene* scene);

enum {
  RUBBLE_PROXY_BODY,
  RUBBLE_PROXY_DESTRUCTIBLE,
  RUBBLE_PROXY_FIELD,
  RUBBLE_PROXY_JOINT,
  RUBBLE_PROXY_HOOK = 5
};

/// A handle of any kind.
typedef struct {
  uint32_t kind;  ///< RUBBLE_PROXY_*
  uint32_t index, generation;
} rubble_proxy;

typedef struct {
  size_t struct_size;
  void* user;
  bool poses, interpolate, queries, state, bonds;
} rubble_proxy_options;
RUBBLE_API void rubble_proxy_options_init(rubble_proxy_options* options, size_t size);

/// Of what the last rubble_scene_end_frame() showed.
typedef struct {
  size_t struct_size;
  uint32_t steps, synced, backlog;
  double physics_ms, dropped;
  size_t added_count, removed_count, error_count;
} rubble_frame_stats;

RUBBLE_API rubble_error* rubble_world_set_proxy(rubble_world* world, rubble_proxy proxy,
                                                const rubble_proxy_options* options);
RUBBLE_API rubble_error* rubble_world_user(const rubble_world* world, rubble_proxy proxy,
                                           void** user);
/// For drawing: between the last two steps.
RUBBLE_API rubble_error* rubble_world_pose(const rubble_world* world, rubble_body_or_piece what,
                                           rubble_transform* pose);
RUBBLE_API rubble_error* rubble_world_frame_stats(const rubble_world* world,
                                                  rubble_frame_stats* stats);
RUBBLE_API rubble_error* rubble_world_added(const rubble_world* world, size_t index,
                                            rubble_proxy* proxy);
RUBBLE_API rubble_error* rubble_world_removed(const rubble_world* world, size_t index,
                                              rubble_proxy* proxy);
/// A command that the world refused. `proxy` may be NULL.
RUBBLE_API rubble_error* rubble_world_command_error(const rubble_world* world, size_t index,
                                                    rubble_proxy* proxy, const char** message);

enum { RUBBLE_WHEN_ONCE, RUBBLE_WHEN_BEFORE_EACH_STEP, RUBBLE_WHEN_AFTER_EACH_STEP };

/// Runs on the physics side, and is lent the world itself. Whatever it makes for that world, such
/// as a character or a server, is used only in hooks, and is freed before the scene is.
typedef rubble_error* rubble_hook(rubble_world* world, void* user);

/// `when` is one of RUBBLE_WHEN_*. `proxy` may be NULL.
RUBBLE_API rubble_error* rubble_world_run(rubble_world* world, rubble_hook* hook, void* user,
                                          uint32_t when, rubble_proxy* proxy);
RUBBLE_API rubble_error* rubble_world_remove_hook(rubble_world* world, rubble_proxy proxy);
/// In a hook, gives the lent world's own handle for a proxy.
RUBBLE_API rubble_error* rubble_world_handle_of(const rubble_world* world, rubble_proxy proxy,
                                                rubble_proxy* handle);

// ---- Replication

typedef struct rubble_server rubble_server;
typedef struct rubble_client rubble_client;

// clang-format off
typedef struct { uint32_t index, generation; } rubble_client_id;
// clang-format on

typedef struct {
  size_t struct_size;
  float min_size, tolerance;
} rubble_server_options;
RUBBLE_API void rubble_server_options_init(rubble_server_options* options, size_t size);

typedef struct {
  size_t struct_size;
  uint32_t bytes_per_second, packet_size;
} rubble_bandwidth;
RUBBLE_API void rubble_bandwidth_init(rubble_bandwidth* bandwidth, size_t size);

RUBBLE_API rubble_error* rubble_server_create(const rubble_world* world,
                                              const rubble_server_options* options,
                                              rubble_server** server);
RUBBLE_API void rubble_server_free(rubble_server* server);
RUBBLE_API rubble_error* rubble_server_add_destructible(rubble_server* server, uint32_t key,
                                                        rubble_destructible_id destructible);
RUBBLE_API rubble_error* rubble_server_add_body(rubble_server* server, uint32_t key,
                                                rubble_body_id body);
RUBBLE_API rubble_error* rubble_server_add_client(rubble_server* server,
                                                  const rubble_bandwidth* bandwidth,
                                                  rubble_client_id* client);
RUBBLE_API rubble_error* rubble_server_remove_client(rubble_server* server,
                                                     rubble_client_id client);
RUBBLE_API rubble_error* rubble_server_update(rubble_server* server);
RUBBLE_API rubble_error* rubble_server_write(rubble_server* server, rubble_client_id client,
                                             const uint8_t** packet, size_t* size);
RUBBLE_API rubble_error* rubble_server_read(rubble_server* server, rubble_client_id client,
                                            const uint8_t* packet, size_t size);

typedef struct {
  size_t struct_size;
  float blend_time;
} rubble_client_options;
RUBBLE_API void rubble_client_options_init(rubble_client_options* options, size_t size);

RUBBLE_API rubble_error* rubble_client_create(rubble_world* world,
                                              const rubble_client_options* options,
                                              rubble_client** client);
RUBBLE_API void rubble_client_free(rubble_client* client);
RUBBLE_API rubble_error* rubble_client_add_destructible(rubble_client* client, uint32_t key,
                                                        const rubble_collection* collection,
                                                        const rubble_destructible_options* options);
RUBBLE_API rubble_error* rubble_client_add_body(rubble_client* client, uint32_t key,
                                                rubble_body_id body);
RUBBLE_API rubble_error* rubble_client_remove(rubble_client* client, uint32_t key);
RUBBLE_API rubble_error* rubble_client_destructible(const rubble_client* client, uint32_t key,
                                                    rubble_destructible_id* destructible);
RUBBLE_API rubble_error* rubble_client_read(rubble_client* client, const uint8_t* packet,
                                            size_t size);
RUBBLE_API rubble_error* rubble_client_advance(rubble_client* client, float dt);
RUBBLE_API rubble_error* rubble_client_write(rubble_client* client, const uint8_t** packet,
                                             size_t* size);

// ---- Characters and vehicles. Freeing one leaves its bodies in the world.

typedef struct rubble_character rubble_character;

typedef struct {
  size_t struct_size;
  int32_t parent;
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_vec3 scale;
  const rubble_shape* collider;  ///< NULL for none.
  rubble_vec3 axis;
  float swing, min_twist, max_twist;
} rubble_bone;
RUBBLE_API void rubble_bone_init(rubble_bone* bone, size_t size);

typedef struct {
  size_t struct_size;
  const rubble_material* material;
  rubble_vec3 position;
  rubble_quat rotation;
  rubble_damping damping;
  rubble_filter filter;
  bool contact_events;
} rubble_character_options;
RUBBLE_API void rubble_character_options_init(rubble_character_options* options, size_t size);

/// For each bone.
typedef struct {
  size_t struct_size;
  size_t bone_count;
  const rubble_transform* bone_transforms;
  const rubble_body_id* bodies;
  bool is_ragdoll;
} rubble_character_view;

RUBBLE_API rubble_error* rubble_character_create(rubble_world* world, const rubble_bone* bones,
                                                 size_t count,
                                                 const rubble_character_options* options,
                                                 rubble_character** character);
/// To keep with a snapshot, and use in place of the original after a restore.
RUBBLE_API rubble_error* rubble_character_copy(const rubble_character* character,
                                               rubble_character** copy);
RUBBLE_API void rubble_character_free(rubble_character* character);
RUBBLE_API rubble_error* rubble_character_set_target(rubble_character* character,
                                                     rubble_transform frame,
                                                     const rubble_transform* bones, size_t count);
RUBBLE_API rubble_error* rubble_character_set_pose(rubble_character* character,
                                                   rubble_transform frame,
                                                   const rubble_transform* bones, size_t count);
RUBBLE_API rubble_error* rubble_character_start_ragdoll(rubble_character* character);
RUBBLE_API rubble_error* rubble_character_remove(rubble_character* character);
RUBBLE_API rubble_error* rubble_character_describe(rubble_character* character,
                                                   rubble_character_view* view);

typedef struct rubble_vehicle rubble_vehicle;

typedef struct {
  size_t struct_size;
  rubble_vec3 position;
  float radius, travel, stiffness, damping, grip, cornering;
  bool steers, driven;
} rubble_wheel;
RUBBLE_API void rubble_wheel_init(rubble_wheel* wheel, size_t size);

typedef struct {
  size_t struct_size;
  const rubble_body_options* chassis;
  const rubble_wheel* wheels;
  size_t wheel_count;
  float drive_force, power, brake_force, turning_radius, rolling_resistance;
  uint32_t ground_layers;
} rubble_vehicle_options;
RUBBLE_API void rubble_vehicle_options_init(rubble_vehicle_options* options, size_t size);

typedef struct {
  size_t struct_size;
  float throttle, brake, steering;
} rubble_vehicle_controls;
RUBBLE_API void rubble_vehicle_controls_init(rubble_vehicle_controls* controls, size_t size);

typedef struct {
  size_t struct_size;
  rubble_transform pose;
  rubble_body_or_piece ground;
  float compression, load;
  bool skidding;
} rubble_wheel_state;

RUBBLE_API rubble_error* rubble_vehicle_create(rubble_world* world,
                                               const rubble_vehicle_options* options,
                                               rubble_vehicle** vehicle);
RUBBLE_API rubble_error* rubble_vehicle_copy(const rubble_vehicle* vehicle, rubble_vehicle** copy);
RUBBLE_API void rubble_vehicle_free(rubble_vehicle* vehicle);
RUBBLE_API rubble_error* rubble_vehicle_drive(rubble_vehicle* vehicle,
                                              const rubble_vehicle_controls* controls, float dt);
RUBBLE_API rubble_error* rubble_vehicle_chassis(const rubble_vehicle* vehicle,
                                                rubble_body_id* body);
RUBBLE_API rubble_error* rubble_vehicle_wheel(const rubble_vehicle* vehicle, size_t index,
                                              rubble_wheel_state* state);

// ---- Breaking for a host with its own physics

typedef struct rubble_breaker rubble_breaker;

// clang-format off
typedef struct { uint32_t index, generation; } rubble_cluster_id;
typedef struct { rubble_vec3 position; rubble_quat rotation; rubble_vec3 velocity, angular_velocity; } rubble_movement;
// clang-format on

typedef struct {
  size_t struct_size;
  rubble_vec3 gravity;
} rubble_breaker_options;
RUBBLE_API void rubble_breaker_options_init(rubble_breaker_options* options, size_t size);

typedef struct {
  size_t struct_size;
  const rubble_shape* shape;
  float mass, friction;
  rubble_movement movement;
} rubble_host_body;
RUBBLE_API void rubble_host_body_init(rubble_host_body* body, size_t size);

typedef struct {
  size_t struct_size;
  rubble_cluster_id target;
  const rubble_host_body* striker;
  rubble_cluster_id striking_cluster;
  const rubble_host_body* supports;
  size_t support_count;
  float within;
} rubble_blow;
RUBBLE_API void rubble_blow_init(rubble_blow* blow, size_t size);

typedef struct {
  size_t struct_size;
  uint32_t piece;
  rubble_vec3 point, force, torque, support;
} rubble_load;
RUBBLE_API void rubble_load_init(rubble_load* load, size_t size);

/// What came of the breaker's last add, release, strike or step.
typedef struct {
  size_t struct_size;
  const rubble_cluster_id* removed;
  size_t removed_count, created_count, break_count;
  rubble_movement rebound;
  bool has_rebound, passes;
} rubble_changes;

typedef struct {
  size_t struct_size;
  rubble_cluster_id id, leaving;
  rubble_destructible_id destructible;
  const uint32_t* pieces;
  size_t piece_count, hull_count;
  rubble_vec3 center;
  float mass;
  rubble_mat3 inertia;
  rubble_movement movement;
  bool fixed;
} rubble_cluster;

RUBBLE_API rubble_error* rubble_breaker_create(const rubble_breaker_options* options,
                                               rubble_breaker** breaker);
RUBBLE_API void rubble_breaker_free(rubble_breaker* breaker);
RUBBLE_API rubble_error* rubble_breaker_add(rubble_breaker* breaker,
                                            const rubble_collection* collection,
                                            const rubble_destructible_options* options,
                                            const uint32_t* anchored, size_t count,
                                            rubble_changes* changes);
RUBBLE_API rubble_error* rubble_breaker_release(rubble_breaker* breaker,
                                                rubble_destructible_id destructible,
                                                const uint32_t* pieces, size_t count,
                                                rubble_changes* changes);
RUBBLE_API rubble_error* rubble_breaker_remove(rubble_breaker* breaker, rubble_cluster_id cluster);
RUBBLE_API rubble_error* rubble_breaker_set_movement(rubble_breaker* breaker,
                                                     rubble_cluster_id cluster,
                                                     rubble_movement movement);
RUBBLE_API rubble_error* rubble_breaker_strike(rubble_breaker* breaker, const rubble_blow* blow,
                                               rubble_changes* changes);
RUBBLE_API rubble_error* rubble_breaker_set_loads(rubble_breaker* breaker,
                                                  rubble_cluster_id cluster,
                                                  const rubble_load* loads, size_t count);
RUBBLE_API rubble_error* rubble_breaker_step(rubble_breaker* breaker, float dt,
                                             rubble_changes* changes);
RUBBLE_API rubble_error* rubble_breaker_bond(const rubble_breaker* breaker,
                                             rubble_destructible_id destructible, uint32_t bond,
                                             rubble_bond_state* state);
// These three read the last changes.
RUBBLE_API rubble_error* rubble_breaker_created(const rubble_breaker* breaker, size_t index,
                                                rubble_cluster* cluster);
RUBBLE_API rubble_error* rubble_breaker_hull(const rubble_breaker* breaker, size_t cluster,
                                             size_t hull, uint32_t* piece,
                                             const rubble_vec3** points, size_t* count);
RUBBLE_API rubble_error* rubble_breaker_break(const rubble_breaker* breaker, size_t index,
                                              rubble_event* event);

#ifdef __cplusplus
}
#endif

#endif
