/* Answers from outside the code, reached through the world's commands. */
#include <cJSON.h>
#include <stdio.h>

#include "base/buffer.h"
#include "tests/support/world.h"

/* The cases lie around the origin, and ships and rocks must be inside the world. */
#define MIDDLE 65536
#define WIDE_WORLD "world.width=131072 world.height=131072"

TestSuite(reference, .timeout = TIMEOUT_S);

static cJSON *load(const char *path) {
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot open %s", path);
    buffer text = {0};
    while (!feof(file) && !ferror(file)) text.size += fread(buffer_reserve(&text, 4096), 1, 4096, file);
    fclose(file);
    cJSON *json = cJSON_Parse(buffer_text(&text));
    buffer_free(&text);
    cr_assert_not_null(json);
    return json;
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static double number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(member(object, key));
}

static double item(const cJSON *object, const char *key, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(member(object, key), index));
}

static void add_piece(stage *s, const cJSON *bounce) {
    buffer command = {0};
    buffer_format(&command, "add_terrain x=%.17g y=%.17g", MIDDLE + item(bounce, "pos", 0),
                  MIDDLE + item(bounce, "pos", 1));
    if (member(bounce, "half")) {
        buffer_format(&command, " layer=wall hx=%g hy=%g", item(bounce, "half", 0), item(bounce, "half", 1));
    } else {
        buffer_format(&command, " restitution=%g friction=%g", number(bounce, "restitution"),
                      number(bounce, "friction"));
        if (member(bounce, "radius")) buffer_format(&command, " radius=%g", number(bounce, "radius"));
        const char *separator = " verts=";
        for (const cJSON *vert = member(bounce, "verts")->child; vert; vert = vert->next, separator = "/")
            buffer_format(&command, "%s%g,%g", separator, vert->child->valuedouble, vert->child->next->valuedouble);
    }
    stage_do(s, "%s; join", buffer_text(&command));
    buffer_free(&command);
}

Test(reference, every_bounce_matches_rapier) {
    cJSON *file = load(SOURCE_ROOT "/tests/sim/reference/terrain-rapier.json");
    assert_int(cJSON_GetArraySize(member(file, "cases")), 24);
    for (const cJSON *bounce = member(file, "cases")->child; bounce; bounce = bounce->next) {
        const char *name = cJSON_GetStringValue(member(bounce, "name"));
        stage *s =
            stage_empty(WIDE_WORLD " ship.drag=1 ship.max_speed=50000 ship.radius=%g", number(file, "ship_radius"));
        add_piece(s, bounce);
        stage_queue(s, "place_ship ship=1 x=%.17g y=%.17g vx=%.17g vy=%.17g", MIDDLE + item(bounce, "ship_pos", 0),
                    MIDDLE + item(bounce, "ship_pos", 1), item(bounce, "ship_vel", 0), item(bounce, "ship_vel", 1));
        stage_step(s, (int64_t)number(bounce, "ticks"));

        orr_entity ship = stage_ship(s, 1);
        double miss = hypot(ship.vx - item(bounce, "vel_after", 0), ship.vy - item(bounce, "vel_after", 1));
        cr_assert_leq(miss, number(bounce, "tol"), "%s: off by %g", name, miss);
        cr_assert_eq(stage_count_events(s, ORR_EVENT_BOUNCE), 1, "%s", name);
        orr_event event = stage_event(s, ORR_EVENT_BOUNCE, 0);
        assert_int(event.tick, number(bounce, "contact_tick"));
        assert_near(event.nx, item(bounce, "normal", 0), 1e-6);
        assert_near(event.ny, item(bounce, "normal", 1), 1e-6);
        stage_destroy(s);
    }
    cJSON_Delete(file);
}

Test(reference, every_segment_meets_its_box_at_the_exact_time) {
    cJSON *file = load(SOURCE_ROOT "/tests/sim/reference/segment-box.json");
    cr_assert_geq(cJSON_GetArraySize(member(file, "cases")), 200);
    for (const cJSON *shot = member(file, "cases")->child; shot; shot = shot->next) {
        double from[3], path[3];
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = item(shot, "p0", axis) + (axis < 2 ? MIDDLE : 0);
            path[axis] = item(shot, "p1", axis) - item(shot, "p0", axis);
        }
        stage *s = stage_empty(WIDE_WORLD);
        stage_queue(s, "spawn_asteroid x=%.17g y=%.17g z=%.17g qx=%.17g qy=%.17g qz=%.17g qw=%.17g hx=%g hy=%g hz=%g",
                    MIDDLE + item(shot, "centre", 0), MIDDLE + item(shot, "centre", 1), item(shot, "centre", 2),
                    item(shot, "quat", 0), item(shot, "quat", 1), item(shot, "quat", 2), item(shot, "quat", 3),
                    item(shot, "half", 0), item(shot, "half", 1), item(shot, "half", 2));
        stage_do(s, "spawn_bullet x=%.17g y=%.17g z=%.17g vx=%.17g vy=%.17g vz=%.17g", from[0], from[1], from[2],
                 path[0] * 60, path[1] * 60, path[2] * 60);

        bool hits = cJSON_IsTrue(member(shot, "hit"));
        cr_assert_eq(stage_count_events(s, ORR_EVENT_HIT), hits, "case %g", number(shot, "id"));
        if (hits) {
            orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
            double time = number(shot, "t"), tolerance = 1e-9 * (1 + hypot(path[0], hypot(path[1], path[2])));
            assert_near(hit.x, from[0] + time * path[0], tolerance);
            assert_near(hit.y, from[1] + time * path[1], tolerance);
            assert_near(hit.z, from[2] + time * path[2], tolerance);
        }
        stage_destroy(s);
    }
    cJSON_Delete(file);
}
