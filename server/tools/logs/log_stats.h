/* Who and what is in a log, found without simulating it. */
#pragma once

#include "server/game/replay/log_file.h"

#define LOG_STATS_SHIPS_MAX 1024

typedef struct log_stats {
    struct log_stats_ship {
        int64_t ship;
        char name[ORR_NAME_SIZE];
        bool bot;
    } players[LOG_STATS_SHIPS_MAX]; /* The first so many that differ in ship or name. */
    size_t player_count;
    uint64_t commands, mode_commands, commands_by_type[ORRLOG_COMMAND_TYPES_MAX];
    uint64_t last_hash; /* As recorded. */
} log_stats;

bool log_stats_read(const replay_log *log, log_stats *log_stats, orr_error *error);
