/* A live world. Each step gathers the players' inputs, the agenda and the bots' commands, and records what it applied.
 * Nothing else changes the world, which is why the log replays. */
#pragma once

#include "server/access/seats.h"
#include "server/bots/crew.h"
#include "server/room/agenda.h"
#include "server/room/audience.h"

typedef struct match {
    orr_world *world;
    audience *audience;
    agenda agenda, schedule; /* For the next step, and for later ones. */
    crew *crew;
    recorder *recorder;
    seats *seats;
    /* One step's arguments, kept so that an ordinary tick allocates nothing. */
    orr_command *commands;
    orr_result *results;
    size_t command_count, command_capacity, result_capacity;
} match;

void match_step(match *self);
/* Answers the agenda without moving time, by stepping a copy of the world. The real step will agree with it. */
void match_rehearse(match *self);
/* The config as it will be once the agenda is applied, for the caller to destroy. */
orr_config *match_coming_config(const match *self);
void match_free(match *self, bool closed_for_good);
