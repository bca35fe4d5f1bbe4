/* A client's picture of the world: the server's messages in; entities, events and the overview out.
 * No sockets and no clock. Whatever it returns is borrowed until the next mirror_receive. */
#pragma once

#include "client/core/orrery_client.h"
#include "proto/wire/entity.h"
#include "proto/wire/gear.h"
#include "proto/wire/message.h"
#include "proto/wire/types.h"

/* How far behind the newest snapshot a picture can be asked for, in snapshots. */
#define MIRROR_HISTORY 64
/* Far beyond any real message, and little enough to read at once. */
#define MIRROR_LIMITS ((pack_limits){.values = 1 << 21, .pairs = 1024, .text_size = 1024})

typedef struct mirror mirror;

typedef struct mirror_entity {
    orr_kind kind;        /* ORR_KIND_COUNT for any kind from a later release, of which only the circle is known. */
    int64_t id;           /* In the world. 0 unless it is a ship or terrain, or the hello asked for `ids`. */
    uint32_t handle;      /* Stays the same while it is in view, and may then pass to another. */
    orr_motion motion;    /* A roid's is in the world's frame, like any other. */
    orr_entity status;    /* Only the members in its kind's status layout are set. */
    int64_t hurt_tick;    /* When a ship or an actor last lost hit points in view, or 0. */
    int64_t entered_tick; /* Of the first snapshot that held it. */
} mirror_entity;

typedef struct mirror_entities {
    const mirror_entity *items;
    size_t count;
} mirror_entities;

typedef struct mirror_names {
    char name[ORR_NAME_SIZE], user[ORR_USER_SIZE];
} mirror_names;

/* Of a type of actor. */
typedef struct mirror_look {
    const char *name, *shape;
    uint32_t rgb;
    bool health_bar, collectable, moves, rolls, walks;
    int64_t sprite;
} mirror_look;

typedef struct mirror_state {
    /* What the public view says of the room as a whole, of the game's screen and of a death is decoded straight into
     * it. orrc_frame fills in the rest. */
    orrc_view view;
    bool welcomed;
    bool has_snapshot; /* Since the last welcome or reset. */
    int64_t ship;      /* 0 for a spectator. */
    char room[WIRE_ROOM_SIZE], token[WIRE_TOKEN_SIZE], guest[WIRE_TOKEN_SIZE];
    /* How many fields of each kind's status the welcome lists, so that a saved stream prints the same in any release.
     */
    size_t status_fields[ORR_KIND_COUNT];
    double tick_rate, snapshot_rate;
    double width, height, view_width, view_height, margin;
    wire_playback playback;
    orrc_tunable_value *tunables; /* By key. */
    size_t tunable_count;

    /* From the overviews. */
    mirror_names *names;      /* For each of the view's players. */
    const mirror_look *looks; /* By an actor's `type`. */
    size_t look_count;
    wire_types types;
    int64_t buttons; /* How many action buttons the game listens to. */

    /* From the newest snapshot. */
    int64_t tick;
    uint32_t input_seq;
    int64_t follow;  /* The ship at the centre of the view, or 0. */
    int64_t pending; /* Entities in view that have yet to be sent. */
    wire_hud hud;    /* Of `follow`. */
    wire_gear gear;  /* The same, unless the client is sent its `own`. */
    const char *question_key;
    orrc_event *events;
    size_t event_count;
    const orrc_burst *bursts;
    size_t burst_count;

    /* The newest message of each of these types. */
    wire_error error;
    int64_t ping;
    char message[WIRE_TEXT_SIZE], mistake[WIRE_TEXT_SIZE];
} mirror_state;

mirror *mirror_create(void);
void mirror_destroy(mirror *mirror);
/* Takes the body of one frame and says what it was. A welcome starts afresh. After a failure the picture may be
 * partial, but is safe to read. */
bool mirror_receive(mirror *mirror, byte_span body, wire_type *type, orr_error *error);
/* The same for a message that wire_open has unpacked. */
bool mirror_take(mirror *mirror, wire_type type, const msgpack_object *message, orr_error *error);

/* The address stays the same for the mirror's life. */
const mirror_state *mirror_read(const mirror *mirror);
orrc_view *mirror_view(mirror *mirror);
/* Everything in view at `tick`, in no set order: interpolated up to the newest snapshot, extrapolated past it.
 * Also borrowed only until the next call. */
mirror_entities mirror_sample(mirror *mirror, double tick);
/* The centre of the view at `tick`. */
orr_point mirror_camera(const mirror *mirror, double tick);
/* What to add to a place in the ring's own frame, modulo the world's width. */
double mirror_ring_offset(const mirror *mirror, double tick);
/* A number or bool of the room's config, such as "ship.hp"; `fallback` if the server has not sent it. */
double mirror_tunable(const mirror *mirror, const char *key, double fallback);
/* A plain one if the server has not sent it. */
const mirror_look *mirror_look_of(const mirror_state *state, int64_t type);

/* The items of a list that a server sent, of which no more are read than `limit`. */
static inline size_t count_up_to(const msgpack_object *list, size_t limit) {
    return unpack_count(list) < limit ? unpack_count(list) : limit;
}
