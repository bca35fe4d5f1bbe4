#include "sim/systems/looks.h"

#include "sim/tables/art.h"

void look_set(orr_world *world, size_t which, int64_t id, const char *name) {
    if (name_is_left_out(name)) return;
    pool *looks = &world->looks[which].pool;
    size_t slot = pool_slot_for(looks, id);
    if (pool_find(looks, id)) pool_remove(looks, slot, 1);
    if (!*name) return;
    look *added = pool_insert(looks, slot);
    *added = (look){id, .number = (uint16_t)sprite_number(world->config, name)};
    memcpy(added->sprite, name, strlen(name) + 1);
}

int64_t look_of(const orr_world *world, size_t which, int64_t id) {
    const look *found = pool_find(&world->looks[which].pool, id);
    return found ? found->number : 0;
}

void looks_sweep(orr_world *world, bool terrain_edited) {
    const pool *owners[LOOK_POOLS] = {&world->ships.pool, &world->actors.pool, &world->terrain.pool,
                                      &world->zones.pool};
    for (size_t which = 0; which < LOOK_POOLS; which++) {
        if (which == TERRAIN_LOOKS && !terrain_edited) continue;
        size_t kept = 0;
        FOR_EACH (look, world->looks[which])
            if (pool_find(owners[which], look->id)) world->looks[which].rows[kept++] = *look;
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
