/* What a pilot makes of the actors round it, read once for each thought. */
#pragma once

#include "server/game/bots/steering.h"

#define CROWD_SECTORS 12
#define HEMMED_IN 3 /* Enemies at close quarters. */

/* Starts as zero, but for `closes_in`. */
typedef struct crowd {
    bool closes_in; /* The pilot has to get near to do harm, so it shies only from what is about to touch it. */
    choice foe;     /* The one to shoot. */
    bool foe_harms;
    choice pickup; /* The nearest collectable. */
    hazards hazards;
    /* How hard each direction presses, clockwise from +x. Whole numbers, so that the order of a view cannot matter. */
    int32_t pressure[CROWD_SECTORS];
    size_t at_close_quarters;
} crowd;

/* Also adds the bullets that are coming its way to the hazards. The `current` foe is favoured. */
void crowd_survey(sight *sight, int64_t current, crowd *crowd);
/* `wish`, unless the crowd presses: then full speed along the best trade of wish, open space and fewest enemies. */
vec2 crowd_evade(const crowd *crowd, const sight *sight, vec2 wish);
