/* The field's edges, the terrain, the ring and the asteroids. */
#include "client/view/draw/picture.h"

#define ROID_CORNERS 7
#define BALL_CORNERS 64
#define RGB_COVER 0xcbd5e1

static orr_point in_window(const lens *lens, double x, double y) {
    orr_point pixel = lens_pixel(lens, x, y);
    return (orr_point){clamp(pixel.x, -9, lens->width + 9), clamp(pixel.y, -9, lens->height + 9)};
}

/* Dims all that lies outside a rectangle of the world, and returns its part in the window. */
static orr_box dim_outside(const picture *picture, orr_box inside, double alpha) {
    const lens *lens = &picture->lens;
    orr_point min = in_window(lens, inside.min_x, inside.min_y), max = in_window(lens, inside.max_x, inside.max_y);
    orr_box box = {round(min.x), round(min.y), round(max.x), round(max.y)};
    color shade = tint(0x02030a, alpha);
    canvas_box(picture->canvas, (orr_box){0, 0, lens->width, box.min_y}, shade);
    canvas_box(picture->canvas, (orr_box){0, box.max_y, lens->width, lens->height}, shade);
    canvas_box(picture->canvas, (orr_box){0, box.min_y, box.min_x, box.max_y}, shade);
    canvas_box(picture->canvas, (orr_box){box.max_x, box.min_y, lens->width, box.max_y}, shade);
    return box;
}

static void draw_ring_haze(const picture *picture) {
    const mirror_overview *ring = &picture->state->overview;
    const lens *lens = &picture->lens;
    double middle = lens_pixel(lens, 0, ring->ring_top + ring->ring_height / 2).y;
    double reach = fmin((ring->ring_height + 90) * lens->zoom, lens->height);
    orr_box box = {-1.5 * lens->width, middle - reach, 2.5 * lens->width, middle + reach};
    if (box.max_y < 0 || box.min_y > lens->height) return;
    canvas_haze(picture->canvas, box, tint(0x3f6fd8, 0.55 * fmin(ring->integrity, 1.3)));
}

void draw_field(const picture *picture) {
    const mirror_state *state = picture->state;
    if (!picture->thrifty) draw_ring_haze(picture);
    orr_box field = dim_outside(picture, (orr_box){0, 0, state->width, state->height}, 0.6);
    canvas_frame(picture->canvas, field, 8, tint(RGB_ROID, 0.08));
    canvas_frame(picture->canvas, field, 1.5, tint(RGB_ROID, 0.5));

    double x = state->overview.arena_x, y = state->overview.arena_y, half = state->overview.arena_half;
    if (half > 0) dim_outside(picture, (orr_box){x - half, y - half, x + half, y + half}, 0.45);
}

static bool is_concave(const orr_point *rim, size_t count) {
    for (size_t i = 0; i < count; i++) {
        orr_point along = sub2(rim[(i + 1) % count], rim[i]), onward = sub2(rim[(i + 2) % count], rim[(i + 1) % count]);
        if (cross2(unit2(along), unit2(onward)) < -0.01) return true;
    }
    return false;
}

/* Lit from the top left, a bevel makes a flat outline read as a slab. */
static void draw_slab(const picture *picture, const orr_point *rim, size_t count, uint32_t body, uint32_t edge) {
    orr_point hub = {0}, top[CANVAS_POINTS_MAX];
    for (size_t i = 0; i < count; i++) hub = shifted(hub, rim[i].x / (double)count, rim[i].y / (double)count);
    for (size_t i = 0; i < count; i++) {
        double inset = fmin(0.3, 14 * picture->lens.zoom / fmax(hypot(rim[i].x - hub.x, rim[i].y - hub.y), 1));
        top[i] = (orr_point){mix(rim[i].x, hub.x, inset), mix(rim[i].y, hub.y, inset)};
    }
    canvas_outline(picture->canvas, rim, count, 7 * picture->lens.zoom, tint(edge, 0.09));
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count;
        double facing = atan2((rim[i].y + rim[next].y) / 2 - hub.y, (rim[i].x + rim[next].x) / 2 - hub.x);
        color bevel = tint(rgb_mix(rgb_mix(body, 0, 0.35), edge, 0.15 + 0.15 * cos(facing + 0.35 * TAU)), 1);
        canvas_triangle(picture->canvas, rim[i], rim[next], top[next], bevel);
        canvas_triangle(picture->canvas, rim[i], top[next], top[i], bevel);
    }
    canvas_fan(picture->canvas, hub, top, count, tint(rgb_mix(body, edge, 0.1), 1), tint(body, 1));
    canvas_outline(picture->canvas, top, count, 1, tint(edge, 0.16));
    canvas_outline(picture->canvas, rim, count, 1.6 * picture->lens.zoom, tint(edge, 0.9));
}

/* A concave shape has no middle for a bevel to lean towards. */
static void draw_plate(const picture *picture, const orr_point *rim, size_t count, uint32_t body, uint32_t edge) {
    canvas_outline(picture->canvas, rim, count, 7 * picture->lens.zoom, tint(edge, 0.09));
    canvas_polygon(picture->canvas, rim, count, tint(rgb_mix(body, edge, 0.1), 1));
    canvas_outline(picture->canvas, rim, count, 1.6 * picture->lens.zoom, tint(edge, 0.9));
}

/* What stops bullets has a heavy steel rim. */
static void draw_armour(const picture *picture, const orr_point *rim, size_t count) {
    canvas_outline(picture->canvas, rim, count, 5 * picture->lens.zoom, tint(RGB_COVER, 1));
    canvas_outline(picture->canvas, rim, count, 1.2 * picture->lens.zoom, tint(0x475366, 1));
}

static void draw_wall(const picture *picture, const orr_point *rim, size_t count) {
    color body = tint(0x3a1420, 1);
    canvas_outline(picture->canvas, rim, count, 22 * picture->lens.zoom, tint(RGB_DANGER, 0.06));
    canvas_outline(picture->canvas, rim, count, 9 * picture->lens.zoom, tint(RGB_DANGER, 0.14));
    canvas_polygon(picture->canvas, rim, count, body);
    canvas_outline(picture->canvas, rim, count, 2 * picture->lens.zoom, tint(RGB_DANGER, 0.9));
}

void draw_terrain(const picture *picture, const mirror_entity *terrain) {
    const orr_points *verts = &terrain->status.terrain.verts;
    size_t count = verts->count ? verts->count : BALL_CORNERS;
    orr_point rim[CANVAS_POINTS_MAX];
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        orr_point local = verts->count ? verts->items[i]
                                       : polar((orr_point){0}, TAU * (double)i / BALL_CORNERS, terrain->status.radius);
        rim[i] = lens_pixel(&picture->lens, terrain->motion.x + local.x, terrain->motion.y + local.y);
        reach = fmax(reach, hypot(local.x, local.y));
    }
    if (!lens_shows(&picture->lens, picture_spot(picture, terrain), reach + 12)) return;
    bool cover = terrain->status.terrain.stops_bullets, floater = terrain->status.terrain.layer == ORR_FLOATER;
    uint32_t body = cover ? 0x2b3442 : floater ? 0x1d1742 : 0x111d3d;
    uint32_t edge = cover ? RGB_COVER : floater ? 0x8b7be0 : 0x5583cf;
    if (terrain->status.terrain.layer == ORR_WALL) {
        draw_wall(picture, rim, count);
    } else if (is_concave(rim, count)) {
        draw_plate(picture, rim, count, body, edge);
    } else {
        draw_slab(picture, rim, count, body, edge);
    }
    if (cover) draw_armour(picture, rim, count);
}

void draw_roid(const picture *picture, const mirror_entity *roid) {
    spot spot = picture_spot(picture, roid);
    if (!lens_shows(&picture->lens, spot, roid->status.radius + 30)) return;
    double radius = fmax(roid->status.radius * spot.zoom, 1.2), time_s = picture->stage->time_s;
    uint32_t rgb = roid->status.roid.talent ? RGB_TALENT : rgb_mix(RGB_ROID, 0xc9def7, noise(roid->id, 0) * 0.6);
    if (roid->status.roid.talent) {
        double pulse = 0.75 + 0.25 * sin(4 * picture->clock_s + TAU * noise(roid->id, 0));
        canvas_glow(picture->canvas, spot.pixel, radius + 30 * spot.zoom, tint(RGB_TALENT, pulse));
        canvas_circle(picture->canvas, spot.pixel, radius * 1.2 + 4 * spot.zoom, 1, tint(RGB_TALENT, pulse * 0.7));
    }
    orr_point rim[ROID_CORNERS];
    double turned = (noise(roid->id, 1) - 0.5) * (2 * time_s + 20);
    for (int i = 0; i < ROID_CORNERS; i++) {
        rim[i] = polar(spot.pixel, turned + TAU * i / ROID_CORNERS, radius * mix(0.85, 1.25, noise(roid->id, 2 + i)));
    }
    orr_point highlight = shifted(spot.pixel, -0.3 * radius, -0.35 * radius);
    canvas_fan(picture->canvas, highlight, rim, ROID_CORNERS, tint(rgb, 1), tint(rgb_mix(rgb, RGB_SPACE, 0.62), 1));
    canvas_outline(picture->canvas, rim, ROID_CORNERS, 1, tint(rgb, 0.8));
}

static uint32_t shade_face(const rock_face *face, uint32_t stone) {
    const vec3 sun = {-0.52, -0.6, 0.61}, sky = {0.7, 0.68, 0.2};
    uint32_t lit = rgb_mix(0x191627, stone, pow(clamp(0.22 + 0.78 * dot3(face->normal, sun), 0, 1), 1.25));
    lit = rgb_mix(lit, 0x38508f, 0.55 * pow(fmax(dot3(face->normal, sky), 0), 2));
    return rgb_mix(lit, 0xffa860, 0.75 * face->heat);
}

void draw_asteroid(const picture *picture, const mirror_entity *asteroid) {
    const stage *stage = picture->stage;
    double life_ticks = mirror_tunable(stage->mirror, "asteroids.ripple_life_s", 1) * picture->state->tick_rate;
    rock_solid solid;
    if (!rock_shape(&stage->rock_mesh, asteroid, &picture->lens, stage->tick, life_ticks, &solid)) return;

    uint32_t stone = rgb_mix(0xd8bb98, 0xb9b0ab, noise(asteroid->id, -1));
    for (const rock_face *face = solid.faces; face < solid.faces + solid.face_count; face++) {
        orr_point corners[3];
        for (int i = 0; i < 3; i++) corners[i] = solid.pixels[face->corners[i]];
        uint32_t rgb = shade_face(face, stone);
        canvas_triangle(picture->canvas, corners[0], corners[1], corners[2], tint(rgb, 1));
        for (int i = 0; i < 3; i++) {
            if (!face->on_outline[i]) continue;
            canvas_line(picture->canvas, corners[i], corners[(i + 1) % 3], 1.3, tint(rgb_mix(rgb, stone, 0.5), 1));
        }
    }
}
