/* What cover hides from a player's team. Each eye has a ring of rays through the sides of a square, and every edge of
 * cover that faces it shortens those that it spans. The rays' ends are the outline of what it sees, and only those
 * where one edge gives way to another are kept.
 *
 * The ground is darkened beyond the player's own outline, and lit within everybody's. The server sends a little more
 * than can be seen, so that prediction finds it there, and that is not drawn. */
#include "client/core/picture/frame.h"

enum { SIDE_RAYS = RAYS / 4, AXIS_RAY = SIDE_RAYS / 2, BALL_CORNERS = 24, EYES_MAX = 12 };

/* Its longer coordinate is 1 or -1. */
static vec2 ray_way(int ray) {
    vec2 way = {1, (ray % SIDE_RAYS) * 2.0 / SIDE_RAYS - 1};
    for (int side = ray % RAYS / SIDE_RAYS; side > 0; side--) way = (vec2){-way.y, way.x};
    return way;
}

/* The first that is not anticlockwise of `way`. */
static int ray_after(vec2 way) {
    for (int side = 0; side < 4; side++, way = (vec2){way.y, -way.x})
        if (way.x > 0 && way.x >= fabs(way.y))
            return (side * SIDE_RAYS + (int)ceil((way.y / way.x + 1) * SIDE_RAYS / 2)) % RAYS;
    return 0;
}

static vec2 corner_of(const orrc_entity *cover, size_t index, size_t count) {
    if (cover->corner_count > 0) return ((const vec2 *)cover->corners)[index % count];
    return scale2(turned((double)index / BALL_CORNERS), cover->radius);
}

static void cast_rays(const frame *frame, vec2 eye, double far) {
    struct ray *rays = frame->picture->rays;
    for (int ray = 0; ray < RAYS; ray++) rays[ray] = (struct ray){(float)far};
    uint32_t edge = 0;
    for (size_t i = 0; i < frame->view->entity_count; i++) {
        const orrc_entity *cover = &frame->view->entities[i];
        size_t count = !cover->stops_bullets ? 0 : cover->corner_count > 0 ? cover->corner_count : BALL_CORNERS;
        vec2 offset = sub2(PLACE_OF(cover), eye);
        for (size_t corner = 0; corner < count; corner++) {
            vec2 a = add2(offset, corner_of(cover, corner + 1, count)),
                 b = add2(offset, corner_of(cover, corner, count));
            edge++;
            if (!(cross2(a, b) > 0)) continue;
            for (int ray = ray_after(a), end = ray_after(b); ray != end; ray = (ray + 1) % RAYS) {
                double length = cross2(a, b) / cross2(ray_way(ray), sub2(b, a));
                if (length > 0 && length < rays[ray].length) rays[ray] = (struct ray){(float)length, edge};
            }
        }
    }
}

/* A map's walls are in their own shade, and their art must show through it. */
static uint32_t shade(const frame *frame) {
    return rgba(RGB_UNSEEN, frame->picture->ground ? 0.42 : 0.7);
}

/* In quarters, which meet between two rows or columns of pixels and so with no hairline. One is split only if it has
 * more corners than a polygon may. */
static void draw_outline_of_sight(const frame *frame, vec2 eye, double far, bool own) {
    const struct ray *rays = frame->picture->rays;
    pen pen = pen_moved(&frame->world, eye, 1);
    pen.origin = nearest_pixel(pen.origin);
    vec2 points[CORNERS_MAX];
    size_t count = 0;
    for (int ray = AXIS_RAY, first = ray; ray <= AXIS_RAY + RAYS; ray++) {
        const struct ray *here = &rays[ray % RAYS];
        bool ends = ray % SIDE_RAYS == AXIS_RAY, is_corner = ray % SIDE_RAYS == 0;
        if (!ends && !is_corner && here->edge == rays[(ray - 1) % RAYS].edge &&
            here->edge == rays[(ray + 1) % RAYS].edge)
            continue;
        vec2 end = points[count++] = scale2(ray_way(ray), here->length);
        if (ray == AXIS_RAY || (!ends && count < CORNERS_MAX - 3)) continue;
        points[count] = scale2(ray_way(ray), 2 * far);
        points[count + 2] = scale2(ray_way(first), 2 * far);
        points[count + 1] = add2(points[count], points[count + 2]);
        if (own) pen_polygon(&pen, points, count + 3, shade(frame), 0, 0);
        points[count] = ORIGIN;
        /* Light is needed only where the ground is dark already. */
        if (!own || !frame->picture->ground)
            pen_polygon(&pen, points, count + 1, rgba(RGB_SEEN, own ? 0.08 : 0.05), 0, 0);
        points[0] = end;
        count = 1;
        first = ray;
    }
}

/* Whether a ray reaches its middle or either side. */
static bool is_lit(const frame *frame, vec2 way, double radius) {
    vec2 aside = with_length2((vec2){-way.y, way.x}, radius);
    for (int i = -1; i <= 1; i++) {
        vec2 to = add2(way, scale2(aside, i));
        if (most(fabs(to.x), fabs(to.y)) - radius <= frame->picture->rays[ray_after(to)].length) return true;
    }
    return false;
}

void draw_darkness(const frame *frame) {
    const orrc_view *view = frame->view;
    const orrc_entity *own = view->ship;
    buffer *unlit = &frame->picture->unlit;
    unlit->size = 0;
    if (!(view->own || view->held_camera) || !own || orrc_view_tunable(view, "world.line_of_sight", 0) == 0) return;
    memset(buffer_reserve(unlit, view->entity_count), true, view->entity_count);
    if (!own->alive) pen_box(&frame->world, frame->sight, shade(frame));
    double far = 2 * most(view->width, view->height);
    int mates = 0;
    for (size_t i = 0, eyes = 0; i < view->entity_count; i++) {
        const orrc_entity *eye = &view->entities[i];
        bool is_mate = eye->kind == ORRC_SHIP && eye->id != own->id && eye->team != 0 && eye->team == own->team;
        if (!is_mate && (eye->kind != ORRC_SHIP || eye->id != own->id)) continue;
        unlit->data[i] = false;
        if (!eye->alive || (is_mate && eyes++ >= EYES_MAX)) continue;
        mates += is_mate;
        cast_rays(frame, PLACE_OF(eye), far);
        draw_outline_of_sight(frame, PLACE_OF(eye), far, !is_mate);
        for (size_t j = 0; j < view->entity_count; j++) {
            const orrc_entity *entity = &view->entities[j];
            if (unlit->data[j] &&
                (entity->kind == ORRC_TERRAIN || entity->kind == ORRC_ROID || entity->kind == ORRC_ZONE ||
                 is_lit(frame, sub2(PLACE_OF(entity), PLACE_OF(eye)), entity->radius)))
                unlit->data[j] = false;
        }
    }
    /* A teammate who is out of the view may see any of it. */
    for (size_t i = 0; own->team != 0 && i < view->player_count; i++)
        mates -= view->players[i].team == own->team && view->players[i].alive && view->players[i].ship != own->id;
    if (mates >= 0 && own->alive) unlit->size = view->entity_count;
}
