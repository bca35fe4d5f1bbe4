#include "server/daemon/rooms.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "server/daemon/control.h"
#include "server/ops/logger.h"
#include "server/room/players.h"

/* Nobody can reconnect while we are stalled, so a stall uses up no more than this of anybody's grace. */
#define TENDING_MAX_S 0.25

room *rooms_find(const service *self, const char *name) {
    if (!name || !name[0]) name = self->default_room;
    for (size_t i = 0; i < self->room_count; i++)
        if (strcmp(self->rooms[i]->name, name) == 0) return self->rooms[i];
    return NULL;
}

bool rooms_listed(const service *self, const char *name) {
    for (size_t i = 0; i < self->settings.room_count; i++)
        if (strcmp(self->settings.rooms[i].name, name) == 0) return true;
    return strcmp(self->default_room, name) == 0;
}

void rooms_reconsider_origin(const service *self, const char *name, recipe *source) {
    if (rooms_listed(self, name))
        source->origin = ROOM_LISTED;
    else if (source->origin == ROOM_LISTED)
        source->origin = ROOM_ORDERED;
}

bool rooms_check_count(const server_settings *server, size_t count, orr_error *error) {
    return count <= (size_t)server->rooms_max ||
           FAIL(error, "that makes %zu rooms, and the limit is %" PRId64 " (server.rooms_max)", count,
                server->rooms_max);
}

size_t rooms_player_count(const service *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->room_count; i++) count += audience_count(&self->rooms[i]->audience, MEMBER_PLAYER);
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
    room_parts parts = {.recipe = {.origin = origin, .own_bots = -1}};
    snprintf(parts.name, sizeof parts.name, "%s", name);
    return parts;
}

bool rooms_build(const settings *from, room_parts *parts, orr_error *error) {
    if (recipe_resolve(&parts->recipe, from, parts->name, &parts->plan, error))
        parts->world = orr_world_create(parts->plan.config, error);
    return parts->world || FAIL_AT(error, "room '%s'", parts->name);
}

static void on_stepped(void *context, room *stepped) {
    control_publish_events(((service *)context)->control, stepped);
}

static room *add_room(service *self, room *opened) {
    self->rooms = mem_grow(self->rooms, &self->room_capacity, self->room_count + 1, sizeof *self->rooms);
    self->rooms[self->room_count++] = opened;
    logger_info(opened->name, "open at tick %" PRId64, orr_world_tick(room_world(opened)));
    control_room_opened(self->control, opened);
    return opened;
}

room *rooms_open(service *self, room_parts *parts) {
    recorder_options recording = rooms_recording(&self->settings.server);
    return add_room(self, room_open(parts, self->store, &recording, (room_observer){on_stepped, self}));
}

static bool check_new_room(const service *self, const char *name, orr_error *error) {
    if (self->options.replay_path) return FAIL(error, "a server that plays a replay has no other rooms");
    if (!settings_check_room_name(name, error)) return false;
    if (rooms_find(self, name)) return FAIL(error, "there is already a room '%s'", name);
    return rooms_check_count(&self->settings.server, self->room_count + 1, error);
}

room *rooms_create(service *self, room_parts *parts, orr_error *error) {
    rooms_reconsider_origin(self, parts->name, &parts->recipe);
    if (check_new_room(self, parts->name, error) && rooms_build(&self->settings, parts, error))
        return rooms_open(self, parts);
    room_parts_free(parts);
    return NULL;
}

void rooms_open_replay(service *self, replay_player *log) {
    add_room(self, room_open_replay(self->default_room, log, (room_observer){on_stepped, self}));
}

void rooms_close(service *self, room *closing, const wire_error *reason, bool for_good) {
    size_t index = 0;
    while (self->rooms[index] != closing) index++;
    self->room_count--;
    memmove(&self->rooms[index], &self->rooms[index + 1], (self->room_count - index) * sizeof *self->rooms);
    room_finish(closing);
    logger_info(closing->name, "closed at tick %" PRId64 ": %s", orr_world_tick(room_world(closing)), reason->message);
    control_room_closing(self->control, closing);
    room_close(closing, reason, for_good);
}

static void tend_room(service *self, room *live, double elapsed_s) {
    const server_settings *server = &self->settings.server;
    recorder_poll(live->match.recorder);
    players_expire(&live->match, elapsed_s, server->grace_s);
    live->empty_s = live->audience.count > 0 ? 0 : live->empty_s + elapsed_s;
    if (live->recipe.origin == ROOM_LISTED || server->room_idle_s == 0 || live->empty_s < server->room_idle_s) return;
    wire_error reason =
        wire_error_new("room_closed", "it was empty for %g s (server.room_idle_s)", server->room_idle_s);
    rooms_close(self, live, &reason, true);
}

void rooms_tend(service *self, double elapsed_s) {
    for (size_t i = self->room_count; i-- > 0;)
        if (!self->rooms[i]->replay) tend_room(self, self->rooms[i], fmin(elapsed_s, TENDING_MAX_S));
}
