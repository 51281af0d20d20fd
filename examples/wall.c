// Builds a wall of bricks, and shoots it, through the C API.
#include <rubble.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 12, ROWS = 10, BRICKS = COLUMNS * ROWS };

static void must(rubble_error* error) {
  if (!error) return;
  fprintf(stderr, "%s\n", rubble_error_message(error));
  rubble_error_free(error);
  exit(1);
}

// A game would call rubble_collection_load() on a file from `rubble fracture`.
static rubble_collection* lay_bricks(void) {
  rubble_shape* box;
  rubble_collection *brick, *wall;
  must(rubble_shape_box((rubble_vec3){0.3f, 0.2f, 0.1f}, &box));
  must(rubble_collection_from_shape(box, &brick));
  const rubble_collection* sources[BRICKS];
  rubble_transform poses[BRICKS];
  for (int i = 0; i < BRICKS; ++i) {
    const int column = i % COLUMNS, row = i / COLUMNS;
    const rubble_vec3 center = {0.3f * column + 0.15f * (row % 2) - 1.7f, 0.2f * row + 0.1f, 0};
    sources[i] = brick;
    poses[i] = (rubble_transform){center, {0, 0, 0, 1}};
  }
  must(rubble_collection_join(sources, poses, NULL, BRICKS, 0.001f, &wall));
  rubble_collection_free(brick);
  rubble_shape_free(box);
  return wall;
}

static rubble_destructible_id add_wall(rubble_world* world) {
  rubble_material brick;
  rubble_material_init(&brick, sizeof brick);
  must(rubble_material_stock("brick", &brick));
  rubble_destructible_options options;
  rubble_destructible_options_init(&options, sizeof options);
  options.material = &brick;
  rubble_collection* asset = lay_bricks();
  rubble_destructible_id wall;
  must(rubble_world_add_destructible(world, asset, &options, &wall));
  rubble_collection_free(asset);

  rubble_field footing;
  rubble_field_init(&footing, sizeof footing);
  footing.effect = RUBBLE_EFFECT_ANCHOR;
  footing.region.kind = RUBBLE_REGION_HALF_SPACE;
  footing.region.pose.position.y = 0.05f;
  must(rubble_world_add_field(world, &footing, NULL));
  return wall;
}

static void add_ground_and_ball(rubble_world* world) {
  rubble_shape *plane, *sphere;
  must(rubble_shape_plane(&plane));
  must(rubble_shape_sphere(0.15f, &sphere));
  rubble_body_options body;
  rubble_body_options_init(&body, sizeof body);
  body.shape = plane;
  body.motion = RUBBLE_MOTION_STATIC;
  must(rubble_world_add_body(world, &body, NULL));

  rubble_material steel;
  rubble_material_init(&steel, sizeof steel);
  steel.density = 7800;
  body.shape = sphere;
  body.material = &steel;
  body.motion = RUBBLE_MOTION_DYNAMIC;
  body.position = (rubble_vec3){0, 1.3f, -3};
  body.velocity = (rubble_vec3){0, 0, 20};
  must(rubble_world_add_body(world, &body, NULL));
  rubble_shape_free(plane);
  rubble_shape_free(sphere);
}

int main(void) {
  rubble_world* world;
  must(rubble_world_create(NULL, &world));
  const rubble_destructible_id wall = add_wall(world);
  add_ground_and_ball(world);

  size_t cracks = 0, knocked_out = 0;
  for (int frame = 0; frame < 90; ++frame) {
    size_t count;
    must(rubble_world_step(world, 1.0f / 60));
    must(rubble_world_event_count(world, RUBBLE_EVENT_BREAK, &count));
    cracks += count;
  }
  rubble_destructible_view view = {.struct_size = sizeof view};
  must(rubble_world_destructible(world, wall, &view));
  for (size_t i = 0; i < view.piece_count; ++i)
    knocked_out += view.piece_transforms[i].position.z > 0.5f;
  printf("%zu cracks, %zu bricks knocked out\n", cracks, knocked_out);
  rubble_world_free(world);
  return 0;
}
