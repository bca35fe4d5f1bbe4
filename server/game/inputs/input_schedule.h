/* Holds a player's stamped inputs until their ticks, and then feeds them to the input queue. A stamp can only delay an
 * input, and inputs are fed in the order in which they came, so no stamp does what an unstamped input could not.
 * Starts as {0}. */
#pragma once

#include "proto/wire/message.h"
#include "server/game/inputs/input_queue.h"

/* A second of inputs at the highest tick rate. One more, and the oldest is fed early. */
#define INPUT_SCHEDULE_MAX 256

typedef struct input_schedule {
    wire_input *held; /* Oldest first, with ticks that never fall. */
    size_t count, capacity;
    uint32_t seq; /* Of the last that was fed. */
    wire_input_report report;
} input_schedule;

/* `tick` is that of the next step. No input is held past `ahead_max` more, and one without a stamp is due at once. */
void input_schedule_add(input_schedule *self, const wire_input *input, int64_t tick, int64_t ahead_max,
                        input_queue *queue);
/* Call before the step from `tick`. */
void input_schedule_feed(input_schedule *self, int64_t tick, input_queue *queue);
/* What has happened since the last call. */
wire_input_report input_schedule_report(input_schedule *self, const input_queue *queue);
/* Drops what is held. */
void input_schedule_clear(input_schedule *self);
