/* What a room's subscribers share. */
#pragma once

#include "server/game/stream/effects.h"
#include "server/game/stream/interest.h"
#include "server/game/stream/overview.h"
#include "server/game/stream/stream.h"

struct publisher {
    const orr_world *world;
    double tick_rate, width, height;
    size_t sprite_count;
    double now_s;
    uint64_t step;       /* Counts updates and resets, so unlike the tick it only rises. */
    uint64_t reset_step; /* When the tracks were last thrown away. */
    size_t subscribers, particle_subscribers, player_subscribers;
    bool paused, replay;

    effects *effects;
    notices notices;
    /* These are read from the world by publisher_prepare. */
    uint64_t prepared_step;
    orr_status status;
    secrecy secrecy;
    int64_t lowest_ship; /* -1 until somebody asks. */
    tracks tracks;
    overview overview;
    delta_table tunables;
    bool tunables_current;

    /* Scratch for the subscriber that is writing. */
    view_changes changes;
    pack_list events, bursts, state, hud;
    buffer gear;
};

/* Catches up with the world. Call before reading any of the above. */
void publisher_prepare(publisher *publisher);
/* 0 if there are no ships. */
int64_t publisher_lowest_ship(publisher *publisher);
/* Adds the welcome's keys that are the same for every client. */
void publisher_describe(const publisher *publisher, pack_list *welcome);
