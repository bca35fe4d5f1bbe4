/* Those who have left the round that is being played, so that leaving does not keep a defeat out of its result. */
#pragma once

#include "proto/json/writer.h"
#include "server/daemon/store/recorder.h"
#include "server/game/match/match.h"

#define LEAVERS_MAX 1024

/* A ship's line in a result. */
typedef struct participant {
    char user[ORR_USER_SIZE], name[ORR_NAME_SIZE];
    int64_t ship, team, score;
    bool bot;
    int64_t left_tick; /* -1 while it plays. */
} participant;

typedef struct participants {
    participant *items;
    size_t count, capacity;
} participants;

/* Starts as {0}. */
typedef struct leavers {
    participants gone;  /* In the order in which they left. */
    participants going; /* As they stood before the latest step, which has a command to remove them. */
    bool unsaved;
} leavers;

void participant_write(json_writer *json, const participant *player);
/* A ship of the world, or one that the latest step removed. */
bool leavers_find_ship(const leavers *self, const orr_world *world, int64_t ship, participant *found);

/* Add it after every source that can remove a ship. */
command_source leavers_source(leavers *self);
/* For a `leave` event of the latest step. */
void leavers_add(leavers *self, const orr_event *leaving);
void leavers_clear(leavers *self);
/* Costs nothing unless they have changed. */
void leavers_save(leavers *self, recorder *recorder);
/* `memo` may be NULL. */
void leavers_restore(leavers *self, const char *memo);
void leavers_free(leavers *self);
