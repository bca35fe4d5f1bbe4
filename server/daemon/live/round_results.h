/* Makes the result of each round that ends (docs/modes.md). Starts as {0}. */
#pragma once

#include "server/daemon/live/leavers.h"
#include "server/game/mode/mode.h"

typedef struct round_results {
    /* As they stood before the step, because a round can end and the next begin within one. */
    int64_t first_tick;
    orr_team teams[ORR_TEAM_MAX];
    size_t team_count;
    bool playing;
    leavers leavers;
} round_results;

typedef struct result_origin {
    const char *room;
    const mode *mode; /* May be NULL. */
} result_origin;

void round_results_before_step(round_results *self, const orr_world *world);
/* Hands any result to the recorder. Call it just before the step is recorded. */
void round_results_after_step(round_results *self, const match *match, result_origin origin, recorder *recorder);
