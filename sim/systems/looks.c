#include "sim/systems/looks.h"

#include <stdlib.h>

#include "sim/state/rows.h"
#include "sim/tables/art.h"

/* Where the look of this id is, or would go. */
static size_t slot_for(const look_pool *looks, int64_t id) {
    size_t low = 0, high = looks->pool.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (looks->rows[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void look_set(orr_world *world, size_t which, int64_t id, const char *name) {
    if (name_is_left_out(name)) return;
    look_pool *looks = &world->looks[which];
    size_t slot = slot_for(looks, id);
    if (slot < looks->pool.count && looks->rows[slot].id == id)
        memmove(&looks->rows[slot], &looks->rows[slot + 1], (--looks->pool.count - slot) * sizeof(look));
    if (!*name) return;
    pool_reserve(&looks->pool, looks->pool.count + 1);
    memmove(&looks->rows[slot + 1], &looks->rows[slot], (looks->pool.count++ - slot) * sizeof(look));
    looks->rows[slot] = (look){id, .number = (uint16_t)sprite_number(world->config, name)};
    memcpy(looks->rows[slot].sprite, name, strlen(name) + 1);
}

int64_t look_of(const orr_world *world, size_t which, int64_t id) {
    const look_pool *looks = &world->looks[which];
    size_t slot = slot_for(looks, id);
    return slot < looks->pool.count && looks->rows[slot].id == id ? looks->rows[slot].number : 0;
}

static int by_id(const void *id, const void *row) {
    int64_t a = *(const int64_t *)id, b = ((const shape *)row)->id;
    return (a > b) - (a < b);
}

static bool is_here(orr_world *world, size_t which, int64_t id) {
    if (which == TERRAIN_LOOKS)
        return world->terrain.rows &&
               bsearch(&id, world->terrain.rows, world->terrain.pool.count, sizeof(shape), by_id);
    const row_pool *rows = which == SHIP_LOOKS    ? &world->ships.any
                           : which == ACTOR_LOOKS ? &world->actors.any
                                                  : &world->zones.any;
    return rows_find(rows, id) != NULL;
}

void looks_sweep(orr_world *world, bool terrain_edited) {
    for (size_t which = 0; which < LOOK_POOLS; which++) {
        if (which == TERRAIN_LOOKS && !terrain_edited) continue;
        size_t kept = 0;
        FOR_EACH (look, world->looks[which])
            if (is_here(world, which, look->id)) world->looks[which].rows[kept++] = *look;
        world->looks[which].pool.count = kept;
    }
}

void looks_retuned(orr_world *world) {
    for (size_t which = 0; which < LOOK_POOLS; which++)
        FOR_EACH (look, world->looks[which]) look->number = (uint16_t)sprite_number(world->config, look->sprite);
}

bool looks_restored(orr_world *world, orr_error *error) {
    for (size_t which = 0; which < LOOK_POOLS; which++)
        FOR_EACH (look, world->looks[which])
            if (!sprite_check(world->config, "sprite", look->sprite, error)) return false;
    looks_sweep(world, true);
    looks_retuned(world);
    return true;
}
