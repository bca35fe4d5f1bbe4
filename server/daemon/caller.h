/* One connection to the control socket, as the orders see it. */
#pragma once

#include "server/daemon/service.h"
#include "server/net/channel.h"

#define CALLER_REF_SIZE 160

/* Events of the server's own, numbered after any that a world can have. */
typedef enum notice { NOTICE_REFUSED = 60, NOTICE_MESSAGE, NOTICE_ROOM_OPENED, NOTICE_ROOM_CLOSED } notice;

/* A reply that is owed. */
typedef struct debt {
    char ref[CALLER_REF_SIZE]; /* The request's "ref" as JSON, or empty. */
} debt;

typedef struct caller {
    service *service;
    channel channel;
    buffer in, out;
    json_writer json; /* Onto `out`. */
    bool finished;    /* It has sent its last request. */
    bool closing;

    /* World commands in flight, all in one room so that they complete in order; or one `step`, `seek` or `reload`. */
    debt *debts;
    size_t debts_paid, debt_count, debt_capacity;
    room *debt_room; /* NULL for a `reload`. */
    bool awaits_steps;
    uint64_t awaited_reload; /* Its number, or 0. */

    uint64_t events;                /* One bit for each orr_event_type and notice that it has subscribed to. */
    char event_room[ORR_NAME_SIZE]; /* Empty for all. */
    int64_t events_dropped;
} caller;

/* Of an orr_event_type or a notice; NULL for any other number. */
const char *caller_event_name(unsigned event);

/* A reply is these two, with its members written between them. */
void reply_begin(json_writer *json, const char *ref, bool ok);
void caller_end_line(caller *self);
void caller_refuse(caller *self, const char *ref, const char *reason);
void caller_refuse_all(caller *self, const char *ref, const problems *reasons);

void caller_owe(caller *self, room *owing, const char *ref);
/* The "ref" of the oldest debt, which is now paid. It lasts until the next caller_owe. */
const char *caller_pay(caller *self);

/* Whether it is owed the reply to an order, which holds back all its later requests. */
bool caller_awaits_order(const caller *self);

/* Whether more than the limit is waiting for it to read. */
bool caller_behind(const caller *self);
/* False if it has not subscribed to this event, or is behind. Otherwise add members, then call caller_end_line. */
bool caller_begin_event(caller *self, const room *source, unsigned event);
/* Once it has caught up, says how many events it missed. */
void caller_report_dropped(caller *self);
