#include <criterion/criterion.h>

#include "tests/support/process.h"

TestSuite(layers, .timeout = TIMEOUT_S);

/* Checks a small lawful tree, after adding one file that holds `line`. */
static outcome check_with(const char *file, const char *line) {
    temp_file("tree/base/vector.h", "#include \"base/maths.h\"\n");
    temp_file("tree/sim/step.c", "#include \"sim/state/world.h\"\n#include <sys/types.h>\n");
    temp_file("tree/proto/json/reader.c", "#include \"sim/orrery.h\"\n");
    temp_file("tree/host/file.c", "#include \"proto/json/reader.h\"\n");
    temp_file("tree/server/daemon/lobby.c", "#include \"server/daemon/room/room.h\"\n");
    temp_file("tree/server/daemon/room/room.c", "#include \"server/daemon/net/hub.h\"\n");
    temp_file("tree/client/link/link.c", "#include \"host/file.h\"\n");
    temp_file(text_of("tree/%s", file), line);
    return RUN(SOURCE_ROOT "/scripts/check-layers", temp_path("tree"));
}

static void assert_refused(const char *file, const char *line, const char *reason) {
    outcome result = check_with(file, line);
    cr_assert_eq(result.code, 1, "%s in %s passed", line, file);
    assert_contains(result.err, reason);
}

Test(layers, includes_that_point_down_pass) {
    outcome result = check_with("server/daemon/net/hub.c", "#include \"host/file.h\"\n");
    cr_assert_eq(result.code, 0, "%s", result.err);
}

Test(layers, an_include_that_points_up_is_named) {
    assert_refused("proto/a.c", "\n#include \"host/file.h\"\n", "proto/a.c:2: proto/ may not include host/file.h");
    assert_refused("base/a.c", "#include \"sim/orrery.h\"\n", "base/ may not include sim/orrery.h");
    assert_refused("sim/a.h", " # include <proto/json/reader.h>\n", "sim/a.h:1: sim/ may not include proto/json");
    assert_refused("server/a.c", "#include \"tests/support/world.h\"\n", "server/ may not include tests/");
}

Test(layers, server_and_client_stay_apart) {
    assert_refused("client/a.c", "#include \"server/daemon/net/hub.h\"\n", "client/ may not include server/");
    assert_refused("server/a.c", "#include \"client/link/link.h\"\n", "server/ may not include client/");
}

Test(layers, the_inside_of_the_simulation_is_private) {
    assert_refused("host/a.c", "#include \"sim/state/world.h\"\n", "sim/state/world.h is private");
}

Test(layers, a_relative_path_is_no_way_round) {
    assert_refused("host/a.c", "#include \"../server/net/hub.h\"\n", "host/a.c:1: ../server/net/hub.h is not written");
    assert_refused("host/b.c", "#include \"host/../server/net/hub.h\"\n", "host/b.c:1: ");
}

Test(layers, a_cycle_of_three_folders_is_listed) {
    assert_refused("server/daemon/net/hub.c", "#include \"server/daemon/lobby.h\"\n", "  server/daemon/room\n");
}

static const char *object_calling(const char *name, const char *callee) {
    const char *source =
        temp_file(text_of("%s.c", name), text_of("void %s(void); void %s(void) { %s(); }", callee, name, callee));
    const char *object = temp_path(text_of("%s.o", name));
    cr_assert_eq(RUN("cc", "-c", source, "-o", object).code, 0);
    return object;
}

Test(layers, files_that_call_each_other_in_a_circle_are_listed) {
    const char *check = SOURCE_ROOT "/scripts/check-calls";
    const char *first = object_calling("first", "second"), *second = object_calling("second", "third");
    cr_assert_eq(RUN(check, first, second, object_calling("third", "fourth")).code, 0);
    outcome result = RUN(check, first, second, object_calling("third", "first"));
    cr_assert_eq(result.code, 1);
    assert_contains(result.err, "second.o");
}
