/* Who and what is in a log, found without simulating it. */
#pragma once

#include "server/replay/log_file.h"

#define CENSUS_PLAYERS_MAX 1024

typedef struct census {
    struct census_player {
        int64_t ship;
        char name[ORR_NAME_SIZE];
        bool bot;
    } players[CENSUS_PLAYERS_MAX]; /* The first so many that differ in ship or name. */
    size_t player_count;
    uint64_t commands, commands_by_type[ORRLOG_COMMAND_TYPES_MAX];
    uint64_t last_hash; /* As recorded. */
} census;

bool census_take(const replay_log *log, census *census, orr_error *error);
