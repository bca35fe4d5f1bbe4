/* A room whose match is being played now. Its sources are its mode, the players' inputs, the queue and the bots.
 * Nothing else changes the world, which is why the log replays. */
#pragma once

#include "server/daemon/access/bans.h"
#include "server/daemon/live/room_mode.h"
#include "server/daemon/live/round_results.h"
#include "server/daemon/live/saves.h"
#include "server/daemon/seats/players.h"
#include "server/daemon/settings/room_config.h"
#include "server/daemon/store/resume.h"
#include "server/game/match/bot_source.h"

typedef struct live_room {
    room room;
    match match;
    players players;
    command_queue queue;
    bots *bots;
    recorder *recorder;
    room_mode mode;
    uint64_t mistakes_shown;
    round_results results;
    room_saves saves;
    room_config config;
    config_change plan; /* For live_reconfigure. */
    ban_list mutes;     /* A copy of the server's. */
    int ticks_lent;     /* During this pause, to users who have joined other rooms. */
    bool config_unsaved;
    bool waiting_unsaved;    /* Set it after scheduling a command. */
    uint64_t saving_ends_ns; /* Replies wait for the disk until then at most. */
} live_room;

/* All that a live room starts from. */
typedef struct room_parts {
    char name[ORR_NAME_SIZE];
    orr_world *world;
    room_config config;
    config_change plan; /* From the config as it was to the settings as they are. */
    int64_t live_bots;
    bool paused;        /* For this run of the server. */
    resumed_room saved; /* {0} for a new match. */
} room_parts;

room_parts rooms_parts(const char *name, room_origin origin);
void room_parts_free(room_parts *parts);

/* Takes over the parts, leaving them empty, and starts recording. */
live_room *live_open(room_parts *parts, store *folder, room_host *host);
/* NULL if `any` is NULL or is a playback. */
live_room *live_room_of(room *any);

/* Works out what these settings would change, and changes nothing. */
bool live_plan(live_room *self, const settings *wanted, orr_error *error);
/* Carries out the last plan, whose sets all go into the next step, and follows the host's settings. */
void live_reconfigure(live_room *self);
/* Makes `own` one of the room's own tunables, and takes over what its files now come to. Sets all of that but `own`. */
void live_take_files(live_room *self, const override *own, overrides *loaded);
void live_set_bots(live_room *self, int64_t count);
/* The command_reply for a command whose sender is not waiting; `asker` is the room. */
void live_log_refusal(void *asker, const orr_result *result, int64_t tick);
