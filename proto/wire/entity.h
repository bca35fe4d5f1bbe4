/* What a client knows of an entity, and the tables that lay it out as integers. The server's encoder, the mirror's
 * decoder and the welcome all walk these. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"
#include "proto/wire/motion.h"

#define WIRE_KINDS (ORR_ROID + 1)
/* The most entities of one kind that a client holds. */
#define WIRE_VIEW_MAX 65536
#define WIRE_HANDLE_MAX 0xffffff
#define WIRE_VERTS_MAX 256
#define WIRE_DENSITY_BINS 64

/* Scales of events and bursts. */
#define WIRE_PLACE_SCALE 8.0
#define WIRE_SIZE_SCALE 16.0
#define WIRE_LIFE_SCALE 100.0
#define WIRE_PARTICLE_ITEMS 5

/* What changes seldom. Text and lists are borrowed. */
typedef struct wire_status {
    double radius;
    double hp; /* Ships. */
    bool alive, shielded;
    int64_t level;
    const char *name;
    int64_t amount;    /* Orbs. */
    int64_t ship;      /* The ship that an orb is locked to, or that fired a bullet; 0 for none. */
    double hx, hy, hz; /* Asteroids. */
    int64_t hits;
    struct wire_ripples {
        const orr_ripple *items;
        size_t count;
    } ripples;
    int64_t expires_tick; /* Debris. */
    int64_t layer;        /* Terrain: an orr_layer, and the outline around x, y (none for a ball). */
    orr_points verts;
    bool talent; /* Roids. */
} wire_status;

/* The figures of the ship that the camera follows. */
typedef struct wire_hud {
    int64_t xp, level, level_xp, level_cost, talents, score, deaths, respawn_tick;
    double magnet_range;
    bool picked_up; /* It has collected an orb. */
} wire_hud;

typedef enum wire_form { WIRE_REAL, WIRE_INT, WIRE_FLAG, WIRE_TEXT, WIRE_POINTS, WIRE_RIPPLES } wire_form;

typedef struct wire_field {
    const char *name;
    wire_form form;
    size_t offset;
    double scale; /* A real travels as round(value × scale). */
} wire_field;

typedef struct wire_layout {
    const wire_field *fields;
    size_t count;
} wire_layout;

/* "ships", "orbs"… */
const char *wire_kind_plural(orr_kind kind);
const wire_layout *wire_motion_layout(orr_kind kind);
const wire_layout *wire_status_layout(orr_kind kind);
const wire_layout *wire_hud_layout(void);

/* One item of a layout in the welcome. */
void wire_describe_field(buffer *out, const char *name, double scale);

/* Where a decoded status keeps its text and lists. */
typedef struct wire_storage {
    char name[ORR_NAME_SIZE];
    orr_ripple ripples[ORR_RIPPLES_MAX];
    orr_point verts[WIRE_VERTS_MAX];
} wire_storage;

int64_t wire_quantise(double value, double scale);
/* Replaces `out` with a record's fields, less any trailing zeros. `record` is the struct that the layout describes. */
void wire_encode(const wire_layout *layout, const void *record, pack_list *out);
/* Rounds a record's reals to what a client will decode. */
void wire_round(const wire_layout *layout, void *record);
/* Reads the items of `array` from `first` on. `storage` may be NULL for a layout of numbers alone. */
bool wire_decode(const wire_layout *layout, const msgpack_object *array, size_t first, void *record,
                 wire_storage *storage, orr_error *error);
