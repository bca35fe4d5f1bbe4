#include "sim/validate.h"

#include "base/validation.h"
#include "sim/hash.h"
#include "sim/state/rows.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/paths/paths.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/screen.h"
#include "sim/systems/terrain/terrain.h"

static void validate_rows(const orr_world *world, const row_pool *rows) {
    grid_validate(&rows->grid, rows->pool.count, world->tick);
    for (size_t slot = 0; slot < rows->pool.count; slot++) {
        const body *row = rows_at(rows, slot);
        assert(slot == 0 || rows_at(rows, slot - 1)->id < row->id);
        assert(grid_has_at(&rows->grid, slot, PLACE_OF(row)));
        assert(row->radius == (rows->kind->radius ? rows->kind->radius(world, row) : 0));
        assert(row->radius >= rows->narrowest && row->radius <= rows->widest);
    }
}

static void validate_orbs(const orr_world *world) {
    const orb_pool *orbs = &world->orbs;
    grid_validate(&orbs->grid, orbs->pool.count, world->tick);
    for (size_t slot = 0; slot < orbs->pool.count; slot++) {
        assert(grid_has_at(&orbs->grid, slot, orb_place(orbs, slot)));
        assert(orbs->radius[slot] <= orbs->widest && orbs->nearest[slot] == 0);
    }
}

static void validate_terrain(const terrain_pool *terrain) {
    terrain_index_validate(terrain);
    size_t cover = 0;
    FOR_EACH (shape, *terrain) {
        assert(shape == terrain->rows || shape[-1].id < shape->id);
        cover += shape->stops_bullets;
    }
    assert(cover == terrain->cover);
}

static void validate_neighbourhood(const terrain_pool *terrain, const neighbourhood *nearby) {
    if (nearby->terrain_edits != terrain->edits) return;
    assert(terrain_query(terrain, nearby->area, terrain->pool.found) == nearby->count);
    for (size_t i = 0; i < nearby->count; i++) {
        size_t kept = 0;
        while (kept < nearby->count && nearby->slots[kept] != terrain->pool.found[i]) kept++;
        assert(kept < nearby->count);
    }
}

static void validate_kind(const orr_world *world, orr_kind id) {
    if (world->kinds[id]->row_size) validate_rows(world, kind_rows(world, world->kinds[id]));
    if (id == ORR_ORB) validate_orbs(world);
    if (id == ORR_ASTEROID) asteroids_validate(world);
    if (id == ORR_ROID) ring_index_validate(&world->ring);
    if (id == ORR_TERRAIN) validate_terrain(&world->terrain);
    if (id == ORR_SHIP)
        FOR_EACH (ship, world->ships) validate_neighbourhood(&world->terrain, &ship->nearby);
    if (id == ORR_ACTOR)
        FOR_EACH (actor, world->actors) assert(strcmp(type_of(world, actor)->name, actor->type) == 0);
}

void world_validate(const orr_world *world) {
    for (orr_kind id = 0; id < ORR_KIND_COUNT; id++)
        if (validation_due(world->tick, kind_pool(world, world->kinds[id])->count)) validate_kind(world, id);
    size_t on_screens = world->labels.pool.capacity + world->questions.pool.count + world->ships.pool.count;
    if (validation_due(world->tick, on_screens)) screen_validate(world);
    if (validation_due(world->tick, world->ships.pool.count + world->actors.pool.count)) holdings_validate(world);
    paths_validate(world);
    hasher_validate(world);
}
