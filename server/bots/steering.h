/* Getting there alive: turns the velocity that a pilot would like into a position of the stick. */
#pragma once

#include "server/bots/sight.h"

/* The velocity most like `wish` that meets no rock, roid or terrain within `foresight_s`. */
vec2 steering_choose_velocity(sight *sight, vec2 wish, double foresight_s);
/* Sets `move_x` and `move_y` so that the ship takes on `velocity`. */
void steering_apply(const sight *sight, vec2 velocity, orr_input *input);
