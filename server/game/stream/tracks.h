/* A track is the record of one entity that at least one client holds: its encoded motion and status, and when each
 * last changed. Its index is the entity's handle on the wire, so handles are as few as the entities being watched, and
 * one is never used again while a client could mistake it. */
#pragma once

#include "proto/wire/entity.h"
#include "server/game/stream/position_table.h"

/* The part that is read for every client that sees the entity, kept apart so that it stays in the cache. */
typedef struct track_tag {
    uint64_t epoch; /* The track is up to date, and at `slot`, if this is its kind's epoch. */
    uint64_t changed_step;
    uint64_t mark; /* Scratch for whoever is comparing a view. */
    uint32_t slot;
    orr_kind kind;
} track_tag;

/* In order of how often a member is read: an orb at rest needs only the first cache line or two. */
typedef struct track {
    int64_t id;
    orr_kind kind;
    bool indexed;
    bool at_rest; /* Both when last seen and as clients have it. */
    struct sighting {
        int64_t tick;
        double x, y, radius;
        int64_t amount, locked_to;
        double vx, vy, heading;
    } seen;

    int64_t motion_tick;
    orr_motion motion; /* As clients decode it. */

    uint64_t motion_step, status_step;
    pack_list motion_bytes, status_bytes;
    uint32_t holders;
    uint32_t next; /* In its hash bucket, or in the free list. */
} track;

typedef struct tracks {
    const orr_world *world;
    double tick_s;
    int64_t tick;
    uint64_t step;

    track *items; /* Index 0 is no track. */
    track_tag *tags;
    size_t count, capacity, tag_capacity;
    uint32_t first_free;
    uint32_t *buckets;
    size_t bucket_count;

    uint64_t last_epoch, last_mark;
    struct kind_index {
        uint64_t epoch; /* Changes whenever this kind's slots may have. */
        uint64_t edits;
        size_t slot_count;
        uint32_t *handles; /* By slot. Only hints, which the track confirms. */
        size_t capacity;
        position_table positions;
        uint64_t positions_epoch;
    } kinds[ORR_KIND_COUNT];
    uint32_t *slots;
    size_t slot_capacity;
    pack_list scratch;
} tracks;

/* Terrain and roids never change in place: one that differs is a new entity. */
static inline bool kind_is_fixed(orr_kind kind) {
    return kind == ORR_TERRAIN || kind == ORR_ROID;
}

void tracks_init(tracks *tracks, const orr_world *world);
void tracks_free(tracks *tracks);
/* Catches up with a world that has stepped. Reads only entities that somebody holds, and that may have changed. */
void tracks_advance(tracks *tracks, const orr_status *status, uint64_t step);

/* Puts the slots of what touches `box` in tracks->slots, and returns how many. */
size_t tracks_view(tracks *tracks, orr_kind kind, orr_box box);
/* For a kind that has entities. After it, a track of that kind whose tag is out of date has lost its entity. */
position_table *tracks_positions(tracks *tracks, orr_kind kind);
uint32_t tracks_refresh(tracks *tracks, orr_kind kind, uint32_t slot);

static inline bool track_tag_confirms(const track_tag *tag, uint64_t epoch, uint32_t slot) {
    return tag->epoch == epoch && tag->slot == slot;
}

/* The handle of the entity in a slot from tracks_view, its track brought up to date; 0 if no client holds it. */
static inline uint32_t tracks_find(tracks *tracks, orr_kind kind, uint32_t slot) {
    uint32_t handle = tracks->kinds[kind].handles[slot];
    if (track_tag_confirms(&tracks->tags[handle], tracks->kinds[kind].epoch, slot)) return handle;
    return tracks_refresh(tracks, kind, slot);
}

/* Finds or starts the track, and counts one more holder. May move the items and the tags. */
uint32_t tracks_hold(tracks *tracks, orr_kind kind, uint32_t slot);
void tracks_release(tracks *tracks, uint32_t handle);
