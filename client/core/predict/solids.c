#include "client/core/predict/solids.h"

#include "base/vector.h"

/* Further than another player's kick explains: it has been put somewhere else. */
#define TELEPORT 256.0

void solids_interpolate(orr_solids *after, const orr_solids *before, double share) {
    for (size_t i = 0; i < after->count; i++) {
        after->items[i].x += (before->items[i].x - after->items[i].x) * (1 - share);
        after->items[i].y += (before->items[i].y - after->items[i].y) * (1 - share);
    }
}

void solids_add_errors(orr_solids *drawn, const solid_errors *errors) {
    for (size_t i = 0; i < drawn->count; i++) {
        drawn->items[i].x += errors->items[i].x;
        drawn->items[i].y += errors->items[i].y;
    }
}

void solids_fade(solid_errors *errors, double kept) {
    for (size_t i = 0; i < ORR_SOLIDS_MAX; i++) errors->items[i] = scale2(errors->items[i], kept);
}

double solids_correct(solid_errors *errors, const orr_solids *before, const orr_solids *after) {
    solid_errors now = {0};
    double furthest = -1;
    for (size_t i = 0; i < after->count; i++) {
        const orr_solid *is = &after->items[i], *was = wire_find_solid(before, is->kind, is->id);
        if (!was || is->kind != ORR_ACTOR) continue;
        vec2 moved = sub2(PLACE_OF(was), PLACE_OF(is));
        if (length2(moved) < TELEPORT) now.items[i] = add2(errors->items[was - before->items], moved);
        furthest = most(furthest, length2(moved));
    }
    *errors = now;
    return furthest;
}
