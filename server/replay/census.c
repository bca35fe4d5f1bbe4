#include "server/replay/census.h"

#include <stdio.h>

#include "server/replay/cursor.h"

static void add_player(census *census, int64_t ship, const char *name, bool bot) {
    for (size_t i = 0; i < census->player_count; i++)
        if (census->players[i].ship == ship && strcmp(census->players[i].name, name) == 0) return;
    if (census->player_count == CENSUS_PLAYERS_MAX) return;
    struct census_player *player = &census->players[census->player_count++];
    *player = (struct census_player){.ship = ship, .bot = bot};
    snprintf(player->name, sizeof player->name, "%s", name);
}

static bool count_opening_ships(const replay_log *log, replay_cursor *cursor, census *census, orr_error *error) {
    if (log->header.fresh || !log->has_world) return true;
    orr_hash recorded;
    orr_world *world = replay_cursor_world(cursor, replay_log_first_mark(log), &recorded, error);
    if (!world) return false;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++)
        add_player(census, ship.id, ship.ship.name, ship.ship.bot);
    orr_world_destroy(world);
    return true;
}

static void count_step(census *census, const orrlog_tick *step) {
    census->last_hash = step->total;
    census->commands += step->command_count;
    for (size_t i = 0; i < step->command_count; i++) {
        const orr_command *command = &step->commands[i];
        census->commands_by_type[command->type]++;
        if (command->type == ORR_CMD_JOIN) add_player(census, command->ship, command->join.name, command->join.bot);
    }
}

bool census_take(const replay_log *log, census *census, orr_error *error) {
    memset(census, 0, sizeof *census);
    census->last_hash = log->header.hash.total;
    replay_cursor *cursor = replay_cursor_create(log);
    bool ok = count_opening_ships(log, cursor, census, error);
    orrlog_tick step;
    while (ok && replay_cursor_tick(cursor) < log->last_tick && (ok = replay_cursor_next(cursor, &step, error)))
        count_step(census, &step);
    replay_cursor_destroy(cursor);
    return ok;
}
