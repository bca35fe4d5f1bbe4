#include "sim/systems/debris.h"

#include "sim/support/random.h"

#define CELL_SIZE 256

void debris_create(orr_world *world) {
    world->debris.next_id = 1;
    pool_reserve(&world->debris.pool, (size_t)world->config->debris.capacity);
    grid_reset(&world->debris.grid, world->debris.pool.capacity, CELL_SIZE);
}

void debris_destroy(orr_world *world) {
    grid_free(&world->debris.grid);
}

static void reindex(debris_pool *debris) {
    for (size_t slot = 0; slot < debris->pool.count; slot++)
        grid_place(&debris->grid, slot, PLACE_OF(&debris->rows[slot]));
    grid_truncate(&debris->grid, debris->pool.count);
}

bool debris_restored(orr_world *world, orr_error *error) {
    (void)error;
    reindex(&world->debris);
    return true;
}

static void close_gap(debris_pool *debris, size_t slot, size_t count) {
    debris->pool.count -= count;
    memmove(debris->rows + slot, debris->rows + slot + count, (debris->pool.count - slot) * sizeof(chunk));
}

void debris_scatter(orr_world *world, vec2 place) {
    debris_pool *debris = &world->debris;
    const __typeof__(world->config->debris) *config = &world->config->debris;
    int64_t count = least_int(config->per_death, config->capacity);
    close_gap(debris, 0, (size_t)most_int(0, (int64_t)debris->pool.count + count - config->capacity));
    for (; count > 0; count--) {
        /* They stay in the plane, where ships can shoot them. */
        double speed = random_between(&debris->random, config->speed / 3, config->speed);
        vec2 velocity = scale2(random_direction(&debris->random), speed);
        debris->rows[debris->pool.count++] = (chunk){.id = debris->next_id++,
                                                     .expires_tick = world->tick + 1 + ticks_in(world, config->life_s),
                                                     .x = place.x,
                                                     .y = place.y,
                                                     .vx = velocity.x,
                                                     .vy = velocity.y,
                                                     .hp = config->hp,
                                                     .from = in_plane(place)};
    }
    reindex(debris);
}

void debris_remove(orr_world *world, size_t slot) {
    close_gap(&world->debris, slot, 1);
    reindex(&world->debris);
}

void debris_expire(orr_world *world, int64_t tick) {
    debris_pool *debris = &world->debris;
    size_t kept = 0;
    FOR_EACH (chunk, *debris)
        if (chunk->expires_tick > tick) debris->rows[kept++] = *chunk;
    if (kept == debris->pool.count) return;
    debris->pool.count = kept;
    reindex(debris);
}

void debris_move(orr_world *world) {
    debris_pool *debris = &world->debris;
    debris->longest_move = 0;
    FOR_EACH (chunk, *debris) {
        vec3 move = scale3(VELOCITY3_OF(chunk), world->rates.dt);
        chunk->from = PLACE3_OF(chunk);
        chunk->x += move.x;
        chunk->y += move.y;
        chunk->z += move.z;
        debris->longest_move = most(debris->longest_move, most(fabs(move.x), fabs(move.y)));
    }
    reindex(debris);
}
