/* A ship's flight for one tick, as a pure function. The world calls it, and so can a client through orr_fly. */
#pragma once

#include "sim/systems/terrain/mover.h"

void flight_step(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules, const shape_set *shapes,
                 bounce_list *bounces);
