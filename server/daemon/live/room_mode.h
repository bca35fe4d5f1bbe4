/* A live room's mode: starting it, changing its code, and logging what it says. A log has one mode's code, so the
 * recorder begins a new file at each change. */
#pragma once

#include "server/daemon/store/recorder.h"
#include "server/game/match/command_queue.h"
#include "server/game/mode/mode.h"

/* Lets through a burst of messages, and then so many a second of game time. */
typedef struct message_limit {
    double owed;
    int64_t tick;
    uint64_t dropped;
} message_limit;

/* Fill in the first four. */
typedef struct room_mode {
    const char *room;
    match *match;
    command_queue *queue;
    recorder *recorder;

    mode *running;       /* NULL for none. */
    mode_code *waiting;  /* Code that starts once its tunables and its rules are in force. */
    command_source own;  /* The running mode's, which the match calls through us. */
    buffer before_round; /* While code waits: what the running mode saved before it last heard of a new round. */
    bool recording;
    uint64_t mistakes;
    message_limit mistake_limit, print_limit;
    orr_error last_mistake;
    int64_t last_mistake_tick;
} room_mode;

/* Before the recorder begins. `code` is NULL for no mode. `saved` and `logged` are what a resumed room's log holds,
 * which is always of the same game. */
void room_mode_open(room_mode *self, mode_code *code, const buffer *saved, mode_code *logged);
/* Whether a reload's code, which may be NULL, could take over. */
bool room_mode_check(const room_mode *self, mode_code *code, orr_error *error);
/* After a reload's sets have been queued. */
void room_mode_change(room_mode *self, mode_code *code);
/* After each step has been logged, and the queue has advanced. */
void room_mode_after_step(room_mode *self);
/* Between two logs, when the world has taken up new rules: code that waited for them takes over. */
void room_mode_follow_upgrade(room_mode *self);
void room_mode_close(room_mode *self);

/* Frees the seats of ships that the mode removes. Add it before the queue. */
command_source room_mode_removals(room_mode *self);
/* The code that is running or about to; NULL for none. */
const mode_code *room_mode_code(const room_mode *self);
