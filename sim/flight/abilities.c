/* A cooldown, a magazine and a pool belong to an ability and not to a button. So the first button that has an ability
 * works it for all that do, and then they are given the same figures. */
#include "sim/flight/abilities.h"

#include "sim/support/random.h"

effect_factors effects_multiplied(uint32_t bits, const orr_flight_rules *rules) {
    effect_factors all = {1, 1, 1};
    for (; bits; bits &= bits - 1) {
        const orr_effect *effect = &rules->effects[__builtin_ctz(bits)];
        all =
            (effect_factors){all.speed * effect->speed, all.damage * effect->damage, all.fire_rate * effect->fire_rate};
    }
    return (effect_factors){least(all.speed, EFFECT_FACTOR_MAX), least(all.damage, EFFECT_FACTOR_MAX),
                            least(all.fire_rate, EFFECT_FACTOR_MAX)};
}

effect_factors effects_together(const orr_flight *ship, const orr_flight_rules *rules) {
    uint32_t bits = 0;
    for (size_t i = 0; i < rules->effect_count; i++) bits |= (uint32_t)(ship->effects[i] > 0) << i;
    return effects_multiplied(bits, rules);
}

/* The limits on the waits matter only after a `set` has shortened them. */
bool work_ability(orr_ability_state *state, const orr_ability *ability, double rate, bool held,
                  const orr_flight_rules *rules) {
    int64_t reload_ticks = flight_ticks(rules, ability->reload_s);
    double period = (double)flight_ticks(rules, ability->cooldown_s);
    if (state->reload_ticks > 0) {
        state->reload_ticks = least_int(state->reload_ticks, reload_ticks) - 1;
        if (state->reload_ticks == 0) state->spent = 0;
    }
    if (ability->magazine == 0) state->spent = state->reload_ticks = 0;
    bool loaded = ability->magazine == 0 || (state->reload_ticks == 0 && state->spent < ability->magazine);

    state->wait = least(state->wait, period);
    bool used = work_cooldown(&state->wait, rate, period, held && loaded && (!ability->pool || state->ammo > 0), 1);
    state->uses += used;
    if (ability->magazine == 0) return used;
    state->spent += used;
    if (state->spent >= ability->magazine && state->reload_ticks == 0) state->reload_ticks = reload_ticks;
    return used;
}

/* NULL for none, and for the gun. */
static const orr_ability *ability_on(const orr_ability_state *button, const orr_flight_rules *rules) {
    return button->ability > 0 && (uint64_t)button->ability < rules->ability_count ? &rules->abilities[button->ability]
                                                                                   : NULL;
}

static void act_on_user(orr_flight *ship, const orr_ability *ability, const orr_input *input,
                        const orr_flight_rules *rules) {
    for (size_t i = 0; ability->pool && i < ORR_BUTTONS; i++) {
        const orr_ability *other = ability_on(&ship->buttons[i], rules);
        if (other && other->pool == ability->pool) ship->buttons[i].ammo--;
    }
    if (ability->dash_speed > 0) {
        vec2 way = input->move_x || input->move_y ? unit2(stick_of(input)) : direction_of(ship->heading);
        ship->dash_ticks = flight_ticks(rules, ability->dash_s);
        ship->dash_vx = way.x * ability->dash_speed;
        ship->dash_vy = way.y * ability->dash_speed;
    }
    if ((uint64_t)ability->self_effect < rules->effect_count) {
        int64_t *left = &ship->effects[ability->self_effect];
        *left = most_int(*left, flight_ticks(rules, rules->effects[ability->self_effect].seconds));
    }
}

orr_uses work_buttons(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules) {
    double hurry = effects_together(ship, rules).fire_rate;
    bool trigger = input->fire && ship->buttons[0].ability == ORR_GUN;
    orr_uses uses = {.shots = work_gun(ship, ship->fire_rate * hurry, trigger, rules)};
    unsigned worked = 0;
    for (size_t first = 0; first < ORR_BUTTONS; first++) {
        orr_ability_state *state = &ship->buttons[first];
        const orr_ability *ability = ability_on(state, rules);
        if (!ability || worked >> first & 1) continue;
        bool held = false;
        for (size_t i = first; i < ORR_BUTTONS; i++) {
            if (ship->buttons[i].ability != state->ability) continue;
            held |= orr_input_holds(input, i);
            worked |= 1U << i;
        }
        if (work_ability(state, ability, first == 0 ? ship->haste * hurry : 1, held, rules)) {
            uses.buttons |= 1U << first;
            act_on_user(ship, ability, input, rules);
        }
        for (size_t i = first + 1; i < ORR_BUTTONS; i++)
            if (ship->buttons[i].ability == state->ability) ship->buttons[i] = *state;
    }
    return uses;
}

double orr_shot_angle(const orr_ability *ability, int64_t user, int64_t use, int64_t shot) {
    /* Each takes the middle of its share of the arc, so that a whole turn is an even ring. */
    double angle = ability->spread * (((double)shot + 0.5) / (double)ability->shots - 0.5);
    if (ability->jitter == 0) return angle;
    uint64_t stream =
        scramble(scramble(scramble((uint64_t)user) + (uint64_t)ability->number) + (uint64_t)use) + (uint64_t)shot;
    return angle + random_between(&stream, -ability->jitter, ability->jitter);
}

/* In the strike's own frame, folded about its heading, a circle outside the arc is nearest to one edge. */
bool orr_strike_touches(const orr_ability *ability, orr_point from, orr_point heading, orr_point centre, double radius,
                        orr_point *way) {
    vec2 offset = sub2(centre, from), local = {dot2(heading, offset), fabs(cross2(heading, offset))};
    double distance = length2(offset);
    if (ability->reach == 0 || distance > ability->reach + radius) return false;
    vec2 edge = direction_of(least(ability->arc / 2, PI));
    vec2 nearest = scale2(edge, clamp(dot2(edge, local), 0, ability->reach));
    bool in_arc = ability->arc >= TAU || local.x >= distance * edge.x;
    if (!in_arc && distance_squared(local, nearest) > radius * radius) return false;
    *way = distance > 0 ? scale2(offset, 1 / distance) : heading;
    return true;
}
