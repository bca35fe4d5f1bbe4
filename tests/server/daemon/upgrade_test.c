/* Rooms that resume from the data folder of a release with older rules. */
#include <stdio.h>

#include "tests/support/guest.h"

TestSuite(upgrade, .timeout = TIMEOUT_S);

#define RELEASE SOURCE_ROOT "/tests/compatibility/df41e88"

static served serve_old_folder(const char *data) {
    if (!data) cr_assert_eq(RUN("cp", "-r", (RELEASE "/data"), data = temp_path("data")).code, 0);
    return SERVE("--data", data, "--config", (RELEASE "/small.json"), "--set", "ship.join_shield_s=33", "--set",
                 "terrain.shapes=[{\"id\": 7, \"x\": 90, \"y\": 900, \"outline\": [[0, 0], [9, 5], [0, 9], [3, 5]]}]",
                 "--set", "server.grace_s=600", "--set", "actors.grunt.hp=20", "--set",
                 "terrain.zones=[{\"name\": \"base\", \"radius\": 90}]");
}

static double dumped(const served *server, const char *path) {
    return number_at(ADMIN(server, "{'cmd': 'dump'}"), text_of("dump.%s", path));
}

Test(upgrade, a_new_round_brings_the_new_rules_and_the_settings_that_waited) {
    served server = serve_old_folder(NULL);
    process_await(&server.process, "[main] terrain.shapes waits for rules revision");
    process_await(&server.process, "[main] actors.grunt waits for rules revision");
    guest *player = JOIN(&server, .name = "ada");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.hp', 'value': 123}");
    assert_contains(REFUSAL(&server, "{'cmd': 'add_terrain', 'radius': 5}"), "a ball needs rules revision 2");
    cr_assert_eq(dumped(&server, "rules_revision"), 1);

    ADMIN(&server, "{'cmd': 'new_round'}");
    process_await(&server.process, "[main] took up rules revision");
    cr_assert_eq(dumped(&server, "rules_revision"), orr_rules_revision());
    cr_assert_eq(dumped(&server, "round.number"), 2);
    cr_assert_eq(dumped(&server, "terrain.0.id"), 7);
    cr_assert_eq(dumped(&server, "config.ship.join_shield_s"), 33);
    cr_assert_eq(dumped(&server, "config.ship.hp"), 123);
    cr_assert_eq(dumped(&server, "zones.0.radius"), 90);
    ADMIN(&server, "{'cmd': 'spawn_actor', 'type': 'grunt'}");
    guest_await_tick(player, serve_tick(&server) + 5);
    wire_hello hello = {.name = "ada"};
    snprintf(hello.token, sizeof hello.token, "%s", player->state->token);
    serve_stop_and_verify(&server);

    server = serve_old_folder(server.data);
    cr_assert_eq(dumped(&server, "rules_revision"), orr_rules_revision());
    cr_assert_eq(dumped(&server, "config.ship.hp"), 123);
    cr_assert_eq(guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME)->state->ship,
                 player->state->ship);
    serve_stop_and_verify(&server);
}

Test(upgrade, a_round_that_commands_have_furnished_is_left_alone_and_the_next_is_taken) {
    served server = serve_old_folder(NULL);
    ADMIN(&server, "{'cmd': 'pause'}");
    ADMIN(&server, "{'cmd': 'new_round'}");
    ADMIN(&server, "{'cmd': 'add_terrain', 'id': 3, 'verts': [[0, 0], [9, 0], [0, 9]]}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 2}");
    cr_assert_eq(dumped(&server, "rules_revision"), 1);
    cr_assert_eq(dumped(&server, "terrain.0.id"), 3);

    ADMIN(&server, "{'cmd': 'set', 'key': 'world.intermission_s', 'value': 0}");
    ADMIN(&server, "{'cmd': 'set', 'key': 'world.time_limit_s', 'value': 0.5}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 40}");
    cr_assert_eq(dumped(&server, "rules_revision"), orr_rules_revision());
    cr_assert_eq(dumped(&server, "round.number"), 3);
    serve_stop_and_verify(&server);
}
