/* A reload is a two-phase commit. Each room is asked to plan its changes, keeps the plan and answers whether it is
 * sound; a room that opens meanwhile is asked too. When all have answered, the main thread does the rest of what can
 * fail, and only then swaps the settings and tells the rooms to carry their plans out.
 *
 * Rooms read the new settings on their own threads. So those are not changed or freed while any answer is owed, even
 * by a room that was stuck for so long that the reload was refused. */
#include "server/daemon/reload.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/headroom.h"
#include "server/daemon/descriptors.h"
#include "server/daemon/ops/logger.h"

/* However keen the health check is, a room has this long to answer. */
#define PATIENCE_MIN_S 2.0

struct reload {
    reload_target target;
    reload_files files;
    uint64_t number;
    reload_done *done; /* NULL once it is over. */
    void *context;
    size_t answers_owed;
    reload_changes changes;
    memory_need need; /* For all the open rooms' changes. */

    room_parts *new_rooms;
    size_t new_room_count;
    descriptor_budget budget;
};

/* Goes to a room, and comes back. */
typedef struct room_check {
    reload *reload; /* Not for the room to touch. */
    const settings *wanted;
    bool sound;
    reload_changes changes;
    memory_need need;
    orr_error error;
} room_check;

typedef struct room_commit {
    server_settings server;
    room_origin origin;
} room_commit;

void reload_logger(const server_settings *server) {
    logger_start((logger_level)choice_index(logger_level_names, server->log_level),
                 (logger_format)choice_index(logger_format_names, server->log_format));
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
    gate_warn_of_unused_secrets(&settings->server);
}

void reload_files_free(reload_files *files) {
    settings_free(&files->settings);
    gate_destroy(files->gate);
    problems_free(&files->problems);
}

static void on_checked(room_handle *sender, void *data);

/* ---- On a room's thread ---- */

static void check_room(room *self, void *data) {
    room_check *check = data;
    live_room *live = live_room_of(self);
    check->sound = !live || live_plan(live, check->wanted, &check->error);
    if (live)
        check->changes =
            (reload_changes){live->plan.sets.count, !mode_code_equal(room_mode_code(&live->mode), live->plan.mode)};
    for (size_t i = 0; live && i < live->plan.sets.count; i++) {
        const override *set = &live->plan.sets.items[i];
        memory_need_add_change(&check->need, orr_world_config(self->world), set->key, set->value);
    }
    room_tell_main(self, on_checked, check, sizeof *check);
}

static void commit_room(room *self, void *data) {
    const room_commit *commit = data;
    self->host->settings = commit->server;
    hub_configure(self->host->hub, &commit->server);
    self->stirred = true;
    live_room *live = live_room_of(self);
    if (!live) return;
    live->config.origin = commit->origin;
    live_reconfigure(live);
}

/* ---- On the main thread ---- */

static bool check_fixed_settings(const server_settings *running, const server_settings *wanted, orr_error *error) {
    const orr_field *field;
    for (size_t i = 0; (field = server_setting_at(i)); i++)
        if (field->timing == ORR_FIXED &&
            !orr_value_equal(server_settings_get(running, field), server_settings_get(wanted, field)))
            return FAIL(error, "server.%s cannot change while the server runs; change it back, or restart",
                        field->name);
    return true;
}

static bool check_descriptors(reload *self, orr_error *error) {
    const server_settings *wanted = &self->files.settings.server;
    descriptor_budget budget = self->budget = descriptors_claim(wanted);
    if (wanted->rooms_max <= self->target.settings->server.rooms_max) return true;
    size_t clients = self->target.rooms->totals->clients;
    if (budget.rooms >= (size_t)wanted->rooms_max && budget.clients >= clients) return true;
    return FAIL(error,
                "server.rooms_max cannot rise to %" PRId64 ": a room takes %d descriptors, and with %zu clients "
                "connected the limit of %" PRIu64 " open files (ulimit -n) is too low",
                wanted->rooms_max, ROOM_DESCRIPTORS, clients, budget.limit);
}

static bool build_new_rooms(reload *self, orr_error *error) {
    const settings *wanted = &self->files.settings;
    room_set *rooms = self->target.rooms;
    self->new_rooms = mem_alloc(wanted->room_count, sizeof *self->new_rooms);
    for (size_t i = 0; i < wanted->room_count && !rooms->replay_only && !rooms->draining; i++) {
        const char *name = wanted->rooms[i].name;
        if (rooms_find(rooms, name)) continue;
        room_parts *parts = &self->new_rooms[self->new_room_count++];
        *parts = rooms_parts(name, ROOM_CONFIGURED);
        size_t count = rooms->open.count + self->new_room_count;
        if (!rooms_check_name_free(rooms, name, error) ||
            !rooms_check_count(&wanted->server, self->budget.rooms, count, error) ||
            !rooms_resume_or_build(rooms, wanted, parts, error))
            return false;
        if (!parts->world) room_parts_free(&self->new_rooms[--self->new_room_count]);
    }
    return rooms_reserve(rooms, self->new_room_count, error);
}

static void commit(reload *self) {
    const reload_target *target = &self->target;
    reload_files replaced = {.settings = *target->settings, .gate = target->lobby->gate};
    *target->settings = self->files.settings;
    target->lobby->gate = self->files.gate;
    self->files = replaced;

    const server_settings *server = &target->settings->server;
    room_set *rooms = target->rooms;
    reload_logger(server);
    hub_configure(target->listeners->hub, server);
    if (self->budget.clients != rooms->totals->sessions_max) descriptors_report(self->budget, server);
    rooms->totals->sessions_max = self->budget.clients;
    rooms->affordable = self->budget.rooms;
    for (size_t i = 0; i < rooms->open.count; i++) {
        room_handle *open = rooms->open.items[i];
        rooms_reconsider_origin(rooms, open->name, &open->origin);
        rooms_send(open, commit_room, &(room_commit){*server, open->origin}, sizeof(room_commit));
    }
    rooms_open(rooms, self->new_rooms, self->new_room_count);
    reload_log_notes(target->settings);
    logger_info(NULL, "reloaded the config; tunables changed: %zu", self->changes.sets);
}

void reload_abandon(reload *self) {
    if (self->done) self->target.rooms->reloading = false;
    self->done = NULL;
    if (self->answers_owed > 0) return;
    for (size_t i = 0; i < self->new_room_count; i++) room_parts_free(&self->new_rooms[i]);
    free(self->new_rooms);
    reload_files_free(&self->files);
    free(self);
}

static void refuse(reload *self, const orr_error *error) {
    if (self->files.problems.count == 0) problems_add(&self->files.problems, (place){0}, "%s", error->message);
}

static void ask_rooms(reload *self) {
    const room_list *open = &self->target.rooms->open;
    double patience_s = fmax(self->target.settings->server.health_timeout_s, PATIENCE_MIN_S);
    for (size_t i = 0; i < open->count; i++) {
        room_handle *room = open->items[i];
        if (room->reload_number == self->number) continue;
        room->reload_number = self->number;
        self->answers_owed++;
        rooms_send(room, check_room, &(room_check){self, &self->files.settings}, sizeof(room_check));
    }
    const room_handle *stuck = rooms_find_stuck(self->target.rooms, patience_s);
    if (stuck && self->answers_owed > 0)
        problems_add(&self->files.problems, (place){0}, "room '%s' is stuck, and cannot check it", stuck->name);
}

void reload_continue(reload *self) {
    const problems *found = &self->files.problems;
    if (found->count == 0) ask_rooms(self);
    if (found->count == 0 && self->answers_owed > 0) return;
    orr_error error;
    if (found->count == 0 &&
        !(check_descriptors(self, &error) && build_new_rooms(self, &error) && headroom_check(self->need, &error)))
        refuse(self, &error);
    if (found->count == 0)
        commit(self);
    else
        log_lines(LOGGER_ERROR, "reload refused, nothing changed: ", found);
    self->done(self->context, self->changes, found);
    reload_abandon(self);
}

static void on_checked(room_handle *sender, void *data) {
    (void)sender;
    const room_check *check = data;
    reload *self = check->reload;
    self->answers_owed--;
    self->changes.sets += check->changes.sets;
    self->changes.modes += check->changes.modes;
    self->need.reserved_bytes += check->need.reserved_bytes;
    self->need.filled_bytes += check->need.filled_bytes;
    if (!check->sound) refuse(self, &check->error);
    if (!self->done)
        reload_abandon(self);
    else if (self->answers_owed == 0)
        reload_continue(self);
}

reload *reload_create(const reload_target *target, reload_files *files, uint64_t number, reload_done *done,
                      void *context) {
    reload *self = mem_alloc(1, sizeof *self);
    *self = (reload){.target = *target, .files = *files, .number = number, .done = done, .context = context};
    target->rooms->reloading = true;
    orr_error error;
    if (files->problems.count == 0 && !check_fixed_settings(&target->settings->server, &files->settings.server, &error))
        refuse(self, &error);
    return self;
}
