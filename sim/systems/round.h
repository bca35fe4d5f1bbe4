/* Rounds: a level from a seed, scores, an ending and an intermission. */
#pragma once

#include "sim/state/world.h"

/* Replaces the level with the next one. */
void round_begin(orr_world *world);
void round_announce_start(orr_world *world);
void round_score_ship(ship *ship, int64_t amount);
void round_score_team(orr_world *world, int64_t team, int64_t amount);
/* Whether points and winners can still be given. */
static inline bool round_is_open(const orr_world *world) {
    return world->round.phase == ORR_PLAYING || world->open_ending;
}
/* Takes an end_round command, while the round is open. */
void round_end(orr_world *world, const orr_command *command);
/* After the last command that can count for this round: ends it if its play is over, and makes its result final. */
void round_close(orr_world *world);
/* Keeps score, and begins the next round when it is time. */
void round_step(orr_world *world);
/* The tick at which the phase's time runs out, or 0 if it has no limit. */
int64_t round_phase_end_tick(const orr_world *world);
/* To latecomers. */
bool round_is_closed(const orr_world *world);
