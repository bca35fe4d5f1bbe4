/* Brings a viewer to an exact tick of a replay, and to a ship. The replay stays paused and moves only when asked, so
 * the pictures are the same however fast or slow the machine is. */
#pragma once

#include "client/view/viewer.h"
#include "host/timeline.h"

typedef struct cue {
    viewer *viewer;
    const char *ship; /* The id or name to follow; NULL for none, and once it has been found. */
} cue;

/* These wait for the server, and fail if it goes away or the user interrupts. */

/* Waits for the first snapshot. */
bool cue_connect(cue *self, orr_error *error);
/* Plays the moment before it too, so that sparks and notices are there as a player saw them. */
bool cue_go_to(cue *self, int64_t tick, orr_error *error);
/* Asks at once and waits later, so that the server steps while the caller draws. */
void cue_step(cue *self, int64_t ticks);
bool cue_await(cue *self, int64_t tick, orr_error *error);

/* Follows the ship if it is there now. Waits for nothing. */
void cue_look_for_ship(cue *self);
timeline cue_timeline(const cue *self);
/* 0 if `ship` is a name, or NULL. */
int64_t cue_ship_id(const char *ship);
