/* Getting there alive: turns the velocity that a pilot would like into a position of the stick. */
#pragma once

#include "server/bots/sight.h"

/* The velocity most like `wish` that meets no rock, roid or terrain within `foresight_s`. */
vector helm_plot(sight *sight, vector wish, double foresight_s);
/* Sets `move_x` and `move_y` so that the ship takes on `velocity`. */
void helm_steer(const sight *sight, vector velocity, orr_input *input);
