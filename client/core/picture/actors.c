/* Actors, by their type's look. */
#include "client/core/picture/frame.h"

/* A stamp reaches this many radii from its middle. */
#define REACH 1.45
/* A stride and a ball's turn are each so many stamps, so that they cost a painter nothing. */
#define STRIDE_FRAMES 8
#define ROLL_FRAMES 48

/* A stamp's key is its colour, these flags, and its shape and its frame above them. */
enum { FLASHING = 1 << 24, EYES = 1 << 25, COLLECTABLE = 1 << 26, FEET = 1 << 27, ROLLS = 1 << 28 };
enum { SHAPE_SHIFT = 29, FRAME_SHIFT = 32 };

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

/* Twelve spots, at the corners of an icosahedron that has turned about its y axis. Half a turn looks the same. */
static void draw_ball(const pen *pen, double turns, uint32_t rgb) {
    vec2 turn = turned(turns);
    pen_circle(pen, ORIGIN, 1, OPAQUE | rgb, OPAQUE | RGB_EDGE, 0.14);
    for (int i = 0; i < 12; i++) {
        double axes[] = {0, i & 1 ? 0.526 : -0.526, i & 2 ? 0.851 : -0.851};
        double x = axes[i / 4], y = axes[(i / 4 + 1) % 3], z = axes[(i / 4 + 2) % 3];
        vec2 place = {x * turn.x + z * turn.y, y};
        double height = z * turn.x - x * turn.y;
        struct pen spot = pen_moved(pen, scale2(place, 0.9), 1);
        spot.heading = unit2(place);
        if (height > 0) draw_oval(&spot, 0.27 * height, 0.27, OPAQUE | rgb_mix(RGB_DARK, rgb, 0.15), 0, 0);
    }
}

static void make_actor(const pen *square, uint64_t key) {
    const struct shape *shape = &shapes[key >> SHAPE_SHIFT & 7];
    uint32_t rgb = key & 0xffffff;
    pen pen = pen_moved(square, ORIGIN, 1 / REACH);
    double frame = (double)(key >> FRAME_SHIFT);
    if (key & ROLLS) {
        draw_ball(&pen, frame / ROLL_FRAMES, key & FLASHING ? rgb_mix(RGB_WHITE, rgb, 0.35) : rgb);
        return;
    }
    if (key & FEET) {
        struct pen legs = pen_moved(&pen, ORIGIN, 1.1);
        draw_feet(&legs, turned(frame / STRIDE_FRAMES).y, rgb);
        pen.scale *= 0.8;
        for (int side = -1; side <= 1; side += 2) /* Arms swing against legs. */
            pen_circle(&pen, (vec2){0.2 - 0.4 * side * turned(frame / STRIDE_FRAMES).y, 1.15 * side}, 0.3, OPAQUE | rgb,
                       OPAQUE | RGB_EDGE, 0.1);
    }
    /* A flash keeps some colour, or a boss under steady fire would only ever be white. */
    uint32_t body =
        key & FLASHING ? rgb_mix(RGB_WHITE, rgb, 0.35) : rgb_mix(0x0b1020, rgb, key & COLLECTABLE ? 1 : 0.5);
    draw_shape(&pen, shape, 0.94, 0, OPAQUE | RGB_EDGE,
               key & FEET ? 0.25 : 0.4); /* Keeps neighbours apart in a crowd. */
    draw_shape(&pen, shape, 0.94, OPAQUE | body, OPAQUE | (key & FLASHING ? RGB_WHITE : rgb), 0.16);
    if (!(key & EYES)) {
        draw_shape(&pen, shape, 0.45, key & COLLECTABLE ? rgba(RGB_WHITE, 0.85) : rgba(rgb, 0.7), 0, 0);
        return;
    }
    for (int side = -1; side <= 1; side += 2) {
        vec2 eye = {0.3, side * (shape->corners ? 0.225 : 0.3)};
        pen_circle(&pen, eye, 0.15, OPAQUE | (key & FLASHING ? rgb : RGB_WHITE), 0, 0);
    }
}

/* Its part of a stamp's key. What rolls and has corners only spins. */
static uint64_t moving_look(const orrc_entity *actor, const gait *gait, bool round) {
    if (actor->rolls)
        return round ? ROLLS | (uint64_t)(gait->phase * ROLL_FRAMES) % (ROLL_FRAMES / 2) << FRAME_SHIFT : 0;
    if (actor->collectable) return 0;
    if (actor->move != ORRC_WALK) return EYES;
    return EYES | FEET | (gait->moving ? (uint64_t)(gait->phase * STRIDE_FRAMES) % STRIDE_FRAMES << FRAME_SHIFT : 0);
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
                   (actor->collectable ? COLLECTABLE : 0U);
    struct pen body = *pen;
    if (actor->moves) {
        const gait *gait = gait_advance(frame, actor);
        body.heading = actor->rolls && shape > 0 ? turned(gait->phase) : gait->heading;
        key |= moving_look(actor, gait, shape == 0);
    }
    if (frame->view->sprite_count > 0) key &= ~(uint64_t)EYES; /* They would be out of place among a game's own art. */
    stamps_use(&frame->picture->stamps, &body, REACH * actor->radius, make_actor, key);
    draw_effects(frame, pen, actor);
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
