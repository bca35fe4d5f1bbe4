/* A world with a clock and an audience: either a live match or a log being played. */
#pragma once

#include "server/replay/player.h"
#include "server/room/match.h"
#include "server/room/pace.h"
#include "server/room/recipe.h"

typedef struct room room;

/* Told after every step, while the world's events are that step's. */
typedef struct room_observer {
    void (*stepped)(void *context, room *room);
    void *context;
} room_observer;

struct room {
    char name[ORR_NAME_SIZE];
    audience audience;
    room_observer observer;
    pace pace;
    int64_t steps_owed; /* To an order to step. */
    double empty_s;
    tick_histogram tick_time;
    uint64_t lost_ns;

    /* A live room. */
    match match;
    recipe recipe;
    bool recipe_unsaved;

    /* A replay; `replay` is NULL in a live room. */
    replay_player *replay;
    double ticks_earned; /* The fraction of a tick that its speed has left over. */
    int64_t seek_tick;
    bool seeking, awaiting_viewer, diverged;
};

/* All that a live room starts from. */
typedef struct room_parts {
    char name[ORR_NAME_SIZE];
    orr_world *world;
    recipe recipe;
    retuning plan; /* From the recipe as it was to the settings as they are. */
    int64_t live_bots;
    char *seats; /* Of a resumed room; may be NULL. */
} room_parts;

void room_parts_free(room_parts *parts);

/* Takes over the parts, leaving them empty, and starts recording. */
room *room_open(room_parts *parts, store *folder, const recorder_options *recording, room_observer observer);
/* Takes over the log. It waits at the first tick until somebody comes to watch. */
room *room_open_replay(const char *name, replay_player *log, room_observer observer);
/* Steps once more if commands are waiting, because some of them may have been answered already. */
void room_finish(room *self);
/* Tells the clients `reason` and ends the log. */
void room_close(room *self, const wire_error *reason, bool for_good);

orr_world *room_world(const room *self);
room_metrics room_read_metrics(const room *self);

/* Runs the ticks that are due and sends snapshots. Call it at pace_deadline_ns, or earlier to no effect. */
void room_turn(room *self, uint64_t now_ns);
/* Seeks, steps, pauses or changes speed. A live room can only pause and step forwards. */
void room_control(room *self, const wire_control *control);
/* Whether a seek or some steps that were ordered have yet to happen. */
bool room_busy(const room *self);

/* Live rooms only. The first takes over the plan, whose sets all go into the next step. */
void room_retune(room *self, retuning *plan);
void room_set_bots(room *self, int64_t count);
/* The agenda_answer for a command whose sender is not waiting; `asker` is the room. */
void room_log_refusal(void *asker, const orr_result *result, int64_t tick);
