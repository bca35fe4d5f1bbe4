#include "sim/systems/terrain/terrain.h"

#include <inttypes.h>

#include "base/memory.h"
#include "sim/support/refusal.h"
#include "sim/systems/terrain/hull.h"
#include "sim/systems/terrain/index.h"
#include "sim/systems/terrain/shape.h"

enum { ARENA_WALLS = 4 };

void terrain_create(orr_world *world) {
    world->terrain.pool.next_id = TERRAIN_CHOSEN_ID_MAX + 1;
    world->terrain.edits = 1; /* So that a new ship's empty neighbourhood is out of date. */
    pool_reserve(&world->terrain.pool, 0);
    terrain_index_create(&world->terrain);
}

void terrain_destroy(orr_world *world) {
    terrain_index_destroy(&world->terrain);
    FOR_EACH (shape, world->terrain) shape_free(shape);
}

shape *terrain_find(const orr_world *world, int64_t id) {
    size_t slot = terrain_slot_for(&world->terrain, id);
    return slot < world->terrain.pool.count && world->terrain.rows[slot].id == id ? &world->terrain.rows[slot] : NULL;
}

static void note_edit(terrain_pool *terrain, size_t first_slot) {
    pool_touch_from(&terrain->pool, first_slot);
    terrain->edits++;
    terrain->disturbed = true;
}

int64_t terrain_add(orr_world *world, terrain_spec *spec) {
    terrain_pool *terrain = &world->terrain;
    bool wall = spec->layer == ORR_WALL;
    if (spec->restitution == ORR_AUTO) spec->restitution = wall ? 0 : world->config->terrain.restitution;
    if (spec->friction == ORR_AUTO) spec->friction = wall ? 0 : world->config->terrain.friction;

    vec2 hull[VERTS_MAX];
    size_t corners = wall ? 0 : hull_build(spec->verts, hull);
    shape added = {.id = spec->id ? spec->id : terrain->pool.next_id++,
                   .layer = spec->layer,
                   .x = spec->x,
                   .y = spec->y,
                   .verts = {mem_copy(hull, corners, sizeof *hull), corners},
                   .radius = wall || corners ? 0 : spec->radius,
                   .hx = spec->hx,
                   .hy = spec->hy,
                   .restitution = spec->restitution,
                   .friction = spec->friction};
    shape_derive(&added);

    size_t slot = terrain_slot_for(terrain, added.id);
    pool_reserve(&terrain->pool, terrain->pool.count + 1);
    memmove(&terrain->rows[slot + 1], &terrain->rows[slot], (terrain->pool.count++ - slot) * sizeof added);
    terrain->rows[slot] = added;
    terrain_index_add(terrain, &terrain->rows[slot]);
    note_edit(terrain, slot);
    return added.id;
}

static bool is_arena_wall(const terrain_pool *terrain, const shape *shape) {
    int64_t first = terrain->arena.first_wall;
    return terrain->arena.half > 0 && shape->id >= first && shape->id < first + ARENA_WALLS;
}

typedef bool shape_test(const terrain_pool *terrain, const shape *shape, const void *context);

/* The arena is open as soon as one of its walls goes. */
static void remove_where(terrain_pool *terrain, shape_test *goes, const void *context) {
    size_t kept = 0;
    bool opened = false;
    note_edit(terrain, 0);
    FOR_EACH (shape, *terrain) {
        if (!goes(terrain, shape, context)) {
            terrain->rows[kept++] = *shape;
            continue;
        }
        opened |= is_arena_wall(terrain, shape);
        terrain_index_remove(terrain, shape);
        shape_free(shape);
    }
    terrain->pool.count = kept;
    if (opened) terrain->arena = (arena_state){0};
}

static bool has_id(const terrain_pool *terrain, const shape *shape, const void *id) {
    (void)terrain;
    return shape->id == *(const int64_t *)id;
}

static bool is_in_layer(const terrain_pool *terrain, const shape *shape, const void *layer) {
    (void)terrain;
    return *(const orr_layer *)layer == ORR_ALL_LAYERS || shape->layer == *(const orr_layer *)layer;
}

static bool is_in_new_arena(const terrain_pool *terrain, const shape *shape, const void *square) {
    return is_arena_wall(terrain, shape) || boxes_touch(shape->bounds, *(const orr_box *)square);
}

void terrain_remove(orr_world *world, int64_t id) {
    remove_where(&world->terrain, has_id, &id);
}

void terrain_clear(orr_world *world, orr_layer layer) {
    remove_where(&world->terrain, is_in_layer, &layer);
}

void terrain_apply_restitution(orr_world *world) {
    FOR_EACH (shape, world->terrain)
        if (shape->layer != ORR_WALL) shape->restitution = world->config->terrain.restitution;
    note_edit(&world->terrain, 0);
}

void terrain_apply_friction(orr_world *world) {
    FOR_EACH (shape, world->terrain)
        if (shape->layer != ORR_WALL) shape->friction = world->config->terrain.friction;
    note_edit(&world->terrain, 0);
}

void terrain_seal(orr_world *world, vec2 centre, double half) {
    orr_box square = box_around(centre, half, half);
    remove_where(&world->terrain, is_in_new_arena, &square);
    world->terrain.arena = (arena_state){centre.x, centre.y, half, world->terrain.pool.next_id};

    static const vec2 sides[ARENA_WALLS] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    double thin = world->config->terrain.wall_thickness / 2, corner_to_corner = half + 2 * thin;
    for (size_t i = 0; i < ARENA_WALLS; i++) {
        vec2 place = add2(centre, scale2(sides[i], half + thin));
        terrain_add(world, &(terrain_spec){.layer = ORR_WALL,
                                           .x = place.x,
                                           .y = place.y,
                                           .hx = sides[i].x != 0 ? thin : corner_to_corner,
                                           .hy = sides[i].y != 0 ? thin : corner_to_corner});
    }
}

orr_box terrain_ship_bounds(const orr_world *world) {
    const arena_state *arena = &world->terrain.arena;
    orr_box room = world_box(world);
    if (arena->half > 0) {
        orr_box square = box_around(PLACE_OF(arena), arena->half, arena->half);
        room = (orr_box){most(room.min_x, square.min_x), most(room.min_y, square.min_y),
                         least(room.max_x, square.max_x), least(room.max_y, square.max_y)};
    }
    return box_grown(room, -world->config->ship.radius);
}

static bool is_well_formed(const shape *shape) {
    if (shape->layer == ORR_WALL)
        return shape->hx >= 0.001 && shape->hy >= 0.001 && shape->verts.count == 0 && shape->radius == 0;
    if (shape->hx != 0 || shape->hy != 0) return false;
    return shape->verts.count == 0 ? shape->radius > 0 : shape->radius == 0 && hull_is_canonical(shape->verts);
}

static bool check_arena(const orr_world *world, orr_error *error) {
    const arena_state *arena = &world->terrain.arena;
    if (arena->half == 0) return true;
    if (!box_holds(world_box(world), PLACE_OF(arena)) || arena->half < 2 * world->config->ship.radius)
        return REFUSE(error, "arena", "the arena is outside the world, or too small for a ship");
    for (int64_t id = arena->first_wall; id < arena->first_wall + ARENA_WALLS; id++) {
        const shape *wall = terrain_find(world, id);
        if (!wall || wall->layer != ORR_WALL) return REFUSE(error, "arena", "the arena lacks its wall %" PRId64, id);
    }
    return true;
}

bool terrain_restored(orr_world *world, orr_error *error) {
    FOR_EACH (shape, world->terrain) {
        if (!is_well_formed(shape))
            return REFUSE(error, "terrain", "terrain %" PRId64 " is not a wall, a ball or a canonical hull", shape->id);
        shape_derive(shape);
        terrain_index_add(&world->terrain, shape);
    }
    return check_arena(world, error);
}
