/* Billiards as a textbook has it: find the next collision among all pairs, move every ball to it, and repeat. */
#pragma once

#include "sim/orrery.h"

/* Rolls them for `seconds` in an empty world, with no drag. Returns the most collisions that any one had. */
int plain_billiards(orr_solid *balls, size_t count, double width, double height, double seconds);
