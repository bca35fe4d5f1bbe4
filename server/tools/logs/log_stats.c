#include "server/tools/logs/log_stats.h"

#include <stdio.h>

#include "server/game/replay/cursor.h"

static void add_player(log_stats *log_stats, int64_t ship, const char *name, bool bot) {
    for (size_t i = 0; i < log_stats->player_count; i++)
        if (log_stats->players[i].ship == ship && strcmp(log_stats->players[i].name, name) == 0) return;
    if (log_stats->player_count == LOG_STATS_SHIPS_MAX) return;
    struct log_stats_ship *player = &log_stats->players[log_stats->player_count++];
    *player = (struct log_stats_ship){.ship = ship, .bot = bot};
    snprintf(player->name, sizeof player->name, "%s", name);
}

static bool count_opening_ships(const replay_log *log, replay_cursor *cursor, log_stats *log_stats, orr_error *error) {
    if (log->header.fresh || !log->has_world) return true;
    orr_hash recorded;
    orr_world *world = replay_cursor_world(cursor, replay_log_first_mark(log), &recorded, error);
    if (!world) return false;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++)
        add_player(log_stats, ship.id, ship.ship.name, ship.ship.bot);
    orr_world_destroy(world);
    return true;
}

static void count_step(log_stats *log_stats, const orrlog_tick *step) {
    log_stats->last_hash = step->total;
    log_stats->commands += step->command_count;
    log_stats->mode_commands += step->mode_commands;
    for (size_t i = 0; i < step->command_count; i++) {
        const orr_command *command = &step->commands[i];
        log_stats->commands_by_type[command->type]++;
        if (command->type == ORR_CMD_JOIN) add_player(log_stats, command->ship, command->join.name, command->join.bot);
    }
}

bool log_stats_read(const replay_log *log, log_stats *log_stats, orr_error *error) {
    memset(log_stats, 0, sizeof *log_stats);
    log_stats->last_hash = log->header.hash.total;
    replay_cursor *cursor = replay_cursor_create(log);
    bool ok = count_opening_ships(log, cursor, log_stats, error);
    orrlog_tick step;
    while (ok && replay_cursor_tick(cursor) < log->last_tick && (ok = replay_cursor_next(cursor, &step, error)))
        count_step(log_stats, &step);
    replay_cursor_destroy(cursor);
    return ok;
}
