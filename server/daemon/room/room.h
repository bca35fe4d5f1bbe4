/* A world with a clock and clients. What moves the world on is a live match (live.h) or a log (playback.h).
 * Once it is open, only its own thread (room_thread.h) may touch it. */
#pragma once

#include "server/daemon/room/client_list.h"
#include "server/daemon/room/room_link.h"
#include "server/daemon/room/tick_clock.h"
#include "server/daemon/store/outbox.h"

/* How long one turn may spend on ticks that are not due by the clock: requested steps, and a fast replay. */
#define ROOM_HURRY_NS 4000000

typedef struct room room;

/* Any may be NULL. */
typedef struct room_observer {
    /* On the room's thread. */
    void (*stepped)(room *room); /* While the world's events are that step's. */
    void (*heard)(room_client *sender, const char *text);
    /* On the main thread. */
    void (*opened)(void *context, struct room_handle *room);
    void (*closed)(void *context, struct room_handle *room);
    void *context;
    /* On the room's thread: what its outbox has delivered, an object to a line. */
    void (*effects)(room *room, effect_kind kind, const char *lines);
} room_observer;

/* Of two that a user takes at once in different rooms, the later arrival's stands. */
typedef struct user_seat {
    char user[ORR_USER_SIZE];
    uint64_t arrival_number;
} user_seat;

/* What a room's thread provides. It outlasts the room. */
typedef struct room_host {
    room_link link;
    room_observer observer;
    main_job *user_seated;    /* For each user_seat, under server.one_seat_per_user. */
    server_settings settings; /* A copy, which a reload replaces. */
    mail_list outbox;         /* Posted whenever the loop is about to wait. */
    session_hub *hub;
} room_host;

typedef struct room_closure {
    wire_error reason; /* For its clients. */
    bool for_good;     /* It will not be resumed. */
    bool ends_stays;   /* Its players may never be back, so those with saved data leave first. */
} room_closure;

typedef struct room_methods {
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
    bool (*may_sleep)(const room *self); /* Whether nothing is waiting for a tick. NULL never sleeps. */
    /* Does its chores, and says whether more are to come even if nothing else happens. */
    bool (*tend)(room *self, double elapsed_s);
    /* Goes on saving what it has acknowledged, and says whether its mail should wait for that. */
    bool (*saving)(room *self);
    void (*finish)(room *self, const room_closure *closure); /* Just before it closes. */
    void (*summarise)(const room *self, room_summary *summary);
} room_methods;

/* The first member of a live room or a playback. */
struct room {
    const room_methods *methods;
    char name[ORR_NAME_SIZE];
    room_host *host;
    orr_world *world; /* A seek may replace it. */
    client_list clients;
    uint64_t arrivals;
    uint64_t config_edits;  /* The world's, when its words were last published. */
    uint64_t events_wanted; /* By subscribers, as in server/daemon/control/events.h. */
    bool followed;          /* They want some that only ticks can give. */
    uint64_t awake_until_ns;

    tick_clock clock;
    bool ticking;       /* It was neither paused nor asleep after its last turn. */
    bool stirred;       /* Wants a turn when the clock next allows one, even if it is paused. */
    bool hurried;       /* Wants one now. Only operators may cause that. */
    int64_t steps_owed; /* To a request to step. */
    bool seeking;       /* A seek waits for the next turn. */
    mail_list waiters;  /* For those two. */
    bool closing;
    tick_histogram tick_time;
    uint64_t lost_ns;
};

void room_init(room *self, const room_methods *methods, const char *name, orr_world *world, room_host *host);
/* Frees the room. */
void room_close(room *self, const room_closure *closure);

/* When it wants its next turn: 0 for now, or ROOM_NEVER. */
uint64_t room_deadline_ns(const room *self);
/* Runs the ticks that are due and sends snapshots. Call it at the deadline, or earlier to no effect. */
void room_turn(room *self, uint64_t now_ns);
/* For a command that directs it: it does not sleep for the next minute. */
void room_stay_awake(room *self);
/* One tick, now. */
void room_step(room *self);
/* The part of a control that every room obeys: pausing, and stepping forwards. */
void room_pause_or_step(room *self, const wire_control *control);
/* Runs the job once the steps and the seek that were asked for have happened, or the room is `closing`. */
void room_when_done(room *self, room_job *job, const void *data, size_t size);

/* Has the main thread run `job` on a copy of `data`. rooms_send is the other direction. */
void room_tell_main(room *self, main_job *job, const void *data, size_t size);
/* Brings the summary up to date. That follows every turn and all mail anyway. */
void room_publish(room *self);
/* Notes that the room is not stuck now, and says so if it was. */
void room_show_life(room *self);
