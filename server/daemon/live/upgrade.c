#include "server/daemon/live/upgrade.h"

#include <inttypes.h>
#include <string.h>

#include "server/daemon/ops/logger.h"

static bool is_outdated(const room *room) {
    return orr_config_revision(orr_world_config(room->world)) < orr_rules_revision();
}

/* Cuts a key such as actors.grunt.hp to its entry, which waits as a whole. */
static void cut_to_entry(char *key) {
    char *last_dot = strrchr(key, '.');
    if (last_dot != strchr(key, '.')) *last_dot = '\0';
}

void upgrade_announce(const room *room, const orr_config *settings) {
    if (!is_outdated(room)) return;
    const orr_config *running = orr_world_config(room->world);
    logger_info(room->name,
                "playing under rules revision %" PRIu32
                " until the next round, which `orrery ctl new_round` starts now",
                orr_config_revision(running));
    char key[ORR_KEY_SIZE], named[ORR_KEY_SIZE] = "";
    for (size_t i = 0; orr_config_key(settings, i, key); i++) {
        orr_value value = orr_config_get(settings, key);
        if (orr_config_allows(running, key, value) || orr_value_equal(value, orr_config_get(running, key))) continue;
        cut_to_entry(key);
        if (strcmp(key, named) == 0) continue;
        memcpy(named, key, sizeof named);
        logger_info(room->name, "%s waits for rules revision %" PRIu32, named, orr_rules_revision());
    }
}

static bool outlasts_a_round(orr_command_type type) {
    return type == ORR_CMD_INPUT || type == ORR_CMD_JOIN || type == ORR_CMD_LEAVE || type == ORR_CMD_SET;
}

/* Upgrading begins the round again, which must not undo a command that followed `new_round` in the same tick. */
static bool round_is_untouched(const match *match) {
    orr_status status = orr_world_status(match->world);
    if (status.phase != ORR_PLAYING || status.phase_start_tick != status.tick - 1) return false;
    bool touched = false;
    for (size_t i = match->count; i-- > 0;) {
        if (!match->results[i].accepted) continue;
        if (match->commands[i].type == ORR_CMD_NEW_ROUND) return !touched;
        touched |= !outlasts_a_round(match->commands[i].type);
    }
    return status.round > 1; /* Then it began by itself, after this tick's commands. */
}

bool upgrade_if_due(room *room, room_mode *mode, room_config *config) {
    if (!is_outdated(room) || !round_is_untouched(mode->match)) return false;
    recorder_end(mode->recorder);
    orr_error error;
    bool upgraded = orr_world_upgrade_from(room->world, config->resolved, config->coming, &error);
    if (upgraded) {
        orr_config_destroy(config->resolved);
        config->resolved = config->coming;
        config->coming = NULL;
        publisher_reset(room->clients.publisher, room->world);
        logger_info(room->name, "took up rules revision %" PRIu32 " at tick %" PRId64, orr_rules_revision(),
                    orr_world_tick(room->world));
        room_mode_follow_upgrade(mode);
    } else {
        logger_error(room->name, "cannot take up the new rules, and will try at the next round: %s", error.message);
    }
    recorder_begin(mode->recorder);
    return upgraded;
}
