#include <criterion/criterion.h>

#include "tests/support/daemon.h"

TestSuite(notes, .timeout = TIMEOUT_S);

#define ARROW "[[0, 0], [90, 50], [0, 100], [30, 50]]"
#define NOTE \
    "verts is concave at (30, 50), and is filled in to its convex hull; to keep the shape, give the points as outline"

static void assert_noted(outcome result, const char *place) {
    cr_assert_eq(result.code, 0, "%s", result.err);
    assert_contains(result.err, text_of("%s" NOTE, place));
}

Test(notes, concave_verts_are_noted_wherever_they_are_given) {
    const char *config = temp_file("a.json", "{\"terrain\": {\"shapes\": [{\"radius\": 5}, {\"verts\": " ARROW "}]}}");
    const char *script = temp_file("a.jsonl", "{\"cmd\": \"add_terrain\", \"verts\": " ARROW "}\n"
                                              "{\"tick\": 1, \"expect\": \"terrain.count\", \"min\": 1}");
    const char *listed = "a.json:1:24: terrain.shapes[1]: ";
    assert_noted(RUN(ORRERY, "config", config), listed);
    assert_noted(RUN(ORRERY, "run", "--config", config, "--ticks", "1"), listed);
    assert_noted(RUN(ORRERY, "run", "--script", script), "a.jsonl:1:1: ");
    assert_noted(RUN(ORRERY, "test", script), "a.jsonl:1:1: ");

    served server = SERVE("--config", config);
    assert_noted(CTL(&server, "add_terrain", ("verts=" ARROW)), "");
    assert_noted(CTL(&server, "set", ("terrain.shapes=[{\"verts\": " ARROW "}]")), "terrain.shapes[0]: ");
    assert_noted(CTL(&server, "create", "b", ("terrain.shapes=[{\"verts\": " ARROW "}]")), "terrain.shapes[0]: ");
    assert_contains(text_at(ADMIN(&server, "{'cmd': 'add_terrain', 'verts': " ARROW "}"), "note"), NOTE);
    cr_assert_str_empty(CTL(&server, "add_terrain", ("outline=" ARROW)).err);
    cr_assert_str_empty(CTL(&server, "add_terrain", "verts=[[0, 0], [9, 9], [5, 0], [9, 0], [0, 9]]").err);
    assert_noted(serve_stop_and_verify(&server), listed);
}

Test(notes, so_are_a_modes) {
    const char *mode = temp_file("game.lua", "local arrow = {{0, 0}, {90, 50}, {0, 100}, {30, 50}}\n"
                                             "config = {terrain = {shapes = {{verts = arrow}}}}\n"
                                             "function on.round_start() cmd.add_terrain{verts = arrow} end");
    const char *listed = "game.lua:2: terrain.shapes[0]: ";
    assert_noted(RUN(ORRERY, "config", "--mode", mode), listed);
    outcome played = RUN(ORRERY, "run", "--mode", mode, "--ticks", "2");
    assert_noted(played, listed);
    assert_noted(played, "game.lua:3: ");

    served server = SERVE("--paused");
    assert_noted(CTL(&server, "create", "b", text_of("mode=%s", mode)), listed);
    serve_stop(&server);
}
