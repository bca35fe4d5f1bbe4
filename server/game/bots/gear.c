#include "server/game/bots/gear.h"

#include <math.h>

/* With anything but the gun, it looks at least this far, and closes in. */
#define NOTICE_MIN 700.0

bool gear_harms(const gear *gear, const orr_ability *ability) {
    if (ability->shots == 0 && ability->reach == 0) return false;
    if (ability->number == ORR_GUN || ability->damage > 0) return true;
    if (ability->effect == ORR_NO_EFFECT) return ability->knockback != 0;
    const orr_effect *effect = &gear->effects[ability->effect];
    return effect->hp_per_s < 0 || effect->speed < 1 || effect->damage < 1 || effect->fire_rate < 1;
}

static void read_button(gear *gear, size_t button, const orr_ability_state *state, int64_t think_ticks) {
    bool is_gun = button == 0 && state->ability == ORR_GUN;
    if (!is_gun && state->ability <= 0) return;
    const orr_ability *ability = gear->abilities[button] = is_gun ? &gear->gun : &gear->catalogue[state->ability];
    if (ability->pool && state->ammo <= 0) return;
    gear->ready[button] = state->wait <= (double)think_ticks && state->reload_ticks <= think_ticks;
    if (!gear_harms(gear, ability)) return;
    gear->notice = fmax(gear->notice, shot_range(ability));
    gear->shoots_rocks |= button == 0 && ability->shots > 0 && !ability->pool;
    if (gear->attack) return;
    gear->attack = ability;
    gear->reloading = state->reload_ticks > think_ticks;
    if (!is_gun) gear->notice = fmax(gear->notice, NOTICE_MIN);
}

void gear_read(gear *gear, const orr_world *world, const orr_entity *ship, int64_t think_ticks) {
    orr_body body;
    orr_body_at(orr_world_config(world), (size_t)ship->ship.body, &body);
    orr_flight_rules rules;
    orr_world_flight_rules(world, ship->id, &rules);
    orr_flight flight;
    orr_world_flight(world, ship->id, &flight);

    /* A plain ship is flown at its plain speed, whatever its multiplier. */
    double speed = rules.abilities ? flight.speed : 1;
    for (size_t i = 0; i < rules.effect_count; i++)
        if (flight.effects[i] > 0) speed *= rules.effects[i].speed;
    *gear = (struct gear){
        .move = body.move,
        .thrust = body.thrust * speed,
        .max_speed = body.max_speed * speed,
        .turn_rate = body.turn_rate,
        .drag_per_s = 60 * (1 - body.drag),
        .catalogue = rules.abilities,
        .effects = rules.effects,
        .gun = {.shots = 1, .bullet_speed = body.bullet_speed, .bullet_life_s = body.bullet_life_s},
    };
    for (size_t button = 0; button < ORR_BUTTONS; button++)
        read_button(gear, button, &flight.buttons[button], think_ticks);
}
