/* What the control socket understands beside world commands. One table gives the checks, `orrery ctl help` and how
 * `orrery ctl` reads its words. */
#pragma once

#include "server/daemon/caller.h"

#define ORDER_FIELDS_MAX 3

typedef struct request {
    service *service;
    caller *caller;
    const json_node *object;
    char ref[CALLER_REF_SIZE];
    const char *room_name;              /* NULL if it named none. */
    room *room;                         /* NULL if there is no such room. */
    orr_value values[ORDER_FIELDS_MAX]; /* Of the order's fields; ORR_NONE if left out, or for an ORR_ANY. */
    json_writer json;                   /* Inside the reply. */
    arena memory;
    problems problems;
} request;

/* For `return request_fail(request, format, …)`. */
#define request_fail(request, ...) PROBLEM(&(request)->problems, (place){0}, __VA_ARGS__)

/* What an order needs. */
typedef enum order_scope { ORDER_SERVER, ORDER_ROOM, ORDER_LIVE_ROOM, ORDER_REPLAY } order_scope;

typedef struct order {
    const char *name;
    order_scope scope;
    bool (*run)(request *request);
    const char *doc;
    orr_field fields[ORDER_FIELDS_MAX];
} order;

/* NULL past the end, or if there is none. */
const order *order_at(size_t index);
const order *order_find(const char *name);
