#include "server/daemon/reload.h"

#include <stdlib.h>

#include "base/error.h"
#include "server/ops/logger.h"

/* Everything that can fail, done beside the running server. */
typedef struct draft {
    config_change *plans; /* One for each open room. */
    size_t plan_count;
    room_parts *new_rooms;
    size_t new_room_count;
} draft;

void reload_logger(const server_settings *server) {
    logger_start((logger_level)choice_index(logger_level_names, server->log_level),
                 (logger_format)choice_index(logger_format_names, server->log_format));
}

static bool check_fixed_settings(const server_settings *running, const server_settings *wanted, orr_error *error) {
    const orr_field *field;
    for (size_t i = 0; (field = server_setting_at(i)); i++)
        if (field->timing == ORR_FIXED &&
            !orr_value_equal(server_settings_get(running, field), server_settings_get(wanted, field)))
            return FAIL(error, "server.%s cannot change while the server runs; change it back, or restart",
                        field->name);
    return true;
}

static bool plan_open_rooms(const reload_target *self, const settings *wanted, draft *next, orr_error *error) {
    next->plans = mem_alloc(self->rooms->count, sizeof *next->plans);
    bool planned = true;
    for (size_t i = 0; i < self->rooms->count && planned; i++) {
        const live_room *open = live_room_of(self->rooms->items[i]);
        orr_config *running = command_queue_coming_config(&open->queue, open->room.world);
        planned =
            room_config_plan(&open->config, wanted, open->room.name, running, &next->plans[next->plan_count++], error);
        orr_config_destroy(running);
    }
    return planned;
}

static bool build_new_rooms(const reload_target *self, const settings *wanted, draft *next, orr_error *error) {
    next->new_rooms = mem_alloc(wanted->room_count, sizeof *next->new_rooms);
    for (size_t i = 0; i < wanted->room_count; i++) {
        const char *name = wanted->rooms[i].name;
        if (rooms_find(self->rooms, name)) continue;
        room_parts *parts = &next->new_rooms[next->new_room_count++];
        *parts = rooms_parts(name, ROOM_LISTED);
        if (!rooms_check_count(&wanted->server, self->rooms->count + next->new_room_count, error)) return false;
        if (!rooms_build(wanted, parts, error)) return false;
    }
    return true;
}

static bool prepare(const reload_target *self, const settings *wanted, draft *next, problems *found) {
    orr_error error;
    bool prepared = check_fixed_settings(&self->settings->server, &wanted->server, &error);
    if (prepared && !self->rooms->replay_only)
        prepared = plan_open_rooms(self, wanted, next, &error) && build_new_rooms(self, wanted, next, &error);
    return prepared || PROBLEM(found, (place){0}, "%s", error.message);
}

static size_t commit(const reload_target *self, reload_files *files, draft *next) {
    reload_files replaced = {.settings = *self->settings, .gate = self->lobby->gate};
    *self->settings = files->settings;
    self->lobby->gate = files->gate;
    *files = replaced;

    const server_settings *server = &self->settings->server;
    reload_logger(server);
    hub_configure(self->listeners->hub, server);
    http_set_origins(self->listeners->web_port, server->origins);
    recorder_options recording = rooms_recording(server);
    size_t set_count = 0;
    for (size_t i = 0; i < next->plan_count; i++) {
        live_room *open = live_room_of(self->rooms->items[i]);
        set_count += next->plans[i].sets.count;
        rooms_reconsider_origin(self->rooms, open->room.name, &open->config);
        recorder_configure(open->recorder, &recording);
        live_reconfigure(open, &next->plans[i]);
    }
    for (size_t i = 0; i < next->new_room_count; i++) rooms_open(self->rooms, &next->new_rooms[i]);
    return set_count;
}

static void draft_free(draft *next) {
    for (size_t i = 0; i < next->plan_count; i++) config_change_free(&next->plans[i]);
    for (size_t i = 0; i < next->new_room_count; i++) room_parts_free(&next->new_rooms[i]);
    free(next->plans);
    free(next->new_rooms);
}

static void log_lines(logger_level level, const char *prefix, const problems *found) {
    buffer text = {0};
    problems_write(found, &text);
    for (const char *lines = buffer_text(&text); *lines;) {
        size_t length = strcspn(lines, "\n");
        logger_write(level, NULL, "%s%.*s", prefix, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
    buffer_free(&text);
}

void reload_log_notes(const settings *settings) {
    problems notes = {0};
    settings_notes(settings, &notes);
    log_lines(LOGGER_WARN, "", &notes);
    problems_free(&notes);
}

bool reload_apply(const reload_target *self, reload_files *files, size_t *set_count) {
    draft next = {0};
    bool accepted = files->problems.count == 0 && prepare(self, &files->settings, &next, &files->problems);
    if (accepted) {
        *set_count = commit(self, files, &next);
        reload_log_notes(self->settings);
        logger_info(NULL, "reloaded the config; tunables changed: %zu", *set_count);
    } else {
        log_lines(LOGGER_ERROR, "reload refused, nothing changed: ", &files->problems);
    }
    draft_free(&next);
    return accepted;
}

void reload_files_free(reload_files *files) {
    settings_free(&files->settings);
    gate_destroy(files->gate);
    problems_free(&files->problems);
}
