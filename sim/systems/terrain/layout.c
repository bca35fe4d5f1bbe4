#include "sim/systems/terrain/terrain.h"

#include "sim/support/random.h"
#include "sim/systems/terrain/level.h"
#include "sim/tables/bodies.h"

enum {
    CORNERS_MIN = 6,
    CORNERS_MAX = 9,
    TRIES_PER_SHAPE = 8,
    MISSES_WHEN_CROWDED = 64 /* After this many in a row the level is full, and the rest may overlap. */
};

/* Below the ring if there is room, so that the band stays open to fly in. */
static orr_box open_space(const orr_world *world, double radius) {
    orr_box space = world_box(world);
    double below_ring = world->config->ring.top + world->config->ring.height + 2 * radius;
    if (world->config->ring.count > 0 && below_ring < space.max_y / 2) space.min_y = below_ring;
    return space;
}

static vec2 choose_place(orr_world *world, double radius, int *misses) {
    terrain_pool *terrain = &world->terrain;
    double room = radius + 3 * widest_ship_radius(world->config);
    for (int tries = 1;; tries++) {
        vec2 place = random_point(&terrain->pool.random, open_space(world, radius));
        if (*misses >= MISSES_WHEN_CROWDED) return place;
        *misses = terrain_query(terrain, box_around(place, room, room), terrain->pool.found) ? *misses + 1 : 0;
        if (*misses == 0 || tries == TRIES_PER_SHAPE) return place;
    }
}

static void scatter(orr_world *world, orr_layer layer, int64_t count, double radius_max) {
    uint64_t *random = &world->terrain.pool.random;
    int misses = 0;
    for (int64_t made = 0; made < count; made++) {
        double radius = random_between(random, radius_max / 2, radius_max), twist = random_unit(random);
        size_t corners = CORNERS_MIN + (size_t)random_below(random, CORNERS_MAX - CORNERS_MIN + 1);
        vec2 verts[CORNERS_MAX];
        for (size_t i = 0; i < corners; i++) {
            double turns = twist + ((double)i + random_between(random, 0, 0.6)) / (double)corners;
            verts[i] = scale2(direction_of(turns * TAU), radius * random_between(random, 0.7, 1));
        }
        vec2 place = choose_place(world, radius, &misses);
        terrain_add(world, &(terrain_spec){.layer = layer,
                                           .x = place.x,
                                           .y = place.y,
                                           .verts = {verts, corners},
                                           .radius = radius,
                                           .restitution = ORR_AUTO,
                                           .friction = ORR_AUTO});
    }
}

static void add_given(orr_world *world) {
    for (size_t i = 0; i < world->config->terrain.shapes.count; i++) {
        terrain_spec listed = world->config->terrain.shapes.items[i].add_terrain;
        terrain_add(world, &listed);
    }
    level_lay_out(world);
}

void terrain_lay_out(orr_world *world) {
    const __typeof__(world->config->terrain) *config = &world->config->terrain;
    bool sealed = config->arena_half > 0;
    terrain_clear(world, ORR_ALL_LAYERS);
    pool_reserve(&world->terrain.pool, config->shapes.count + (size_t)(config->pieces + config->floaters));
    if (!sealed) add_given(world);
    scatter(world, ORR_PIECE, config->pieces, config->piece_radius);
    scatter(world, ORR_FLOATER, config->floaters, config->floater_radius);
    if (!sealed) return;
    orr_box whole = world_box(world);
    terrain_seal(world, (vec2){whole.max_x / 2, whole.max_y / 2}, config->arena_half, false);
    add_given(world); /* Last, because sealing empties the square. */
}
