/* The one step for a player. A world takes it for each ship, and a client takes it through orr_fly. */
#pragma once

#include "sim/flight/mover.h"

orr_uses flight_step(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                     bounce_list *bounces);
/* The most that a walker's velocity changes in a tick, when it is `moving` so fast. `speed` is its multiplier. */
double flight_stride(double moving, double speed, const orr_flight_rules *rules);
