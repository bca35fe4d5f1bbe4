/* The people in a room, and the stream that each is sent. */
#pragma once

#include "server/daemon/access/guests.h"
#include "server/daemon/net/hub.h"
#include "server/game/inputs/input_schedule.h"
#include "server/game/stream/stream.h"

typedef enum client_role {
    ROLE_SPECTATOR,
    ROLE_JOINING, /* A player whose join waits for the next step. */
    ROLE_PLAYER
} client_role;

typedef struct room_client {
    client_role role;
    struct room *room;
    struct players *players;   /* NULL for a spectator. */
    session *session;          /* NULL for a player who is away. While it is set, its `owner` is this client. */
    subscriber *subscriber;    /* NULL until welcomed, and while away. */
    wire_hello *hello;         /* Only while joining. */
    struct arrival *latecomer; /* Owned. A spectator with this waits for a ship. */
    int64_t *joined_as;        /* If not NULL, the join puts its ship's id there, or -1. */
    int64_t ship, joined_tick;
    input_queue inputs;
    input_schedule schedule;
    bool predicts;
    wire_answer answer; /* For the next tick. */
    uint32_t seq_applied;
    uint32_t controls_unanswered; /* Its requests to a replay. */
    bool has_played;              /* It has sent an input. */
    bool on_standby;              /* In a fleet, it has a place that was not allocated to it. */
    double away_s;
    double messages_paid_s;    /* By when an ordinary rate would have allowed all that it has said. */
    double chat_paid_s;        /* The same, for its chat. */
    uint64_t arrival_number;   /* Of the connection that took its seat. */
    ip_address address;        /* Of its last connection, unless that address had no seat to spare. */
    address_tally *seat_tally; /* Where its seat is counted against that address, or NULL. */
    uint32_t speaker;          /* Stands for its user or guest in chat, so that a mute outlasts a ship. */
    char name[ORR_NAME_SIZE], user[ORR_USER_SIZE], guest[GUEST_ID_SIZE];
} room_client;

typedef struct client_list {
    struct room *room;
    const char *room_name;
    publisher *publisher;
    room_client **items; /* In order of arrival. */
    size_t count, capacity;
    wire_playback playback, announced; /* However often it changes, clients hear of it once a broadcast. */
    double stop_s;                     /* While the server drains, when it stops at the latest; or else 0. */
    double chat_paid_s;      /* The latest of any who have left. Newcomers start there, so rejoining gains no lines. */
    buffer frames;           /* Shared by all, so that an idle client holds no buffer. */
    char *refusal, *mistake; /* Under --watch, or NULL: of the last reload, and of the mode since. */
    uint64_t snapshots_sent, snapshots_skipped;
} client_list;

/* `client` is NULL for a player who is away. */
room_client *client_list_add(client_list *self, client_role role, session *client, const char *name, const char *user);
/* Starts the stream. `token` may be NULL. */
void client_list_welcome(client_list *self, room_client *person, const wire_hello *hello, const char *token);
/* Parts a client from its session. With a `reason`, that also ends the session. */
void client_list_disconnect(room_client *person, const wire_error *reason);
/* The same, and frees the client. */
void client_list_remove(client_list *self, room_client *person, const wire_error *reason);
void client_list_free(client_list *self, const wire_error *reason);

/* NULL if no person flies that ship. */
room_client *client_list_pilot(const client_list *self, int64_t ship);
/* Players who are away count as players. */
size_t client_list_count(const client_list *self, client_role role);

/* One write to each client that is due a snapshot and has taken its last. */
void client_list_broadcast(client_list *self);
/* Call once the room has done all that it was asked. A client is answered when it has been sent the outcome. */
void client_list_answer_controls(client_list *self);
/* Tells everybody, and whoever comes back, that the server is draining. `stop_s` may be infinite. */
void client_list_announce_drain(client_list *self, double stop_s);
/* After every step: sends its lines of chat to those whom they are for. */
void client_list_pass_chat(client_list *self, const orr_world *world);
/* For --watch. A refusal stays on show until the next reload, whose "" also clears the mode's last mistake. */
void client_list_show_refusal(client_list *self, const char *text);
void client_list_show_mistake(client_list *self, const char *text);
/* False if the client is not there to hear it. */
bool client_list_tell(client_list *self, room_client *person, const char *text);
