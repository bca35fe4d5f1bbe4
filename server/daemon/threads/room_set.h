/* A server's rooms, as the main thread sees them: finding, opening and closing them, and sending them mail.
 *
 * Only the main thread closes a room, and that is the last mail that the room gets. So all mail is delivered, to a room
 * that is still open, and a handle outlasts all the mail that names it as the sender. */
#pragma once

#include "server/daemon/live/admission.h"
#include "server/daemon/live/live.h"
#include "server/daemon/live/requests.h"
#include "server/daemon/room/playback.h"
#include "server/daemon/store/layout.h"
#include "server/daemon/threads/room_thread.h"

typedef enum room_state { ROOM_OPEN, ROOM_CLOSING, ROOM_CLOSED } room_state;

typedef struct room_handle {
    struct room_set *set;
    char name[ORR_NAME_SIZE];
    room_origin origin;
    room_opener opener;
    bool listed;         /* As in its room_config. */
    char *own_mode_name; /* Of the mode that it was created with, for reloads to read again; or NULL. */
    overrides own;       /* The tunables that it was created with, if it has its own maps. */
    room_state state;
    room_thread *thread;
    room_link *link;
    mail_list outbox;
    struct room_handle *next_with_mail;
    uint64_t arrivals;      /* Connections that it has been handed. */
    uint64_t events_wanted; /* As it was last told. */
    double empty_s;
    uint64_t awake_until_ns; /* As last seen in its summary. */
    uint64_t reload_number;  /* Of the last reload that it was asked to check. */
    int64_t last_round;      /* The one that it was in when a drain began. */
    double results_shown_s;  /* Since then. */
} room_handle;

typedef struct room_list {
    room_handle **items;
    size_t count, capacity;
} room_list;

/* Fill in the first three, and start it. */
typedef struct room_set {
    const settings *settings;
    hub_totals *totals;
    size_t affordable; /* How many rooms there are descriptors for. */

    store *store; /* NULL for a replay that found the usual folder taken. */
    room_observer observer;
    char default_room[ORR_NAME_SIZE];
    bool replay_only; /* It plays a log, and holds no live rooms. */
    bool reloading;   /* The rooms are checking a new config, so their tunables should stay as they are. */
    bool in_fleet;    /* Under Agones, where no server is started again. */
    bool stopping;
    bool draining;       /* No room opens, and nobody new comes in. */
    double drain_ends_s; /* Whatever the rounds are doing. */
    struct shut_room {
        char name[ORR_NAME_SIZE];
        double until_s;
    } shut[256]; /* A ring of those that the operator last closed. */
    size_t shut_count;

    mailbox inbox;
    room_list open;     /* In the order they opened. */
    room_list leaving;  /* Those that have been told to close, until their threads end. */
    room_list spare;    /* Threads with no room yet. */
    room_names damaged; /* Rooms that stay closed because they could not be resumed. */
    room_handle *with_mail;
} room_set;

bool rooms_start(room_set *self, uv_loop_t *loop, orr_error *error);
/* Begins a drain, or changes how long it may still take. */
void rooms_drain(room_set *self, double longest_s);
/* A few times a second. In a drain, closes each room, as a stop would, once it has no players or has shown the results
 * of the round that it was in. Returns whether the server should now stop. */
bool rooms_tend_drain(room_set *self, double elapsed_s);
/* Closes them all. The loop then lasts until their threads have ended. */
void rooms_stop(room_set *self, const wire_error *reason);
/* A room that has been told to close and has yet to, or NULL. `name` may be NULL for any. */
room_handle *rooms_find_closing(const room_set *self, const char *name);
/* Once the loop has ended. */
void rooms_free(room_set *self);

/* NULL or "" names the default room. */
room_handle *rooms_find(const room_set *self, const char *name);
/* Whether the config asks for this room. */
bool rooms_configured(const room_set *self, const char *name);
/* A room that the config has dropped stays open, but now closes when empty; one that it has gained no longer does. */
void rooms_reconsider_origin(const room_set *self, const char *name, room_origin *origin);
bool rooms_check_count(const server_settings *server, size_t affordable, size_t count, orr_error *error);
size_t rooms_player_count(const room_set *self);

/* Has an open room's thread run `job` on a copy of `data`. room_tell_main is the other direction. */
void rooms_send(room_handle *to, room_job *job, const void *data, size_t size);
/* Posts what has been sent. Call it whenever the loop is about to wait, so that what came together arrives together. */
void rooms_flush(room_set *self);
room_summary rooms_summary(const room_handle *of);
void rooms_hand_over(room_handle *to, const arrival *arrived);

/* A new room takes rooms_parts, and then these three, of which the first two can fail. */
bool rooms_build(const settings *from, room_parts *parts, orr_error *error);
/* Makes sure of threads for the next `count` rooms. */
bool rooms_reserve(room_set *self, size_t count, orr_error *error);
/* Opens `count` rooms, side by side. */
void rooms_open(room_set *self, room_parts *parts, size_t count);
/* In place of rooms_build, for a room whose folder may hold a match. If that is damaged, the parts get no world. */
bool rooms_resume_or_build(room_set *self, const settings *from, room_parts *parts, orr_error *error);
void rooms_mark_damaged(room_set *self, const char *name, bool damaged);
/* Those three, if the name is good and free and there is a place. Frees the parts on failure. */
room_handle *rooms_create(room_set *self, room_parts *parts, orr_error *error);
/* Fails while a room of that name is open, or has yet to end its log. */
bool rooms_check_name_free(const room_set *self, const char *name, orr_error *error);
void rooms_open_replay(room_set *self, replayer *log, bool paused);
void rooms_close(room_handle *closing, const wire_error *reason, bool for_good);

/* Closes rooms that have stood empty. */
void rooms_tend(room_set *self, double elapsed_s);
/* A room that has shown no life for this long, or NULL. It may be one that is closing. */
const room_handle *rooms_find_stuck(const room_set *self, double for_s);
/* Whether some rooms have yet to close, and all of them are stuck. */
bool rooms_closing_stuck(const room_set *self, double for_s);
/* True too for one that is paused or asleep, unless it is stuck in something that it was asked to do. */
bool rooms_is_ticking(const room_handle *room);
/* Whether all are; if not, appends why to `reason`, which may be NULL. */
bool rooms_healthy(const room_set *self, buffer *reason);
