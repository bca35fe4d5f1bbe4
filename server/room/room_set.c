#include "server/room/room_set.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "server/ops/logger.h"

/* Nobody can reconnect while we are stalled, so a stall uses up no more than this of anybody's grace. */
#define TENDING_MAX_S 0.25

room *rooms_find(const room_set *self, const char *name) {
    if (!name || !name[0]) name = self->default_room;
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->items[i]->name, name) == 0) return self->items[i];
    return NULL;
}

bool rooms_listed(const room_set *self, const char *name) {
    for (size_t i = 0; i < self->settings->room_count; i++)
        if (strcmp(self->settings->rooms[i].name, name) == 0) return true;
    return strcmp(self->default_room, name) == 0;
}

void rooms_reconsider_origin(const room_set *self, const char *name, room_config *source) {
    if (rooms_listed(self, name))
        source->origin = ROOM_LISTED;
    else if (source->origin == ROOM_LISTED)
        source->origin = ROOM_CREATED;
}

bool rooms_check_count(const server_settings *server, size_t count, orr_error *error) {
    return count <= (size_t)server->rooms_max ||
           FAIL(error, "that makes %zu rooms, and the limit is %" PRId64 " (server.rooms_max)", count,
                server->rooms_max);
}

size_t rooms_player_count(const room_set *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) count += client_list_count(&self->items[i]->clients, ROLE_PLAYER);
    return count;
}

recorder_options rooms_recording(const server_settings *server) {
    return (recorder_options){.keyframe_interval_s = server->keyframe_interval_s,
                              .rotate_bytes = (uint64_t)server->rotate_bytes,
                              .rotate_s = server->rotate_s,
                              .keep_files = (uint64_t)server->keep_files,
                              .keep_bytes = (uint64_t)server->keep_bytes,
                              .keep_s = server->keep_s};
}

room_parts rooms_parts(const char *name, room_origin origin) {
    room_parts parts = {.config = {.origin = origin, .own_bots = -1}};
    snprintf(parts.name, sizeof parts.name, "%s", name);
    return parts;
}

bool rooms_build(const settings *from, room_parts *parts, orr_error *error) {
    if (room_config_resolve(&parts->config, from, parts->name, &parts->plan, error))
        parts->world = orr_world_create(parts->plan.config, error);
    return parts->world || FAIL_AT(error, "room '%s'", parts->name);
}

static void add_room(room_set *self, room *opened) {
    self->items = mem_grow(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count++] = opened;
    logger_info(opened->name, "open at tick %" PRId64, orr_world_tick(opened->world));
    if (self->observer.opened) self->observer.opened(self->observer.context, opened);
}

live_room *rooms_open(room_set *self, room_parts *parts) {
    recorder_options recording = rooms_recording(&self->settings->server);
    live_room *opened = live_open(parts, self->store, &recording, self->observer);
    add_room(self, &opened->room);
    return opened;
}

static bool check_new_room(const room_set *self, const char *name, orr_error *error) {
    if (self->replay_only) return FAIL(error, "a server that plays a replay has no other rooms");
    if (!settings_check_room_name(name, error)) return false;
    if (rooms_find(self, name)) return FAIL(error, "there is already a room '%s'", name);
    return rooms_check_count(&self->settings->server, self->count + 1, error);
}

live_room *rooms_create(room_set *self, room_parts *parts, orr_error *error) {
    rooms_reconsider_origin(self, parts->name, &parts->config);
    if (check_new_room(self, parts->name, error) && rooms_build(self->settings, parts, error))
        return rooms_open(self, parts);
    room_parts_free(parts);
    return NULL;
}

void rooms_open_replay(room_set *self, replayer *log) {
    add_room(self, playback_open(self->default_room, log, self->observer));
}

void rooms_close(room_set *self, room *closing, const wire_error *reason, bool for_good) {
    size_t index = 0;
    while (self->items[index] != closing) index++;
    self->count--;
    memmove(&self->items[index], &self->items[index + 1], (self->count - index) * sizeof *self->items);
    if (closing->methods->finish) closing->methods->finish(closing);
    logger_info(closing->name, "closed at tick %" PRId64 ": %s", orr_world_tick(closing->world), reason->message);
    if (self->observer.closing) self->observer.closing(self->observer.context, closing);
    room_close(closing, reason, for_good);
}

static void tend_room(room_set *self, room *open, double elapsed_s) {
    const server_settings *server = &self->settings->server;
    if (!open->methods->tend) return;
    bool may_close = open->methods->tend(open, server, elapsed_s);
    open->empty_s = open->clients.count > 0 ? 0 : open->empty_s + elapsed_s;
    if (!may_close || server->room_idle_s == 0 || open->empty_s < server->room_idle_s) return;
    wire_error reason =
        wire_error_new("room_closed", "it was empty for %g s (server.room_idle_s)", server->room_idle_s);
    rooms_close(self, open, &reason, true);
}

void rooms_tend(room_set *self, double elapsed_s) {
    for (size_t i = self->count; i-- > 0;) tend_room(self, self->items[i], fmin(elapsed_s, TENDING_MAX_S));
}
