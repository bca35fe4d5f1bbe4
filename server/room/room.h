/* A world with a clock and clients. What moves the world on is a live match (live.h) or a log (playback.h). */
#pragma once

#include "proto/json/writer.h"
#include "server/room/client_list.h"
#include "server/room/tick_clock.h"

/* How long one turn may spend on ticks that are not due by the clock: requested steps, and a fast replay. */
#define ROOM_HURRY_NS 4000000

typedef struct room room;

/* Any may be NULL. */
typedef struct room_observer {
    void (*opened)(void *context, room *room);
    void (*stepped)(void *context, room *room); /* While the world's events are that step's. */
    void (*closing)(void *context, room *room);
    void *context;
} room_observer;

typedef struct room_methods {
    const char *(*origin)(const room *self);
    /* One tick; false if the world did not move. */
    bool (*step)(room *self);
    /* The ticks of a turn in which it is not paused. Returns when the last of them began. */
    uint64_t (*run)(room *self, ticks_due due, uint64_t began_ns);
    void (*control)(room *self, const wire_control *control);
    void (*close)(room *self, bool for_good);

    /* The rest may be NULL. */
    void (*begin_turn)(room *self);
    void (*idle)(room *self); /* A turn in which it is paused. */
    void (*spectator_arrived)(room *self);
    /* Does its chores, and says whether it may be closed for standing empty. */
    bool (*tend)(room *self, const server_settings *server, double elapsed_s);
    void (*finish)(room *self); /* Just before it closes. */
    void (*add_metrics)(const room *self, room_metrics *metrics);
    void (*describe)(const room *self, json_writer *json);
} room_methods;

/* The first member of a live room or a playback. */
struct room {
    const room_methods *methods;
    char name[ORR_NAME_SIZE];
    orr_world *world; /* A seek may replace it. */
    client_list clients;
    room_observer observer;
    tick_clock clock;
    int64_t steps_owed; /* To a request to step. */
    bool seeking;       /* A seek waits for the next turn. */
    double empty_s;
    tick_histogram tick_time;
    uint64_t lost_ns;
};

void room_init(room *self, const room_methods *methods, const char *name, orr_world *world, room_observer observer);
/* Tells the clients `reason`, and frees the room. */
void room_close(room *self, const wire_error *reason, bool for_good);

/* Runs the ticks that are due and sends snapshots. Call it at the clock's deadline, or earlier to no effect. */
void room_turn(room *self, uint64_t now_ns);
/* One tick, now. */
void room_step(room *self);
/* The part of a control that every room obeys: pausing, and stepping forwards. */
void room_pause_or_step(room *self, const wire_control *control);
/* Whether a seek or some steps that were asked for have yet to happen. */
bool room_busy(const room *self);

room_metrics room_read_metrics(const room *self);
