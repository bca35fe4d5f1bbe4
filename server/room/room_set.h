/* A server's rooms: finding, opening and closing them. */
#pragma once

#include "server/room/live.h"
#include "server/room/playback.h"

typedef struct room_set {
    const settings *settings;
    store *store; /* NULL for a replay that found the usual folder taken. */
    room_observer observer;
    char default_room[ORR_NAME_SIZE];
    bool replay_only; /* It plays a log, and holds no live rooms. */
    room **items;     /* In the order they opened. */
    size_t count, capacity;
} room_set;

/* NULL or "" names the default room. */
room *rooms_find(const room_set *self, const char *name);
/* Whether the config asks for this room. */
bool rooms_listed(const room_set *self, const char *name);
/* A room that the config has dropped stays open, but now closes when empty; one that it has gained no longer does. */
void rooms_reconsider_origin(const room_set *self, const char *name, room_config *source);
bool rooms_check_count(const server_settings *server, size_t count, orr_error *error);
size_t rooms_player_count(const room_set *self);
recorder_options rooms_recording(const server_settings *server);

/* A new room takes three calls, of which only the second can fail. Add to the config before that. */
room_parts rooms_parts(const char *name, room_origin origin);
bool rooms_build(const settings *from, room_parts *parts, orr_error *error);
live_room *rooms_open(room_set *self, room_parts *parts);
/* The last two, if the name is good and free and there is a place. Frees the parts on failure. */
live_room *rooms_create(room_set *self, room_parts *parts, orr_error *error);
void rooms_open_replay(room_set *self, replayer *log);
void rooms_close(room_set *self, room *closing, const wire_error *reason, bool for_good);

/* Flushes logs, ends grace periods and closes rooms that have stood empty. */
void rooms_tend(room_set *self, double elapsed_s);
