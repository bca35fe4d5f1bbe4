/* A ship's buttons and effects as a HUD shows them. Each wait is the tick at which it ends, or 0, so the figures change
 * only when something is used. The server works them out for a thin client, and one that predicts for itself. */
#pragma once

#include "proto/wire/exact.h"

/* Starts as {0}, which is a ship with only its gun. It has no padding. */
typedef struct wire_gear {
    struct wire_button {
        int64_t ability; /* As in orr_ability_state. */
        int64_t cooldown_ticks, ready_tick, spent, reloaded_tick, ammo;
    } buttons[ORR_BUTTONS];
    int64_t effect_end_ticks[ORR_EFFECTS_MAX];
} wire_gear;

wire_gear wire_gear_of(const orr_flight *ship, const orr_flight_rules *rules, int64_t tick);
void wire_pack_gear(buffer *out, const wire_gear *gear);
/* Whatever is missing or malformed is 0. */
wire_gear wire_unpack_gear(const msgpack_object *list);
