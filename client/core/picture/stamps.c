#include "client/core/picture/stamps.h"

#include <stdlib.h>

#define SIDE_MIN 8
#define SIDE_MAX 512
#define STAMPS_KEPT 1024
#define AREA_KEPT (16 * 1024 * 1024)

typedef struct stamp {
    stamp_maker *make;
    uint64_t key;
    draw_list list;
} stamp;

static uint32_t find_or_make(stamps *stamps, double side, stamp_maker *make, uint64_t key) {
    for (uint32_t i = 0; i < stamps->count; i++) {
        const stamp *known = &stamps->items[i];
        if (known->key == key && known->make == make && known->list.width == side) return i;
    }
    stamps->items = mem_grow(stamps->items, &stamps->capacity, stamps->count + 1, sizeof *stamps->items);
    stamps->lists = mem_grow(stamps->lists, &stamps->list_capacity, stamps->count + 1, sizeof *stamps->lists);
    stamp *made = &stamps->items[stamps->count];
    *made = (stamp){make, key};
    pen pixels = draw_list_begin(&made->list, side, side);
    pen square = pen_moved(&pixels, (vec2){side / 2, side / 2}, side / 2);
    make(&square, key);
    stamps->lists[stamps->count] = draw_list_read(&made->list);
    stamps->area += side * side;
    return (uint32_t)stamps->count++;
}

void stamps_use(stamps *stamps, const pen *pen, double half, stamp_maker *make, uint64_t key) {
    /* Never shrunk to under half, or a small one would glitter as it moved. */
    double side = SIDE_MIN;
    while (side < 2 * half * pen->scale && side < SIDE_MAX) side *= 2;
    pen_stamp(pen, find_or_make(stamps, side, make, key), half);
}

void stamps_trim(stamps *stamps) {
    if (stamps->count > STAMPS_KEPT || stamps->area > AREA_KEPT) stamps_free(stamps);
}

void stamps_free(stamps *stamps) {
    for (size_t i = 0; i < stamps->count; i++) draw_list_free(&stamps->items[i].list);
    free(stamps->items);
    free(stamps->lists);
    *stamps = (struct stamps){.revision = stamps->revision + 1};
}
