#include "sim/systems/abilities/abilities.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/ring/ring.h"

double bullet_damage(const orr_world *world, const ship *owner, double damage) {
    if (owner) damage *= (1 + world->config->ship.talent_bonus * (double)owner->talents) * owner->multipliers.damage;
    return least(damage * ring_multiplier(world), HP_MAX);
}

int64_t bullet_expiry(const orr_world *world, double life_s) {
    return world->tick + most_int(1, ticks_in(world, life_s));
}

static bullet attack_by(const orr_world *world, bearer user, const orr_ability *ability) {
    const body *from = bearer_body(user);
    double damage = ability->damage * factors_of(world, *bearer_effects(user)).damage;
    return (bullet){.body = {.x = from->x, .y = from->y},
                    .ship = user.ship ? from->id : 0,
                    .actor = user.ship ? 0 : from->id,
                    .team = user.ship ? user.ship->team : user.actor->team,
                    .ignores_pvp = !user.ship,
                    .expires_tick = bullet_expiry(world, ability->bullet_life_s),
                    .damage = user.ship ? bullet_damage(world, user.ship, damage) : least(damage, HP_MAX),
                    .ability = (uint8_t)ability->number};
}

static void announce_use(orr_world *world, const bullet *attack, vec2 heading) {
    orr_event *event = announce(world, ORR_EVENT_USE, attack->ship, PLACE3_OF(attack));
    event->target = attack->actor;
    event->dx = heading.x;
    event->dy = heading.y;
    event_set_ability(world, event, ability_of(world, attack)->name);
}

static void queue_strike(strike_list *strikes, bullet attack, vec2 heading) {
    attack.vx = heading.x;
    attack.vy = heading.y;
    strikes->items = mem_grow(strikes->items, &strikes->capacity, strikes->count + 1, sizeof attack);
    strikes->items[strikes->count++] = attack;
}

void ability_use(orr_world *world, bearer user, const orr_ability *ability, vec2 heading, vec2 aimed, int64_t count) {
    bullet attack = attack_by(world, user, ability);
    if (ability->number > 0) {
        announce_use(world, &attack, heading);
        if (user.ship) ship_cut_join_shield(world, user.ship);
        if (ability->reach > 0) queue_strike(&world->strikes, attack, heading);
        if (ability->self_effect != ORR_NO_EFFECT)
            effect_give(world, user, ability->self_effect, world->rates.effects[ability->self_effect].seconds, 0,
                        ability->name);
    }
    for (int64_t i = 0; i < ability->shots; i++) {
        double angle = orr_shot_angle(ability, attack.ship - attack.actor, count, i);
        vec2 velocity = angle == 0 ? aimed : rotate2(aimed, direction_of(angle));
        attack.vx = velocity.x;
        attack.vy = velocity.y;
        shots_add(world, &attack);
    }
}

void ability_use_along(orr_world *world, bearer user, const orr_ability *ability, vec2 heading, int64_t count) {
    ability_use(world, user, ability, heading, scale2(heading, ability->bullet_speed), count);
    if (ability->dash_speed == 0) return;
    holding *row = holding_for(world, user, HELD_DASH, 0, ability->name);
    row->dash = (__typeof__(row->dash)){flight_ticks(&world->rates.flight, ability->dash_s),
                                        heading.x * ability->dash_speed, heading.y * ability->dash_speed};
}
