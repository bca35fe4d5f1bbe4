#include "server/daemon/live/resuming.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/daemon/ops/logger.h"
#include "server/game/content/content.h"

static void complain(const char *room, const char *noun, const problems *found) {
    orr_error error;
    problems_to_error(found, &error);
    logger_error(room, "%s; going on with the %s that its log holds", error.message, noun);
}

static void take_config(room_parts *parts) {
    resumed_room *saved = &parts->saved;
    room_config *config = &parts->config;
    room_origin given = config->origin;
    orr_error error;
    if (saved->settings.notes && !room_config_read_notes(saved->settings.notes, config, &parts->live_bots, &error))
        logger_warn(parts->name, "its saved settings are damaged, and some may be lost: %s", error.message);
    if (given == ROOM_CONFIGURED || config->origin == ROOM_CONFIGURED) config->origin = given;
    config->resolved = saved->settings.config;
    saved->settings.config = NULL;
    if (!config->knows_game)
        room_config_name_game(config->resolved ? config->resolved : orr_world_config(saved->world), saved->mode,
                              config->game);
    config->knows_game = true;

    /* Code that does not load is refused, as in a reload, and the match goes on. */
    problems found = {0};
    if (config->own_mode_name && !mode_choice_make(&config->own_mode, config->own_mode_name, NULL, &found)) {
        config->own_mode.code = mode_code_hold(saved->mode);
        complain(parts->name, "mode", &found);
    }
    problems_free(&found);
}

static bool read_match(store *folder, uint64_t match, room_parts *parts, orr_error *error) {
    if (!resume_room(folder, parts->name, match, &parts->saved, error)) return false;
    if (parts->saved.world) take_config(parts);
    return true;
}

/* The cause is logged apart, because a long path in it could crowd out the advice. */
bool resuming_read(store *folder, room_parts *parts) {
    orr_error error;
    if (read_match(folder, RESUME_LATEST, parts, &error)) return true;
    logger_error(parts->name, "%s", error.message);
    logger_error(parts->name, "this room cannot be resumed, so it stays closed and its files are kept as they are. To "
                              "go on from the log before that one, move it out of the room's folder; to begin anew, "
                              "move the folder away. If another release wrote it, run that release");
    return false;
}

void resuming_adopt_mode(settings *all, const problems *mode_problems, const room_parts *parts) {
    mode_code *logged = parts->saved.mode;
    if (logged && !parts->config.own_mode_name && settings_adopt_mode(all, parts->name, logged))
        complain(parts->name, "mode", mode_problems);
}

static const orr_config *logged_config(const room_parts *parts) {
    return parts->config.resolved ? parts->config.resolved : orr_world_config(parts->saved.world);
}

static const char *what_was_loaded(const room_parts *parts) {
    if (!*orr_config_get(logged_config(parts), "game.manifest").text) return "level";
    return orr_config_get(logged_config(parts), "map.levels").count > 0 ? "level and art" : "art";
}

void resuming_adopt_content(settings *all, const problems *content_problems, const room_parts *parts) {
    if (!parts->saved.world || room_config_has_own_content(&parts->config)) return;
    if (settings_adopt_content(all, parts->name, logged_config(parts)))
        complain(parts->name, what_was_loaded(parts), content_problems);
}

static void load_own_content(const settings *all, room_parts *parts) {
    problems found = {0};
    if (!room_config_load_content(&parts->config, all, parts->name, &found)) {
        content_take(logged_config(parts), &parts->config.own_content);
        complain(parts->name, what_was_loaded(parts), &found);
    }
    problems_free(&found);
}

static resuming_outcome try_match(const settings *all, room_parts *parts, orr_error *error) {
    if (!parts->saved.world) return RESUMING_NONE;
    if (parts->config.was_configured && parts->config.origin != ROOM_CONFIGURED) {
        error_set(error, "the config does not list this room");
        return RESUMING_NONE;
    }
    load_own_content(all, parts);
    if (!room_config_plan(&parts->config, all, parts->name, orr_world_config(parts->saved.world), &parts->plan, error))
        return parts->plan.needs_new_match ? RESUMING_NONE : RESUMING_REFUSED;
    parts->world = parts->saved.world;
    parts->saved.world = NULL;
    logger_info(parts->name, "resumed at tick %" PRId64 " from %s", orr_world_tick(parts->world), parts->saved.log);
    return RESUMING_FOUND;
}

static void empty_parts(room_parts *parts, room_origin origin) {
    room_parts empty = rooms_parts(parts->name, origin);
    room_parts_free(parts);
    *parts = empty;
}

void resuming_keep_only_saves(store *folder, const char *room) {
    resumed_room saved;
    if (!layout_has(store_folder(folder), DATABASE_NAME) ||
        !resume_room(folder, room, RESUME_LATEST, &saved, &(orr_error){0}))
        return;
    saves_rescue(folder, &saved, true);
    resumed_room_free(&saved);
}

static resuming_outcome try_earlier_matches(store *folder, const settings *all, room_parts *parts, orr_error *error) {
    room_origin origin = parts->config.origin == ROOM_CONFIGURED ? ROOM_CONFIGURED : ROOM_CREATED;
    resuming_outcome outcome = RESUMING_NONE;
    for (uint64_t match = RESUME_LATEST; outcome == RESUMING_NONE;) {
        empty_parts(parts, origin);
        match = resume_earlier_match(folder, parts->name, match);
        if (!match) break;
        if (read_match(folder, match, parts, error))
            outcome = try_match(all, parts, error);
        else
            logger_warn(parts->name, "passing over a match that was set aside: %s", error->message);
    }
    return outcome;
}

resuming_outcome resuming_choose(store *folder, const settings *all, room_parts *parts, orr_error *error) {
    resuming_outcome outcome = try_match(all, parts, error);
    if (outcome == RESUMING_REFUSED) saves_rescue(folder, &parts->saved, false);
    if (outcome != RESUMING_NONE) return outcome;
    if (parts->saved.world)
        logger_warn(parts->name, "its match waits at tick %" PRId64 " until the settings fit it again: %s",
                    orr_world_tick(parts->saved.world), error->message);
    saves_rescue(folder, &parts->saved, true);
    /* Results that a crash left in the latest match's outbox need not wait for that match. */
    char *owed = parts->saved.origin.memos.texts[MEMO_OUTBOX];
    parts->saved.origin.memos.texts[MEMO_OUTBOX] = NULL;
    outcome = try_earlier_matches(folder, all, parts, error);
    memos *kept = &parts->saved.origin.memos;
    if (owed)
        memos_set(kept, MEMO_OUTBOX,
                  mem_format("%s%s", kept->texts[MEMO_OUTBOX] ? kept->texts[MEMO_OUTBOX] : "", owed));
    free(owed);
    return outcome;
}
