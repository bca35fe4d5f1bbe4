/* Rounds: a level from a seed, scores, an ending and an intermission. */
#pragma once

#include "sim/state/world.h"

/* Replaces the level with the next one. */
void round_begin(orr_world *world);
void round_announce_start(orr_world *world);
void round_score_ship(ship *ship, int64_t amount);
void round_score_team(orr_world *world, int64_t team, int64_t amount);
/* Ends a round that is being played. Either winner may be 0. */
void round_end(orr_world *world, int64_t ship, int64_t team, const char *text);
/* Keeps score, and moves on to the next phase when it is time. */
void round_step(orr_world *world);
/* The tick at which the phase's time runs out, or 0 if it has no limit. */
int64_t round_phase_end_tick(const orr_world *world);
