#include "sim/systems/terrain/terrain.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/support/refusal.h"
#include "sim/systems/looks.h"
#include "sim/systems/terrain/polygons.h"
#include "sim/systems/terrain/tree.h"
#include "sim/tables/bodies.h"

enum { ARENA_WALLS = 4 };

bool terrain_spec_fits(const orr_command *command, uint32_t revision, orr_error *error) {
    const terrain_spec *spec = &command->add_terrain;
    const char *newer = spec->outline.count             ? "outline"
                        : spec->stops_bullets           ? "stops_bullets"
                        : terrain_spec_is_ball(command) ? "radius"
                                                        : NULL;
    return revision >= 2 || !newer ||
           REFUSE(error, newer, NEEDS_REVISION, terrain_spec_is_ball(command) ? "a ball" : newer, 2U, revision);
}

void terrain_create(orr_world *world) {
    world->terrain.pool.next_id = TERRAIN_CHOSEN_ID_MAX + 1;
    world->terrain.edits = 1; /* So that a new ship's empty neighbourhood is out of date. */
    pool_reserve(&world->terrain.pool, 0);
    world->terrain.tree = (terrain_tree){.root = NO_NODE, .unused = NO_NODE};
}

void terrain_destroy(orr_world *world) {
    free(world->terrain.tree.nodes);
    FOR_EACH (shape, world->terrain) shape_free(shape);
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
    if (spec->radius == ORR_AUTO) spec->radius = FLAT_HULL_RADIUS;

    vec2 hull[VERTS_MAX], outline[VERTS_MAX];
    size_t hull_count = spec->verts.count ? hull_build(spec->verts, hull) : 0;
    size_t outline_count = spec->outline.count ? outline_build(spec->outline, outline, NULL) : 0;
    assert((outline_count > 0) == (spec->outline.count > 0));
    shape added = {.id = spec->id ? spec->id : terrain->pool.next_id++,
                   .layer = spec->layer,
                   .x = spec->x,
                   .y = spec->y,
                   .verts = {mem_copy(hull, hull_count, sizeof *hull), hull_count},
                   .outline = {mem_copy(outline, outline_count, sizeof *outline), outline_count},
                   .stops_bullets = spec->stops_bullets,
                   .radius = spec->hx > 0 || hull_count || outline_count ? 0 : spec->radius,
                   .hx = spec->hx,
                   .hy = spec->hy,
                   .restitution = spec->restitution,
                   .friction = spec->friction};
    shape_derive(&added);
    look_set(world, TERRAIN_LOOKS, added.id, spec->sprite);

    size_t slot = pool_slot_for(&terrain->pool, added.id);
    *(shape *)pool_insert(&terrain->pool, slot) = added;
    terrain_index_add(terrain, &terrain->rows[slot]);
    terrain_index_note_moves(terrain, slot + 1);
    terrain->cover += added.stops_bullets;
    note_edit(terrain, slot);
    return added.id;
}

void terrain_append_wall(orr_world *world, const orr_wall *wall, int64_t object, bool hidden) {
    terrain_pool *terrain = &world->terrain;
    vec2 outline[VERTS_MAX];
    size_t corners = wall->outline.count ? outline_build(wall->outline, outline, NULL) : 0;
    shape *added = pool_insert(&terrain->pool, terrain->pool.count);
    *added = (shape){.id = terrain->pool.next_id++,
                     .layer = ORR_WALL,
                     .x = wall->x,
                     .y = wall->y,
                     .radius = wall->radius,
                     .hx = wall->hx,
                     .hy = wall->hy,
                     .outline = {corners ? mem_copy(outline, corners, sizeof *outline) : NULL, corners},
                     .object = object,
                     .stops_bullets = !wall->low,
                     .of_level = true,
                     .hidden = hidden};
    shape_derive(added);
    terrain->cover += added->stops_bullets;
    terrain->level_walls++;
    note_edit(terrain, terrain->pool.count - 1);
}

static bool is_arena_wall(const terrain_pool *terrain, const shape *shape) {
    int64_t first = terrain->arena.first_wall;
    return terrain->arena.half > 0 && shape->id >= first && shape->id < first + ARENA_WALLS;
}

static bool is_chosen(const terrain_pool *terrain, const shape *shape, const terrain_choice *choice) {
    return shape->id == choice->id || (choice->object && shape->object == choice->object) ||
           choice->layers >> shape->layer & 1 || (choice->arena_walls && is_arena_wall(terrain, shape)) ||
           (choice->touching && boxes_touch(shape->bounds, *choice->touching));
}

/* The arena is open as soon as one of its walls goes. */
void terrain_remove(orr_world *world, terrain_choice choice) {
    terrain_pool *terrain = &world->terrain;
    size_t kept = 0, first_gap = terrain->pool.count;
    bool opened = false;
    FOR_EACH (shape, *terrain) {
        if (!is_chosen(terrain, shape, &choice)) {
            if (kept++ >= first_gap) terrain->rows[kept - 1] = *shape;
            continue;
        }
        if (kept < first_gap) first_gap = kept;
        opened |= is_arena_wall(terrain, shape);
        terrain->cover -= shape->stops_bullets;
        terrain->level_walls -= shape->of_level;
        terrain_index_remove(terrain, shape);
        shape_free(shape);
    }
    note_edit(terrain, first_gap);
    terrain->pool.count = kept;
    terrain_index_note_moves(terrain, first_gap);
    if (opened) terrain->arena = (arena_state){0};
}

void terrain_clear(orr_world *world, orr_layer layer) {
    terrain_remove(world, (terrain_choice){.layers = layer == ORR_ALL_LAYERS ? ~0U : 1U << layer});
}

void terrain_apply_surface(orr_world *world, bool restitution, bool friction) {
    FOR_EACH (shape, world->terrain) {
        if (restitution && shape->layer != ORR_WALL) shape->restitution = world->config->terrain.restitution;
        if (friction && shape->layer != ORR_WALL) shape->friction = world->config->terrain.friction;
    }
    note_edit(&world->terrain, 0);
}

void terrain_seal(orr_world *world, vec2 centre, double half, bool keep) {
    orr_box square = box_around(centre, half, half);
    terrain_remove(world, (terrain_choice){.arena_walls = true, .touching = keep ? NULL : &square});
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

orr_box terrain_bounds(const orr_world *world, double radius) {
    orr_flight_rules rules = terrain_flight_rules(world);
    rules.radius = radius;
    return mover_bounds(&rules);
}

static bool is_well_formed(const shape *shape) {
    bool box = shape->hx != 0 || shape->hy != 0, wall = shape->layer == ORR_WALL;
    if (box + (shape->verts.count > 0) + (shape->outline.count > 0) + (shape->radius > 0) != 1) return false;
    if (box) return wall && shape->hx >= 0.001 && shape->hy >= 0.001;
    if (shape->verts.count > 0) return !wall && hull_is_canonical(shape->verts);
    return outline_is_canonical(shape->outline);
}

static bool check_arena(const orr_world *world, orr_error *error) {
    const arena_state *arena = &world->terrain.arena;
    if (arena->half == 0) return true;
    if (!box_holds(world_box(world), PLACE_OF(arena)) || arena->half < 2 * widest_ship_radius(world->config))
        return REFUSE(error, "arena", "the arena is outside the world, or too small for a ship");
    for (int64_t id = arena->first_wall; id < arena->first_wall + ARENA_WALLS; id++) {
        const shape *wall = pool_find(&world->terrain.pool, id);
        if (!wall || wall->layer != ORR_WALL) return REFUSE(error, "arena", "the arena lacks its wall %" PRId64, id);
    }
    return true;
}

bool terrain_restored(orr_world *world, orr_error *error) {
    FOR_EACH (shape, world->terrain) {
        if (!is_well_formed(shape))
            return REFUSE(error, "terrain", "terrain %" PRId64 " is not a wall, a ball or a canonical hull or outline",
                          shape->id);
        shape_derive(shape);
        world->terrain.cover += shape->stops_bullets;
        world->terrain.level_walls += shape->of_level;
    }
    if (terrain_counted(&world->terrain) > TERRAIN_MAX)
        return REFUSE(error, "terrain", "terrain has %zu rows; the limit is %d", terrain_counted(&world->terrain),
                      TERRAIN_MAX);
    terrain_index_add_from(&world->terrain, 0);
    return check_arena(world, error);
}
