#include "sim/systems/bullets.h"

#include "sim/state/rows.h"
#include "sim/systems/ring/ring.h"

static double damage_of(const orr_world *world, const ship *owner) {
    double damage = world->config->ship.damage;
    if (owner) damage *= (1 + world->config->ship.talent_bonus * (double)owner->talents) * owner->multipliers.damage;
    return least(damage * ring_multiplier(world), HP_MAX);
}

int64_t bullet_expiry(const orr_world *world, double life_s) {
    return world->tick + most_int(1, ticks_in(world, life_s));
}

bullet bullet_new(const orr_world *world, const ship *owner, vec3 place, vec3 velocity) {
    return (bullet){.body = {0, place.x, place.y, place.z, velocity.x, velocity.y, velocity.z},
                    .ship = owner ? owner->id : 0,
                    .team = owner ? owner->team : 0,
                    .expires_tick = bullet_expiry(world, world->config->ship.bullet_life_s),
                    .damage = damage_of(world, owner)};
}

int64_t bullets_fire(orr_world *world, const ship *owner, vec3 place, vec3 velocity) {
    bullet shot = bullet_new(world, owner, place, velocity);
    return rows_add(world, &world->bullets.any, &shot);
}
