/* All that a room's thread and the main thread share: mail, and what the main thread must know even while the room is
 * stuck, which is its summary and whether it is late. */
#pragma once

#include <stdatomic.h>

#include "proto/wire/rooms.h"
#include "server/daemon/ops/mailbox.h"
#include "server/daemon/ops/metrics.h"
#include "server/game/mode/limits.h"

#define ROOM_NEVER UINT64_MAX

/* A plain value, which room_publish fills in before clients or operators can hear of anything newer. */
typedef struct room_summary {
    room_metrics metrics;
    wire_playback playback;
    int64_t round;
    bool intermission;
    char late_join[WIRE_LATE_JOIN_SIZE];
    bool closed;             /* A player who came now would be late. */
    bool was_configured;     /* As in its room_config. */
    uint64_t awake_until_ns; /* It changes with each command that directs the room. */
    uint64_t capacity;
    uint64_t places_taken;          /* By all that would not give way to a newcomer. */
    char mode[MODE_FILE_NAME_SIZE]; /* Empty for none. */
    uint64_t clients;               /* Players, away or not, spectators, and those who are joining or being saved. */
    uint64_t arrivals;              /* Connections that it has taken from the main thread. */
} room_summary;

/* For the list of rooms. Unlike the summary, they seldom change. */
typedef struct room_words {
    char title[ORR_TEXT_SIZE], help[WIRE_HELP_SIZE];
} room_words;

typedef struct room_link {
    mailbox inbox;
    mailbox *main_inbox;
    struct room_handle *handle; /* Only to be named as the sender of mail. */

    pthread_mutex_t summary_lock;
    room_summary summary;
    room_words words;
    _Atomic uint64_t due_ns;         /* When the room should next show life, or ROOM_NEVER while it rests. */
    _Atomic uint64_t stall_ended_ns; /* When it last did so too late; 0 if it never has. */
} room_link;

void room_link_write_summary(room_link *self, const room_summary *summary);
room_summary room_link_read_summary(room_link *self);
void room_link_write_words(room_link *self, const room_words *words);
room_words room_link_read_words(room_link *self);
/* For how long the room has been overdue. */
double room_link_stalled_s(const room_link *self, uint64_t now_ns);
