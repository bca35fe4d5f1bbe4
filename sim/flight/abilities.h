/* The part of a ship's step that works its buttons. */
#pragma once

#include "base/vector.h"
#include "sim/orrery.h"

#define SHOTS_PER_TICK_MAX 1000
/* Of all of one's effects together, so that no heap of them can overflow a velocity. */
#define EFFECT_FACTOR_MAX 1000

static inline double flight_tick_rate(const orr_flight_rules *rules) {
    return floor(1 / rules->dt + 0.5);
}

/* At least one. The limit is beyond any config, and is for a client that was told nonsense. */
static inline int64_t flight_ticks(const orr_flight_rules *rules, double seconds) {
    return round_int(clamp(seconds * flight_tick_rate(rules), 1, 1e15));
}

static inline vec2 stick_of(const orr_input *input) {
    return (vec2){(double)input->move_x, (double)input->move_y};
}

/* A ball goes where a strike is aimed, so that a player can pass and shoot. One that goes all round has no aim. */
static inline vec2 kick_direction(const orr_ability *ability, vec2 heading, vec2 away) {
    return ability->arc < TAU ? heading : away;
}

/* Takes a tick's `rate` off a wait, and returns how many uses fall due, each of which adds `period`. Fractions of a
 * tick carry over, but time with the button released is not saved up. */
static inline int work_cooldown(double *wait, double rate, double period, bool held, int uses_max) {
    int uses = 0;
    if (*wait > 0) *wait -= rate;
    for (; held && rate > 0 && *wait <= 0 && uses < uses_max; uses++) *wait += period;
    *wait = most(*wait, 0);
    return uses;
}

/* The gun counts in shots times the tick rate, so that whole rates stay exact. Returns how many it fired. */
static inline int work_gun(orr_flight *ship, double fire_rate, bool held, const orr_flight_rules *rules) {
    if (ship->reload == 0 && !held) return 0;
    double tick_rate = flight_tick_rate(rules);
    return work_cooldown(&ship->reload, least(fire_rate, SHOTS_PER_TICK_MAX * tick_rate), tick_rate, held,
                         SHOTS_PER_TICK_MAX + 1);
}

typedef struct effect_factors {
    double speed, damage, fire_rate;
} effect_factors;

/* Of the effects whose bits are set, multiplied in order of index. */
effect_factors effects_multiplied(uint32_t bits, const orr_flight_rules *rules);
effect_factors effects_together(const orr_flight *ship, const orr_flight_rules *rules);

/* One tick of a cooldown and a magazine. True if the ability is used. */
bool work_ability(orr_ability_state *state, const orr_ability *ability, double rate, bool held,
                  const orr_flight_rules *rules);
/* All five, with the dashes and the effects on itself that they start. */
orr_uses work_buttons(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules);
