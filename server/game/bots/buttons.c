#include "server/game/bots/buttons.h"

#include "server/game/bots/aiming.h"

/* It dashes or shields itself this long before it would be hit. */
#define DANGER_S 0.25
/* An attack with a longer cooldown is saved for something that deserves it. */
#define PRECIOUS_S 2.0
#define WORTH_HEALING 0.3 /* Of its hull. */
#define FLAT_OUT 0.95

void buttons_hold(orr_input *input, size_t button, bool held) {
    bool *const buttons[ORR_BUTTONS] = {&input->fire, &input->action1, &input->action2, &input->action3,
                                        &input->action4};
    *buttons[button] = held;
}

static bool is_dangerous(const situation *now) {
    return now->target && (now->target->kind == ORR_SHIP || (now->target->kind == ORR_ACTOR && now->crowd->foe_harms));
}

static bool is_deserved(const sight *sight, const situation *now, const orr_ability *ability) {
    const orr_entity *target = now->target;
    if (now->ordered && (target->kind == ORR_SHIP || target->actor.hp >= ability->damage)) return true;
    if (target->kind != ORR_SHIP && target->kind != ORR_ACTOR)
        return ability == sight->gear.abilities[0] && sight->gear.shoots_rocks;
    if (ability == sight->gear.attack || (!ability->pool && ability->cooldown_s <= PRECIOUS_S)) return true;
    bool pressed = now->crowd->at_close_quarters >= HEMMED_IN || (now->crowd->at_close_quarters && is_hull_low(sight));
    return is_dangerous(now) && (pressed || target->kind == ORR_SHIP || target->actor.hp >= ability->damage);
}

/* There is one aim for all. The action buttons come first, since they are ready less often than the weapon. */
static bool attack(sight *sight, const situation *now, orr_input *input) {
    const gear *gear = &sight->gear;
    bool aimed = false, attacks = false;
    for (size_t button = ORR_BUTTONS; button-- > 0;) {
        const orr_ability *ability = gear->abilities[button];
        if (!gear->ready[button] || !gear_harms(gear, ability) || !is_deserved(sight, now, ability)) continue;
        vec2 lead = aiming_lead(sight, ability, now->target);
        /* The gun costs nothing, so it fires while the ship comes round. */
        bool sprays = ability == &gear->gun && gear->move != ORR_GAIT_DRIVE;
        if (!sprays && !aiming_reaches(sight, ability, now->target, lead)) continue;
        if (!aimed) input->aim = aim_along(lead);
        aimed |= ability->shots > 0 || ability->arc < M_PI;
        if (!sprays && !aiming_is_on_target(sight, ability, now->target, lead)) continue;
        if (aiming_endangers_team(sight, ability, place_of(now->target))) continue;
        buttons_hold(input, button, true);
        attacks = true;
    }
    if (!aimed && gear->attack) input->aim = aim_along(aiming_lead(sight, gear->attack, now->target));
    return attacks;
}

static bool is_in_danger(const sight *sight, const situation *now) {
    return now->crowd->at_close_quarters >= HEMMED_IN ||
           steering_threat(&now->crowd->hazards, velocity_of(&sight->self), DANGER_S) > 0;
}

/* Out of danger, or up to a target that is about a dash away. */
static bool dash(const sight *sight, const situation *now, const orr_ability *ability, orr_input *input) {
    double length = ability->dash_speed * ability->dash_s;
    vec2 here = place_of(&sight->self), way;
    if (is_in_danger(sight, now)) {
        way = steering_choose_dash(sight, now->course, ability, &now->crowd->hazards);
    } else if (now->charging) {
        way = sub2(place_of(now->target), here);
        double surplus = length2(way) - now->target->radius - aiming_standoff(sight, INFINITY);
        if (surplus < length || surplus > 2 * length) return false;
        if (sight_clearance(sight, here, place_of(now->target)) < 1) return false;
    } else {
        return false;
    }
    steering_push_stick(unit2(way), input);
    return true;
}

static bool would_help(const sight *sight, const situation *now, int64_t index, bool attacks) {
    const orr_entity *self = &sight->self;
    const orr_effect *effect = &sight->gear.effects[index];
    double healing = effect->hp_per_s * effect->seconds, missing = self->ship.max_hp - self->ship.hp;
    if (self->ship.effects >> index & 1 || -healing > self->ship.hp / 2) return false;
    if (healing > 0 && missing >= fmin(healing, WORTH_HEALING * self->ship.max_hp)) return true;
    if (effect->shield && !self->ship.shielded && is_in_danger(sight, now)) return true;
    if ((effect->damage > 1 || effect->fire_rate > 1) && attacks && is_dangerous(now)) return true;
    if (effect->speed <= 1 || length2(now->course) < FLAT_OUT * sight->gear.max_speed) return false;
    vec2 here = place_of(self), ahead = scale2(now->course, effect->speed * fmin(effect->seconds, 1) / 2);
    return sight_clearance(sight, here, add2(here, ahead)) == 1;
}

/* Only the mode knows what such a one does. */
static bool is_opaque(const orr_ability *ability) {
    return !ability || (ability->shots == 0 && ability->reach == 0 && ability->dash_speed == 0 &&
                        ability->self_effect == ORR_NO_EFFECT);
}

void buttons_press(sight *sight, const situation *now, orr_input *input) {
    const gear *gear = &sight->gear;
    for (size_t button = 0; button < ORR_BUTTONS; button++) buttons_hold(input, button, false);
    if (is_opaque(gear->abilities[1])) input->action1 = now->guesses1;
    if (is_opaque(gear->abilities[2])) input->action2 = now->guesses2;
    bool attacks = now->target && attack(sight, now, input), dashes = sight->self.ship.dashing;
    for (size_t button = 0; button < ORR_BUTTONS; button++) {
        const orr_ability *ability = gear->abilities[button];
        if (!gear->ready[button] || gear_harms(gear, ability)) continue;
        if (ability->dash_speed > 0) {
            if (dashes || !dash(sight, now, ability, input)) continue;
            dashes = true;
        } else if (ability->self_effect == ORR_NO_EFFECT || !would_help(sight, now, ability->self_effect, attacks)) {
            continue;
        }
        buttons_hold(input, button, true);
    }
}
