/* Which of its abilities a pilot uses, judged by their parts and never by their names. */
#pragma once

#include "server/game/bots/crowd.h"

/* What the rest of a thought has settled. */
typedef struct situation {
    const crowd *crowd;
    const orr_entity *target; /* NULL for none. */
    vec2 course;
    bool charging;           /* It wants to be nearer to the target. */
    bool guesses1, guesses2; /* It would try these action buttons, if it cannot tell what they do. */
    bool ordered;            /* The game chose the target. */
} situation;

void buttons_hold(orr_input *input, size_t button, bool held);
/* Sets `fire` and the action buttons. With a target it sets `aim`, and for a dash it takes the stick. */
void buttons_press(sight *sight, const situation *now, orr_input *input);
