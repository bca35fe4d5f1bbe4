/* Which entities one client holds, and how that must change to match its view. */
#pragma once

#include "server/game/stream/tracks.h"
#include "server/game/stream/visibility.h"

/* Starts as {0}. */
typedef struct interest {
    struct holding {
        uint32_t *handles;
        size_t count, capacity;
        uint64_t epoch; /* Of a fixed kind, as of which the client has everything in the box that is covered. */
    } kinds[ORR_KIND_COUNT];
    orr_box terrain_covered, ring_covered;
    /* The handles that the client knows, where those are its own. */
    struct aliases {
        uint32_t *by_handle; /* NULL if they are the tracks'. */
        uint32_t *spare;
        size_t capacity, spare_count, spare_capacity;
        uint32_t highest;
    } aliases;
} interest;

typedef struct viewpoint {
    viewer viewer; /* Its ship is the one followed, or 0. */
    orr_point centre;
    double ring_offset, world_width;
    uint64_t known_step; /* Of the client's last snapshot. */
    size_t viewers;      /* In the room, this one among them. */
    size_t entered_bytes_max;
    bool ids;
} viewpoint;

/* A snapshot's four lists. Starts as {0}, and can serve one client after another. */
typedef struct view_changes {
    pack_list gone, entered, moved, changed;
    size_t pending;
    struct newcomer *newcomers;
    size_t newcomer_count, newcomer_capacity;
} view_changes;

void interest_prefetch(const interest *interest);
/* Fills in `changes`, which the client must then be sent. */
void interest_update(interest *interest, tracks *tracks, const viewpoint *viewpoint, view_changes *changes);
/* Lets go of everything. `tracks` is NULL if they have been thrown away already. */
void interest_clear(interest *interest, tracks *tracks);
void view_changes_free(view_changes *changes);
