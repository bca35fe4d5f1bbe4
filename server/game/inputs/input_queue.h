/* Turns however many inputs a player sends into one a tick. The newest wins, except that a button or a direction that
 * was pressed and released between two ticks is held for one. Each press of an action button is an event, so those are
 * counted, and played out one every other tick. Starts as {0}. */
#pragma once

#include "sim/orrery.h"

typedef struct input_queue {
    orr_input latest;
    orr_input tapped; /* What went from rest to pressed since the last tick. */
    struct action_button {
        int presses; /* That the world has yet to see. */
        bool down;   /* As the world has it. */
    } actions[ORR_BUTTONS - 1];
    bool touched;
} input_queue;

void input_queue_feed(input_queue *inputs, orr_input input);
/* Lets go of everything but the aim. */
void input_queue_release(input_queue *inputs);
/* This tick's input; false if the player has nothing new to say. */
bool input_queue_take(input_queue *inputs, orr_input *input);
