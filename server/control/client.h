/* One connection to the control socket, and what it is owed. */
#pragma once

#include "server/net/channel.h"
#include "server/room/room_set.h"

#define REQUEST_REF_SIZE 160

/* Events of the server's own, numbered after any that a world can have. */
typedef enum notice { NOTICE_REFUSED = 60, NOTICE_MESSAGE, NOTICE_ROOM_OPENED, NOTICE_ROOM_CLOSED } notice;

/* A reply that is owed. */
typedef struct pending_reply {
    char ref[REQUEST_REF_SIZE]; /* The request's "ref" as JSON, or empty. */
} pending_reply;

/* All that the control socket knows of the server that it belongs to. */
typedef struct control_host {
    room_set *rooms;
    void (*write_status)(void *context, json_writer *json);
    /* Returns the number that control_reloaded will be given. */
    uint64_t (*reload)(void *context);
    void (*stop)(void *context);
    void *context;
} control_host;

typedef struct control_clients {
    struct control_client **items;
    size_t count, capacity;
} control_clients;

typedef struct control_client {
    control_host host;
    control_clients *peers; /* Every connection, this one too; NULL once the socket has closed. */
    channel channel;
    buffer in, out;
    json_writer json; /* Onto `out`. */
    bool finished;    /* It has sent its last request. */
    bool closing;

    /* World commands in flight, all in one room so that they complete in order; or one `step`, `seek` or `reload`. */
    pending_reply *pending;
    size_t answered, pending_count, pending_capacity;
    room *awaited_room; /* NULL for a `reload`. */
    bool awaits_steps;
    uint64_t awaited_reload; /* Its number, or 0. */

    uint64_t events;                /* One bit for each orr_event_type and notice that it has subscribed to. */
    char event_room[ORR_NAME_SIZE]; /* Empty for all. */
    int64_t events_dropped;
} control_client;

/* Of an orr_event_type or a notice; NULL for any other number. */
const char *control_event_name(unsigned event);

/* A reply is these two, with its items written between them. */
void reply_begin(json_writer *json, const char *ref, bool ok);
void control_client_end_line(control_client *self);
void control_client_refuse(control_client *self, const char *ref, const char *reason);
void control_client_refuse_all(control_client *self, const char *ref, const problems *reasons);

void control_client_defer(control_client *self, room *owing, const char *ref);
/* The "ref" of the oldest reply owed, which the caller now writes. It lasts until the next control_client_defer. */
const char *control_client_next_reply(control_client *self);

/* Whether it is owed the reply to a `step`, `seek` or `reload`, which holds back all its later requests. */
bool control_client_blocked(const control_client *self);

/* Whether more than the limit is waiting for it to read. */
bool control_client_behind(const control_client *self);
/* False if it has not subscribed to this event, or is behind. Otherwise add items, then call control_client_end_line.
 */
bool control_client_begin_event(control_client *self, const room *source, unsigned event);
/* Once it has caught up, says how many events it missed. */
void control_client_report_dropped(control_client *self);
