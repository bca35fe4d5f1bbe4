#include "client/core/picture/stamps.h"

#include <stdlib.h>

#define SIDE_MIN 8
#define SIDE_MAX 512
#define AREA_KEPT (16 * 1024 * 1024)
#define AREA_MIN (AREA_KEPT / 1024.0) /* What the smallest counts for, since finding one is a scan. */

typedef struct stamp {
    stamp_maker *make;
    uint64_t key;
    draw_list list;
} stamp;

uint32_t stamps_find(stamps *stamps, stamp_maker *make, uint64_t key, vec2 size, pen *blank) {
    blank->list = NULL;
    for (uint32_t i = 0; i < stamps->count; i++) {
        const stamp *known = &stamps->items[i];
        if (known->key == key && known->make == make && known->list.width == size.x && known->list.height == size.y)
            return i;
    }
    stamps->items = mem_grow(stamps->items, &stamps->capacity, stamps->count + 1, sizeof *stamps->items);
    stamp *made = &stamps->items[stamps->count];
    *made = (stamp){make, key};
    *blank = draw_list_begin(&made->list, size.x, size.y);
    stamps->area += most(size.x * size.y, AREA_MIN);
    return (uint32_t)stamps->count++;
}

void stamps_use(stamps *stamps, const pen *pen, double half, stamp_maker *make, uint64_t key) {
    /* Never shrunk to under half, or a small one would glitter as it moved. */
    double side = SIDE_MIN;
    while (side < 2 * half * pen->scale && side < SIDE_MAX) side *= 2;
    struct pen blank;
    pen_stamp(pen, stamps_find(stamps, make, key, (vec2){side, side}, &blank), half);
    if (!blank.list) return;
    blank = pen_moved(&blank, (vec2){side / 2, side / 2}, side / 2);
    make(&blank, key);
}

const orrc_draw_list *stamps_read(stamps *stamps) {
    for (size_t i = stamps->lists.size / sizeof(orrc_draw_list); i < stamps->count; i++) {
        orrc_draw_list list = draw_list_read(&stamps->items[i].list);
        buffer_append(&stamps->lists, &list, sizeof list);
    }
    return (const void *)stamps->lists.data;
}

void stamps_trim(stamps *stamps) {
    /* A map's may pass the limit in one frame of a large window, and must not be painted anew in each. */
    if (stamps->first_area == 0) stamps->first_area = stamps->area;
    if (stamps->stale || stamps->area > AREA_KEPT + 2 * stamps->first_area) stamps_free(stamps);
}

void stamps_free(stamps *stamps) {
    for (size_t i = 0; i < stamps->count; i++) draw_list_free(&stamps->items[i].list);
    free(stamps->items);
    buffer_free(&stamps->lists);
    *stamps = (struct stamps){.revision = stamps->revision + 1};
}
