/* A stage flown by bots. */
#pragma once

#include "server/game/bots/bots.h"
#include "tests/support/world.h"

#define SECOND 60

typedef struct flight {
    stage *stage;
    bots *bots;
    /* Totals so far. */
    size_t commands;
    size_t events[ORR_EVENT_USE + 1];
} flight;

flight flight_start(stage *stage, size_t bots, uint64_t seed);
/* One bot in an empty world: ship 1, at (3000, 2000). */
flight solo(const char *settings);
double distance_to(const flight *flight, double x, double y);
void flight_end(flight *flight);
/* The bots' commands follow whatever is queued on the stage, and must all be accepted. */
void fly(flight *flight, int64_t ticks);
/* Whether such an event came within `ticks_max`. */
bool fly_until(flight *flight, orr_event_type type, int64_t ticks_max);
