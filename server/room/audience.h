/* The people in a room, and the stream that each is sent. */
#pragma once

#include "server/net/hub.h"
#include "server/room/joystick.h"
#include "server/stream/stream.h"

typedef enum member_role {
    MEMBER_SPECTATOR,
    MEMBER_JOINING, /* A player whose join waits for the next step. */
    MEMBER_PLAYER
} member_role;

typedef struct member {
    member_role role;
    struct room *room;
    session *session;       /* NULL for a player who is away. While it is set, its `owner` is this member. */
    subscriber *subscriber; /* NULL until welcomed, and while away. */
    wire_hello *hello;      /* Only while joining. */
    int64_t ship, joined_tick;
    joystick stick;
    uint32_t seq_received, seq_applied;
    double away_s;
    char name[ORR_NAME_SIZE], user[ORR_USER_SIZE];
} member;

typedef struct audience {
    struct room *room;
    const char *room_name;
    publisher *publisher;
    member **members; /* In order of arrival. */
    size_t count, capacity;
    wire_playback playback; /* Call audience_announce_playback after changing it. */
    buffer frames;          /* Shared by all, so that an idle client holds no buffer. */
    uint64_t snapshots_sent, snapshots_skipped;
} audience;

/* `client` is NULL for a player who is away. */
member *audience_add(audience *self, member_role role, session *client, const char *name, const char *user);
/* Starts the stream. `token` may be NULL. */
void audience_welcome(audience *self, member *person, const wire_hello *hello, const char *token);
/* Parts a member from its session. With a `reason`, that also ends the session. */
void audience_disconnect(member *person, const wire_error *reason);
/* The same, and frees the member. */
void audience_remove(audience *self, member *person, const wire_error *reason);
void audience_free(audience *self, const wire_error *reason);

/* NULL if no person flies that ship. */
member *audience_pilot(const audience *self, int64_t ship);
/* Players who are away count as players. */
size_t audience_count(const audience *self, member_role role);

/* One write to each client that is due a snapshot and has taken its last. */
void audience_broadcast(audience *self);
void audience_announce_playback(audience *self);
/* False if the member is not there to hear it. */
bool audience_tell(audience *self, member *person, const char *text);
