#include "sim/systems/bullets.h"

#include "sim/systems/ring/ring.h"

double bullet_damage(const orr_world *world, const ship *owner, double damage) {
    if (owner) damage *= (1 + world->config->ship.talent_bonus * (double)owner->talents) * owner->multipliers.damage;
    return least(damage * ring_multiplier(world), HP_MAX);
}

int64_t bullet_expiry(const orr_world *world, double life_s) {
    return world->tick + most_int(1, ticks_in(world, life_s));
}
