/* The daemon's rooms: finding, opening and closing them. */
#pragma once

#include "server/daemon/service.h"

/* NULL or "" names the default room. */
room *rooms_find(const service *self, const char *name);
/* Whether the config asks for this room. */
bool rooms_listed(const service *self, const char *name);
/* A room that the config has dropped stays open, but now closes when empty; one that it has gained no longer does. */
void rooms_reconsider_origin(const service *self, const char *name, recipe *source);
bool rooms_check_count(const server_settings *server, size_t count, orr_error *error);
size_t rooms_player_count(const service *self);
recorder_options rooms_recording(const server_settings *server);

/* A new room takes three calls, of which only the second can fail. Add to the recipe before that. */
room_parts rooms_parts(const char *name, room_origin origin);
bool rooms_build(const settings *from, room_parts *parts, orr_error *error);
room *rooms_open(service *self, room_parts *parts);
/* The last two, if the name is good and free and there is a place. Frees the parts on failure. */
room *rooms_create(service *self, room_parts *parts, orr_error *error);
void rooms_open_replay(service *self, replay_player *log);
void rooms_close(service *self, room *closing, const wire_error *reason, bool for_good);

/* Flushes logs, ends grace periods and closes rooms that have stood empty. */
void rooms_tend(service *self, double elapsed_s);
