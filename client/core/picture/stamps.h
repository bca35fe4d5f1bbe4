/* The drawings that a painter keeps as images. A horde is hundreds of actors with a few looks, and a dense ring is
 * thousands of roids: each look is painted once, and then only copied. */
#pragma once

#include "client/core/picture/pen.h"

/* Starts as {0}. */
typedef struct stamps {
    struct stamp *items;
    size_t count, capacity;
    buffer lists; /* Of orrc_draw_list, for all but the newest. */
    double area;
    double first_area; /* Of those that the first frame needed. */
    uint32_t revision;
    bool stale; /* The next trim drops them all. */
} stamps;

/* Draws the look that `key` describes, within the square from -1 to 1. */
typedef void stamp_maker(const pen *pen, uint64_t key);

/* Stamps that drawing at the pen's origin, reaching `half` each way. It is made with at least as many pixels as that
 * takes, up to a limit. */
void stamps_use(stamps *stamps, const pen *pen, double half, stamp_maker *make, uint64_t key);
/* The number of the stamp with that key and size, for a quad to show. If it is new, `*blank` becomes a pen in its
 * pixels: draw it before the next call. If not, the pen's list is NULL. `make` only tells users apart, and may be NULL.
 */
uint32_t stamps_find(stamps *stamps, stamp_maker *make, uint64_t key, vec2 size, pen *blank);
/* As a painter reads them. */
const orrc_draw_list *stamps_read(stamps *stamps);
/* Call between frames. It starts afresh if the stamps have come to take too much memory. */
void stamps_trim(stamps *stamps);
void stamps_free(stamps *stamps);
