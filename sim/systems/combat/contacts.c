#include "sim/systems/combat/combat.h"

#include "sim/state/rows.h"
#include "sim/state/ships.h"

/* The lowest id above `after` that the ship's path meets, or 0. */
static int64_t next_touched(const row_pool *rows, const ship *ship, int64_t after) {
    int64_t lowest = 0;
    size_t count = rows_near_path(rows, ship->from, PLACE3_OF(ship), ship->radius);
    for (size_t i = 0; i < count; i++) {
        const body *row = rows_at(rows, rows->pool.found[i]);
        if (row->id <= after || (lowest && row->id > lowest)) continue;
        if (body_sweep(row, ship->from, PLACE3_OF(ship), ship->radius) != NEVER) lowest = row->id;
    }
    return lowest;
}

/* It searches again after each touch, because the hook may add and remove rows. */
static void touch_rows(orr_world *world, const kind *kind, ship *ship) {
    const row_pool *rows = kind_rows(world, kind);
    for (int64_t id = 0; ship->alive && (id = next_touched(rows, ship, id));)
        kind->touch(world, pool_slot_for(&rows->pool, id), ship);
}

void resolve_ship_contacts(orr_world *world) {
    const kind *touched[ORR_KIND_COUNT];
    size_t count = 0;
    for (size_t id = 0; id < ORR_KIND_COUNT; id++)
        if (world->kinds[id]->touch_all || world->kinds[id]->touch) touched[count++] = world->kinds[id];
    FOR_EACH (ship, world->ships) {
        for (size_t i = 0; i < count && ship_is_solid(world, ship); i++) {
            if (touched[i]->touch_all) touched[i]->touch_all(world, ship);
            if (touched[i]->touch) touch_rows(world, touched[i], ship);
        }
    }
}
