#include "sim/systems/bullets.h"

#include <inttypes.h>

#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/systems/ring/ring.h"

#define CELL_SIZE 512

void bullets_create(orr_world *world) {
    world->bullets.next_id = 1;
    pool_reserve(&world->bullets.pool, (size_t)world->config->ship.bullet_capacity);
    grid_reset(&world->bullets.grid, world->bullets.pool.capacity, CELL_SIZE);
}

void bullets_destroy(orr_world *world) {
    grid_free(&world->bullets.grid);
}

bool bullets_restored(orr_world *world, orr_error *error) {
    FOR_EACH (bullet, world->bullets) {
        if (bullet->ship && !ship_find(world, bullet->ship))
            return REFUSE(error, "bullets", "bullet %" PRId64 " belongs to no ship", bullet->id);
        grid_place(&world->bullets.grid, (size_t)(bullet - world->bullets.rows), PLACE_OF(bullet));
    }
    return true;
}

static double damage_of(const orr_world *world, const ship *owner) {
    double damage = world->config->ship.damage;
    if (owner) damage *= (1 + world->config->ship.talent_bonus * (double)owner->talents) * owner->multipliers.damage;
    return least(damage * ring_multiplier(world), HP_MAX);
}

int64_t bullets_fire(orr_world *world, const ship *owner, vec3 place, vec3 velocity) {
    bullet_pool *bullets = &world->bullets;
    if (bullets->pool.count == bullets->pool.capacity) return 0;
    bullets->rows[bullets->pool.count++] =
        (bullet){.id = bullets->next_id,
                 .ship = owner ? owner->id : 0,
                 .expires_tick = world->tick + most_int(1, ticks_in(world, world->config->ship.bullet_life_s)),
                 .x = place.x,
                 .y = place.y,
                 .z = place.z,
                 .vx = velocity.x,
                 .vy = velocity.y,
                 .vz = velocity.z,
                 .damage = damage_of(world, owner)};
    return bullets->next_id++;
}

void bullets_disown(orr_world *world, int64_t ship) {
    FOR_EACH (bullet, world->bullets)
        if (bullet->ship == ship) bullet->ship = 0;
}

void bullets_move(orr_world *world) {
    double dt = world->rates.dt;
    FOR_EACH (bullet, world->bullets) {
        bullet->from = PLACE3_OF(bullet);
        bullet->x += bullet->vx * dt;
        bullet->y += bullet->vy * dt;
        bullet->z += bullet->vz * dt;
    }
}

void bullets_expire(orr_world *world, int64_t tick) {
    bullet_pool *bullets = &world->bullets;
    size_t kept = 0;
    FOR_EACH (bullet, *bullets) {
        if (bullet->expires_tick <= tick) continue;
        grid_place(&bullets->grid, kept, PLACE_OF(bullet));
        bullets->rows[kept++] = *bullet;
    }
    bullets->pool.count = kept;
    grid_truncate(&bullets->grid, kept);
}

void bullets_remove(orr_world *world, size_t slot) {
    world->bullets.rows[slot].expires_tick = 0;
    bullets_expire(world, 0);
}
