/* What a pilot has been given to fly and to fight with, read once for each thought. */
#pragma once

#include "sim/orrery.h"

typedef struct gear {
    orr_gait move;
    double thrust, max_speed, turn_rate; /* With its effects. */
    double drag_per_s;                   /* The share of its velocity that a coasting ship is losing. */

    const orr_ability *abilities[ORR_BUTTONS]; /* NULL for a button with none. */
    bool ready[ORR_BUTTONS];                   /* It can be used before the next thought. */
    const orr_ability *catalogue;              /* Everybody's, by number; NULL in a game with none. */
    const orr_effect *effects;
    orr_ability gun;

    /* The attack that it relies on: the first that has ammunition. NULL if it is unarmed. */
    const orr_ability *attack;
    bool reloading;
    bool shoots_rocks; /* Its weapon has shots, and they are free. */
    double notice;     /* How far off it looks for something to attack. */
} gear;

void gear_read(gear *gear, const orr_world *world, const orr_entity *ship, int64_t think_ticks);
/* Whether an enemy would mind being hit by it. */
bool gear_harms(const gear *gear, const orr_ability *ability);

static inline double shot_range(const orr_ability *ability) {
    return ability->shots > 0 ? ability->bullet_speed * ability->bullet_life_s : 0;
}
