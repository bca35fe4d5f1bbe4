/* Actors, by their type's look. */
#include "client/core/picture/frame.h"

/* A stamp reaches this many radii from its middle. */
#define REACH 1.45
#define TURNING_SPEED_MIN 10.0
#define TURNING_S 0.1

/* A stamp's key is its colour, these flags, and its shape above them. */
enum { FLASHING = 1 << 24, MOVES = 1 << 25, COLLECTABLE = 1 << 26, SHAPE_SHIFT = 27 };

/* In radii, with the corners taking the two reaches in turn. The first is for any name that is not here. */
static const struct shape {
    const char *name;
    size_t corners;
    double reaches[2], turns;
} shapes[] = {
    {"circle"},
    {"square", 4, {1.22, 1.22}, 0.125},
    {"triangle", 3, {1.3, 1.3}},
    {"diamond", 4, {1.25, 0.9}},
    {"hexagon", 6, {1.05, 1.05}},
    {"star", 10, {1.3, 0.62}},
};

static void draw_shape(const pen *pen, const struct shape *shape, double size, uint32_t fill, uint32_t stroke,
                       double width) {
    vec2 corners[10];
    for (size_t i = 0; i < shape->corners; i++)
        corners[i] = scale2(turned(shape->turns + (double)i / (double)shape->corners), size * shape->reaches[i % 2]);
    if (shape->corners > 0) {
        pen_polygon(pen, corners, shape->corners, fill, stroke, width);
    } else {
        pen_circle(pen, ORIGIN, size, fill, stroke, width);
    }
}

static void make_actor(const pen *square, uint64_t key) {
    const struct shape *shape = &shapes[key >> SHAPE_SHIFT];
    uint32_t rgb = key & 0xffffff;
    pen pen = pen_moved(square, ORIGIN, 1 / REACH);
    /* A flash keeps some colour, or a boss under steady fire would only ever be white. */
    uint32_t body =
        key & FLASHING ? rgb_mix(RGB_WHITE, rgb, 0.35) : rgb_mix(0x0b1020, rgb, key & COLLECTABLE ? 1 : 0.5);
    draw_shape(&pen, shape, 0.94, 0, OPAQUE | 0x04060f, 0.4); /* Keeps neighbours apart in a crowd. */
    draw_shape(&pen, shape, 0.94, OPAQUE | body, OPAQUE | (key & FLASHING ? RGB_WHITE : rgb), 0.16);
    if ((key & (MOVES | COLLECTABLE)) != MOVES) {
        draw_shape(&pen, shape, 0.45, key & COLLECTABLE ? rgba(RGB_WHITE, 0.85) : rgba(rgb, 0.7), 0, 0);
        return;
    }
    for (int side = -1; side <= 1; side += 2) {
        vec2 eye = {0.3, side * (shape->corners ? 0.225 : 0.3)};
        pen_circle(&pen, eye, 0.15, OPAQUE | (key & FLASHING ? rgb : RGB_WHITE), 0, 0);
    }
}

/* It eases towards its course, which changes in steps with each record, and holds while it is too slow to say. */
static vec2 heading_of(const frame *frame, const orrc_entity *actor) {
    struct facing *facing = &frame->picture->effects.facings[(uint64_t)actor->id % FACINGS];
    vec2 velocity = {actor->vx, actor->vy}, course = unit2(velocity);
    if (facing->id != actor->id) *facing = (struct facing){actor->id, course};
    double share = least(frame->elapsed_s / TURNING_S, 1);
    if (length2(velocity) >= TURNING_SPEED_MIN)
        facing->way = add2(scale2(facing->way, 1 - share), scale2(course, share));
    return dot2(facing->way, facing->way) > 0 ? unit2(facing->way) : (vec2){1, 0};
}

void draw_actor(const frame *frame, const pen *pen, const orrc_entity *actor) {
    if (!pen_shows(pen, 4 * actor->radius)) return;
    if (actor->collectable) {
        double reach = actor->radius * (2.5 + pulse(frame, 0.64, actor->id));
        pen_glow(pen, ORIGIN, reach, reach, rgba(actor->rgb, 0.8));
    }
    if (actor->team != 0) pen_circle(pen, ORIGIN, 1.3 * actor->radius + 2, 0, OPAQUE | orrc_team_rgb(actor->team), 2);

    uint64_t shape = COUNT_OF(shapes) - 1;
    while (shape > 0 && strcmp(shapes[shape].name, actor->shape) != 0) shape--;
    uint64_t key = shape << SHAPE_SHIFT | (actor->rgb & 0xffffff) | (is_flashing(frame, actor) ? FLASHING : 0U) |
                   (actor->moves ? MOVES : 0U) | (actor->collectable ? COLLECTABLE : 0U);
    struct pen body = *pen;
    if (actor->moves) body.heading = heading_of(frame, actor);
    stamps_use(&frame->picture->stamps, &body, REACH * actor->radius, make_actor, key);
}

void draw_actor_health(const frame *frame, const pen *pen, const orrc_entity *actor) {
    (void)frame;
    if (actor->health_bar && actor->health < 1)
        draw_health_bar(pen, (vec2){0, -1.3 * actor->radius - 5}, 2 * actor->radius, actor->health, 0xf1f5f9);
}

void draw_unknown(const frame *frame, const pen *pen, const orrc_entity *entity) {
    (void)frame;
    pen_circle(pen, ORIGIN, entity->radius, rgba(0xe2e8f0, 0.35), OPAQUE | 0xe2e8f0, 2);
}
