/* One connection to the control socket, and what it is owed. It belongs to the main thread. */
#pragma once

#include "server/daemon/access/bans.h"
#include "server/daemon/net/channel.h"
#include "server/daemon/threads/room_set.h"

/* All that the control socket knows of the server that it belongs to. */
typedef struct control_host {
    room_set *rooms;
    void (*write_status)(void *context, json_writer *json);
    /* Returns the number that control_reloaded will be given. */
    uint64_t (*reload)(void *context);
    void (*stop)(void *context);
    void *context;
    ban_list *bans, *mutes;
} control_host;

typedef struct control_clients {
    struct control_client **items;
    size_t count, capacity;
} control_clients;

typedef struct subscription {
    uint64_t events;          /* One bit for each orr_event_type and notice. */
    char room[ORR_NAME_SIZE]; /* Empty for all. */
} subscription;

typedef struct control_client {
    control_host host;
    control_clients *peers; /* Every connection, this one too; NULL once the socket has closed. */
    channel channel;
    buffer in, out;
    json_writer json; /* Onto `out`. */
    bool finished;    /* It has sent its last request. */
    bool closing;

    struct request *oldest, *newest; /* Those whose replies it is owed, in order. */
    size_t owed;

    subscription subscribed;
    subscription subscribing; /* Takes over with the reply to `subscribe`. */
    int64_t events_dropped;
} control_client;

/* Whether more than this share of the limit is waiting for it to read. */
static inline bool control_client_behind(const control_client *self, double share) {
    size_t unread_bytes = self->out.size + channel_backlog_bytes(&self->channel);
    return (double)unread_bytes > share * (double)self->host.rooms->settings->server.control_backlog_bytes_max;
}
