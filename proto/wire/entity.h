/* What a client knows of an entity, laid out as integers. The server's encoder, the mirror's decoder and the
 * welcome all walk the layouts that orr_kind_describe gives. */
#pragma once

#include "base/memory.h"
#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"
#include "proto/wire/motion.h"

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

/* The figures of the ship that the camera follows. */
typedef struct wire_hud {
    int64_t xp, level, level_xp, level_cost, talents, score, deaths, respawn_tick;
    double magnet_range;
    bool picked_up; /* It has collected an orb. Last, so that the others can be compared as bytes. */
} wire_hud;

/* The member of an ORR_WIRE_RIPPLES field. */
struct wire_ripples {
    const orr_ripple *items;
    size_t count;
};

/* The offset of a field that is read past and not kept. */
#define WIRE_SKIPPED SIZE_MAX

const orr_wire_layout *wire_hud_layout(void);

/* One item of a layout in the welcome. */
void wire_describe_field(buffer *out, const char *name, double scale);

int64_t wire_quantise(double value, double scale);
/* Replaces `out` with a record's fields, less any trailing zeros. `record` is the struct that the layout describes. */
void wire_encode(const orr_wire_layout *layout, const void *record, pack_list *out);
/* Rounds a record's reals to what a client will decode. */
void wire_round(const orr_wire_layout *layout, void *record);
/* Reads the items of `array` from `first` on. Text and lists go into `storage`, which may be NULL if it has none. */
bool wire_decode(const orr_wire_layout *layout, const msgpack_object *array, size_t first, void *record, arena *storage,
                 orr_error *error);
/* Points the text and lists of one record at those of another. */
void wire_share(const orr_wire_layout *layout, const void *from, void *to);
