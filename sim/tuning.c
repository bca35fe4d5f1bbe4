#include "sim/tuning.h"

#include "sim/state/rows.h"
#include "sim/support/refusal.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/looks.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/actor_types.h"
#include "sim/tables/art.h"
#include "sim/tables/bodies.h"

static void price_levels(const orr_config *config, int64_t costs[LEVEL_MAX + 1]) {
    const int_list *listed = &config->ship.level_costs;
    memcpy(costs, listed->items, listed->count * sizeof *costs);
    for (size_t level = listed->count; level <= LEVEL_MAX; level++)
        costs[level] = least_int((costs[level - 1] * (100 + config->ship.level_growth_percent) + 99) / 100, XP_MAX);
}

static void resolve_types(const orr_config *config, rates *rates) {
    size_t bodies = config->bodies.count + 1, abilities = config->abilities.count + 1, effects = config->effects.count;
    rates->bodies = mem_resize(rates->bodies, bodies, sizeof *rates->bodies);
    rates->abilities = mem_resize(rates->abilities, abilities, sizeof *rates->abilities);
    rates->effects = mem_resize(rates->effects, effects + 1, sizeof *rates->effects);
    for (size_t i = 0; i < abilities; i++) orr_ability_at(config, i, &rates->abilities[i]);
    rates->shields = 0;
    for (size_t i = 0; orr_effect_at(config, i, &rates->effects[i]); i++)
        rates->shields |= (uint32_t)rates->effects[i].shield << i;
    orr_actor_type type;
    for (size_t i = 0; orr_actor_type_at(config, i, &type); i++) rates->actor_weapons[i] = (int8_t)type.weapon;

    for (body_rates *body = rates->bodies; body < rates->bodies + bodies; body++) {
        orr_body_at(config, (size_t)(body - rates->bodies), &body->type);
        body->gun = rates->abilities[ORR_GUN];
        body->gun.bullet_speed = body->type.bullet_speed;
        body->gun.bullet_life_s = body->type.bullet_life_s;
        body->gun.damage = body->type.damage;
        body->flight = body_flight_rules(config, &body->type);
        if (bodies == 1 && abilities == 1 && effects == 0) continue;
        body->flight.abilities = rates->abilities;
        body->flight.effects = rates->effects;
        body->flight.ability_count = abilities;
        body->flight.effect_count = effects;
    }
}

void tuning_adopt(orr_world *world, orr_config *config) {
    orr_config *before = world->config;
    world->config = config;
    actor_types_settle(config);
    if (before) CALL_KINDS(world, retuned, world, before);
    orr_config_destroy(before);
    world->config_edits++;

    double tick_rate = (double)config->world.tick_rate;
    world->rates.dt = 1 / tick_rate;
    world->rates.flight = orr_config_flight_rules(config);
    world->rates.orb_drag = power(config->orbs.drag, 60 / tick_rate);
    world->rates.log_lock_growth = logarithm(config->orbs.lock_growth);
    world->rates.ring_steps = round_int(config->ring.speed * RING_STEPS_PER_UNIT / tick_rate);
    price_levels(config, world->rates.level_costs);
    resolve_types(config, &world->rates);
    holdings_retuned(world);
    shots_retuned(world);
    looks_retuned(world);
    FOR_EACH (ship, world->ships) gear_equip(world, ship);
    world->rates.any_rolls = world->rates.any_solid = false;
    for (size_t i = 0; i <= config->bodies.count; i++) world->rates.any_solid |= world->rates.bodies[i].type.solid;
    for (size_t i = 0; i < config->actors.count; i++) {
        world->rates.actor_drag[i] = power(actor_type_at(config, i)->drag, 60 / tick_rate);
        world->rates.any_rolls |= actor_type_at(config, i)->move == ORR_MOVE_ROLL;
    }
}

static bool fits_arena(const orr_world *world, const orr_config *config, const char *key, orr_error *error) {
    double half = world->terrain.arena.half;
    return half == 0 || half >= 2 * widest_ship_radius(config) ||
           REFUSE(error, key, "%s is %g; the sealed arena allows at most %g", key, widest_ship_radius(config),
                  half / 2);
}

/* Nothing that moves depends on a sprite or a sound, so the config need not be copied. A new sprite renumbers others.
 */
static bool set_art(orr_world *world, const char *key, orr_value value, orr_error *error) {
    size_t sprites = world->config->sprites.count;
    if (!orr_config_change(world->config, key, value, error)) return false;
    world->config_edits++;
    if (world->config->sprites.count == sprites) return true;
    resolve_types(world->config, &world->rates);
    looks_retuned(world);
    FOR_EACH (ship, world->ships) gear_equip(world, ship);
    return true;
}

bool tuning_set(orr_world *world, const char *key, orr_value value, orr_error *error) {
    if (named_holds(&sprite_section, key) || named_holds(&sound_section, key)) return set_art(world, key, value, error);
    orr_config *changed = orr_config_clone(world->config);
    if (!orr_config_change(changed, key, value, error) || !fits_arena(world, changed, key, error)) {
        orr_config_destroy(changed);
        return false;
    }
    tuning_adopt(world, changed);
    for (size_t id = 0; id < ORR_KIND_COUNT; id++) /* A radius may have changed. */
        if (world->kinds[id]->radius) rows_reindex(world, kind_rows(world, world->kinds[id]));
    bool restitution = strcmp(key, "terrain.restitution") == 0, friction = strcmp(key, "terrain.friction") == 0;
    if (restitution || friction) terrain_apply_surface(world, restitution, friction);
    if (orr_tunable(key) == orr_tunable("ship.radius") || orr_tunable(key) == orr_tunable("bodies.any.radius"))
        world->terrain.disturbed = true;
    return true;
}
