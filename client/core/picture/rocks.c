/* Asteroids, as flat-shaded solids. The outline goes first, and the faces then cover its inner half and any of it that
 * crosses the rock. */
#include "client/core/picture/frame.h"
#include "client/core/picture/rock_mesh.h"

/* Each face overlaps its neighbours by about half this many pixels, which closes the hairline that smoothing leaves. */
#define OVERLAP 0.9

typedef struct solid {
    rock_mesh mesh;
    vec3 places[ORRC_ROCK_VERTICES];
    depth_order faces[ORRC_ROCK_FACES]; /* Those that face the eye, furthest first. */
    size_t face_count;
} solid;

vec3 rock_place(const orrc_entity *rock, vec3 on_cube) {
    vec3 local = {on_cube.x * rock->hx, on_cube.y * rock->hy, on_cube.z * rock->hz};
    return quat_to_local((quat){-rock->qx, -rock->qy, -rock->qz, rock->qw}, local);
}

static vec3 normal_of(const solid *solid, const uint8_t corners[3]) {
    vec3 first = solid->places[corners[0]];
    return cross3(sub3(solid->places[corners[1]], first), sub3(solid->places[corners[2]], first));
}

static void shape_solid(const frame *frame, const orrc_entity *rock, double ripple_life_ticks, solid *solid) {
    rock_mesh_build(&solid->mesh, rock, frame->view->playhead_tick, ripple_life_ticks);
    for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++) solid->places[i] = rock_place(rock, solid->mesh.vertices[i]);
    solid->face_count = 0;
    for (uint32_t i = 0; i < ORRC_ROCK_FACES; i++) {
        const uint8_t *corners = solid->mesh.faces[i];
        double depth = solid->places[corners[0]].z + solid->places[corners[1]].z + solid->places[corners[2]].z;
        if (normal_of(solid, corners).z > 0) solid->faces[solid->face_count++] = (depth_order){(float)depth, i};
    }
    sort_by_depth(solid->faces, solid->face_count);
}

/* Two faces run along their shared edge in opposite directions. Where only one of them shows, the rock ends, and such
 * edges join up into loops. */
static void draw_silhouette(const pen *pen, const solid *solid, uint32_t stroke) {
    bool edges[ORRC_ROCK_VERTICES][ORRC_ROCK_VERTICES] = {0};
    for (size_t i = 0; i < 3 * solid->face_count; i++) {
        const uint8_t *corners = solid->mesh.faces[solid->faces[i / 3].index];
        uint8_t from = corners[i % 3], to = corners[(i + 1) % 3];
        edges[from][to] = !edges[to][from];
        edges[to][from] = false;
    }
    for (size_t start = 0; start < ORRC_ROCK_VERTICES; start++) {
        vec2 loop[CORNERS_MAX];
        size_t count = 0, at = start;
        for (bool *edge; count < CORNERS_MAX && (edge = memchr(edges[at], true, sizeof edges[at]));) {
            loop[count++] = flatten(solid->places[at]);
            *edge = false;
            at = (size_t)(edge - edges[at]);
        }
        if (count > 0) pen_polygon(pen, loop, count, 0, stroke, 2.2 + OVERLAP / pen->scale);
    }
}

/* Lit by a sun from the upper left, by the sky from the other side, and by the heat of a ripple. */
static uint32_t shade(uint32_t stone, vec3 normal, double grain, double lift) {
    double sun = clamp(0.2 + 0.76 * dot3(normal, (vec3){-0.5, -0.62, 0.6}), 0.07, 1) * lerp(0.9, 1, grain);
    double sky = most(dot3(normal, (vec3){0.7, 0.68, 0.2}), 0);
    uint32_t lit = rgb_mix(rgb_mix(0x18192c, stone, sun), 0x38508f, 0.45 * sky * sky);
    /* Few enough colours for a browser to remember them, as it parses a new one slowly. */
    return rgb_mix(lit, 0xffaa46, least(1.5 * lift, 0.85)) & 0xfcfcfc;
}

static void draw_rock(const frame *frame, const orrc_entity *rock, double ripple_life_ticks) {
    static const uint32_t stones[] = {0xdec4a4, 0xc6beba, 0xd6ac8c};
    uint32_t stone = stones[(uint64_t)rock->id % COUNT_OF(stones)];
    pen pen = pen_on(frame, rock);
    if (!pen_shows(&pen, (1 + ROCK_SWELL_MAX) * length3((vec3){rock->hx, rock->hy, rock->hz}))) return;
    solid solid;
    shape_solid(frame, rock, ripple_life_ticks, &solid);
    draw_silhouette(&pen, &solid, OPAQUE | 0xb9a791);
    for (const depth_order *face = solid.faces; face < solid.faces + solid.face_count; face++) {
        const uint8_t *corners = solid.mesh.faces[face->index];
        vec2 points[3], middle = ORIGIN;
        double lift = 0;
        for (int i = 0; i < 3; i++) {
            points[i] = flatten(solid.places[corners[i]]);
            middle = add2(middle, scale2(points[i], 1.0 / 3));
            lift += solid.mesh.lifts[corners[i]];
        }
        for (int i = 0; i < 3; i++)
            points[i] = add2(points[i], with_length2(sub2(points[i], middle), OVERLAP / pen.scale));
        uint32_t rgb = shade(stone, unit3(normal_of(&solid, corners)), noise(rock->id, face->index), lift);
        pen_polygon(&pen, POINTS(points), OPAQUE | rgb, 0, 0);
    }
}

void draw_rocks(const frame *frame) {
    const orrc_view *view = frame->view;
    depth_order *rocks = (void *)buffer_reserve(&frame->picture->order, (view->entity_count + 1) * sizeof *rocks);
    size_t count = 0;
    for (uint32_t i = 0; i < view->entity_count; i++)
        if (view->entities[i].kind == ORRC_ASTEROID) rocks[count++] = (depth_order){(float)view->entities[i].z, i};
    sort_by_depth(rocks, count);
    double ripple_life_ticks = orrc_view_tunable(view, "asteroids.ripple_life_s", 1) * view->tick_rate;
    for (size_t i = 0; i < count; i++) draw_rock(frame, &view->entities[rocks[i].index], ripple_life_ticks);
}
