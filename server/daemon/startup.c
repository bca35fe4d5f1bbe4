#include "server/daemon/startup.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/resume.h"

static bool open_store(room_set *self, orr_error *error) {
    const char *given = self->settings->server.data;
    char *folder = given[0] ? mem_text(given) : store_default_folder(error);
    self->store = folder ? store_open(folder, error) : NULL;
    free(folder);
    return self->store != NULL;
}

static bool prepare_replay(room_set *self, startup *found, orr_error *error) {
    found->replay = replay_open(found->replay_path, REPLAY_INTACT, error);
    if (!found->replay) return false;
    if (open_store(self, error)) return true;
    if (self->settings->server.data[0]) return false;
    /* Watching a log beside the server that wrote it is too useful to refuse. */
    logger_warn(NULL, "%s; this replay has no control socket", error->message);
    return true;
}

/* Code that does not load is refused, as in a reload, and the match goes on. */
static void load_mode(const startup *found, const resumed_room *saved, room_parts *parts) {
    room_config *config = &parts->config;
    problems own = {0};
    const problems *refused = NULL;
    if (!config->own_mode_name) {
        if (saved->mode && settings_adopt_mode(found->settings, parts->name, saved->mode))
            refused = found->mode_problems;
    } else if (!mode_choice_make(&config->own_mode, config->own_mode_name, NULL, &own)) {
        config->own_mode.code = mode_code_hold(saved->mode);
        refused = &own;
    }
    if (refused) {
        orr_error error;
        problems_to_error(refused, &error);
        logger_error(parts->name, "%s; going on with the mode that its log holds", error.message);
    }
    problems_free(&own);
}

static bool take_resumed(const room_set *self, const startup *found, resumed_room *saved, room_parts *parts,
                         orr_error *error) {
    parts->world = saved->world;
    parts->config = (room_config){.origin = ROOM_CREATED, .own_bots = -1, .resolved = saved->settings};
    parts->seats = saved->seats;
    saved->world = NULL;
    saved->settings = NULL;
    saved->seats = NULL;
    parts->notes = saved->notes ? mem_text(saved->notes) : NULL;
    if (saved->notes && !room_config_read_notes(saved->notes, &parts->config, &parts->live_bots, error))
        return FAIL_AT(error, "room '%s' has damaged settings in the data folder (--fresh starts anew)", parts->name);
    load_mode(found, saved, parts);
    buffer_append(&parts->mode_saved, saved->mode_saved.data, saved->mode_saved.size);
    if (saved->mode) snprintf(parts->mode_name, sizeof parts->mode_name, "%s", mode_code_name(saved->mode));
    rooms_reconsider_origin(self, parts->name, &parts->config.origin);
    return true;
}

static bool prepare_room(room_set *self, startup *found, const char *name, orr_error *error) {
    for (size_t i = 0; i < found->count; i++)
        if (strcmp(found->rooms[i].name, name) == 0) return true;
    resumed_room saved = {0};
    if (!found->fresh && !resume_room(self->store, name, &saved, error)) return false;
    bool prepared = true;
    if (saved.world || rooms_configured(self, name)) {
        found->rooms = mem_grow(found->rooms, &found->capacity, found->count + 1, sizeof *found->rooms);
        room_parts *parts = &found->rooms[found->count++];
        *parts = rooms_parts(name, ROOM_CONFIGURED);
        prepared = !saved.world || take_resumed(self, found, &saved, parts, error);
    }
    resumed_room_free(&saved);
    return prepared;
}

/* The room of a game that the config has dropped need not fit the new one, and is no reason to stay down. */
static bool set_aside(const room_set *self, room_parts *parts, const orr_error *why) {
    if (rooms_configured(self, parts->name) || !parts->mode_name[0] || parts->config.own_mode_name) return false;
    logger_warn(parts->name, "not resumed, and left as it is for a config that lists it: %s", why->message);
    room_parts_free(parts);
    return true;
}

/* Only now is every mode known, and with it the params and tunables that the settings lie over. */
static bool plan_rooms(const room_set *self, startup *found, orr_error *error) {
    const settings *all = found->settings;
    problems wrong = {0};
    bool has_modes = settings_mode_problems(all) == 0;
    bool planned = has_modes && (found->mode_problems->count == 0 || settings_check(all, &wrong));
    if (!planned) problems_to_error(has_modes ? &wrong : found->mode_problems, error);
    problems_free(&wrong);
    for (size_t i = 0; planned && i < found->count; i++) {
        room_parts *parts = &found->rooms[i];
        planned = parts->world ? room_config_plan(&parts->config, all, parts->name, orr_world_config(parts->world),
                                                  &parts->plan, error)
                               : rooms_build(all, parts, error);
        if (planned || !set_aside(self, parts, error)) continue;
        memmove(parts, parts + 1, (--found->count - i--) * sizeof *parts);
        planned = true;
    }
    return planned;
}

static void choose_default_room(room_set *self) {
    const settings *all = self->settings;
    const char *first_configured = all->room_count > 0 ? all->rooms[0].name : "main";
    const char *name = all->server.default_room[0] ? all->server.default_room : first_configured;
    snprintf(self->default_room, sizeof self->default_room, "%s", name);
}

bool startup_prepare(room_set *self, startup *found, orr_error *error) {
    choose_default_room(self);
    self->replay_only = found->replay_path != NULL;
    if (found->replay_path) return prepare_replay(self, found, error);
    if (!open_store(self, error) || !prepare_room(self, found, self->default_room, error)) return false;
    for (size_t i = 0; i < self->settings->room_count; i++)
        if (!prepare_room(self, found, self->settings->rooms[i].name, error)) return false;
    if (!rooms_check_count(&self->settings->server, SIZE_MAX, found->count, error)) return false;
    const char *name;
    for (size_t i = 0; (name = store_saved_room(self->store, i)); i++)
        if (!prepare_room(self, found, name, error)) return false;
    return plan_rooms(self, found, error);
}

bool startup_open_rooms(room_set *self, startup *found, orr_error *error) {
    if (!rooms_reserve(self, found->replay ? 1 : found->count, error)) return false;
    if (found->replay) rooms_open_replay(self, found->replay, found->paused);
    found->replay = NULL;
    if (found->fresh && !store_close_saved_rooms(self->store, error)) return false;
    for (size_t i = 0; i < found->count; i++) {
        found->rooms[i].paused = found->paused;
        rooms_open(self, &found->rooms[i]);
    }
    return true;
}

void startup_free(startup *found) {
    for (size_t i = 0; i < found->count; i++) room_parts_free(&found->rooms[i]);
    free(found->rooms);
    if (found->replay) replay_close(found->replay);
}
