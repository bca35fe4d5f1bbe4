/* What a thing's look takes from how it has moved. The view has only this moment, so the picture remembers. */
#include "client/core/picture/frame.h"

#define TURNING_SPEED_MIN 10.0
#define TURNING_S 0.1
#define WAKE_S 0.15
/* Two steps cover this many radii. */
#define STRIDE 4.5

gait *gait_of(const frame *frame, int64_t id) {
    gait *gait = &frame->picture->effects.gaits[(uint64_t)id % GAITS];
    return id != 0 && gait->id == id ? gait : NULL;
}

void gait_note_use(const frame *frame, const orrc_event *use) {
    gait *gait = gait_of(frame, (int64_t)clamp(orrc_event_number(use, "actor"), 0, ID_MAX));
    if (!gait || !gait->sprite) return;
    gait->used_s = frame->time_s;
    gait->way = unit2((vec2){orrc_event_number(use, "dx"), orrc_event_number(use, "dy")});
}

gait *gait_advance(const frame *frame, const orrc_entity *entity) {
    int64_t id = entity->kind == ORRC_SHIP ? -entity->id : entity->id;
    gait *gait = &frame->picture->effects.gaits[(uint64_t)id % GAITS];
    vec2 velocity = {entity->vx, entity->vy}, course = unit2(velocity);
    if (gait->id != id) *gait = (struct gait){id, course};

    /* A ball that rebounds rolls back, and does not turn round. */
    if (entity->rolls && dot2(course, gait->way) < 0) course = scale2(course, -1);
    /* Its course changes in steps with each record, so it eases towards that, and holds while too slow to say. */
    double share = least(frame->elapsed_s / TURNING_S, 1);
    gait->moving = length2(velocity) >= TURNING_SPEED_MIN;
    if (gait->moving) gait->way = add2(scale2(gait->way, 1 - share), scale2(course, share));
    gait->heading = dot2(gait->way, gait->way) > 0 ? unit2(gait->way) : (vec2){1, 0};

    double cycle = entity->radius * (entity->rolls ? TAU : STRIDE);
    gait->phase = wrapped(gait->phase + dot2(velocity, course) * frame->elapsed_s / cycle, 1);
    gait->wake = scale2(gait->wake, most(1 - frame->elapsed_s / WAKE_S, 0));
    if (entity->dashing) gait->wake = sub2(gait->wake, scale2(velocity, least(frame->elapsed_s, WAKE_S)));
    return gait;
}

void draw_feet(const pen *pen, double swing, uint32_t rgb) {
    for (int side = -1; side <= 1; side += 2) {
        struct pen foot = pen_moved(pen, (vec2){0.15 + 0.72 * side * swing, 0.45 * side}, 1);
        draw_oval(&foot, 0.42, 0.25, OPAQUE | rgb_mix(RGB_DARK, rgb, 0.75), OPAQUE | RGB_EDGE, 0.07);
    }
}
