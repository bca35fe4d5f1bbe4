/* Events, bursts, notices and chat, held from their message until the playhead reaches them. */
#pragma once

#include "client/core/mirror/mirror.h"

#define BACKLOG_MAX 1024

/* A ring, which drops its oldest when it is full. Each item owns its text and lists. */
typedef struct backlog_queue {
    struct held *items;
    size_t first, count;
    size_t shown; /* How many at the front the last view pointed into. */
    buffer flat;  /* Those, as the view's array. */
} backlog_queue;

/* Starts as {0}. */
typedef struct backlog {
    backlog_queue events, bursts, notices, lines;
} backlog;

/* Keeps the events and bursts of the mirror's newest snapshot. */
void backlog_add_snapshot(backlog *self, const mirror_state *state);
void backlog_add_notice(backlog *self, const char *text, bool refusal);
void backlog_add_line(backlog *self, const msgpack_object *map);
/* Gives the view all that its playhead has reached. */
void backlog_show(backlog *self, orrc_view *view);
/* Chat outlasts a jump in time. */
void backlog_clear(backlog *self, bool with_chat);
