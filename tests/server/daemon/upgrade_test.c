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

#define MODE_RELEASE SOURCE_ROOT "/tests/compatibility/fb955cf"

static served serve_tally(const char *data, const char *mode, const char *thrust) {
    if (!data) cr_assert_eq(RUN("cp", "-r", (MODE_RELEASE "/mode-data"), data = temp_path("data")).code, 0);
    return SERVE("--data", data, "--config", (MODE_RELEASE "/small.json"), "--mode", mode, "--set", thrust, "--paused");
}

Test(upgrade, a_round_ends_with_the_code_and_config_in_its_log_and_the_next_has_todays) {
    const char *mode =
        temp_file("tally.lua", "config = {ship = {hp = 70}, actors = {crate = {hp = 5}}}\n"
                               "function on.reload() state.reloads = (state.reloads or 0) + 1 end\n"
                               "function on.round_start() state.rounds = state.rounds + 100\n"
                               "  cmd.spawn_actor{type = 'crate', x = 9, y = 9} end\n"
                               "function on.tick() state.new = true cmd.heal{ship = 3, amount = 1} end\n");
    served server = serve_tally(NULL, mode, "ship.thrust=555");
    double rounds = dumped(&server, "mode.state.rounds");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.damage', 'value': 12}");
    for (int start = 0; start < 2; start++) {
        ADMIN(&server, "{'cmd': 'reload'}");
        double wave = dumped(&server, "mode.report.wave");
        ADMIN(&server, "{'cmd': 'step', 'ticks': 30}");
        cr_assert_eq(dumped(&server, "mode.report.wave"), wave + 1);
        cr_assert_eq(dumped(&server, "config.ship.hp"), 100);
        cr_assert_eq(dumped(&server, "config.ship.join_shield_s"), 0);
        cr_assert_eq(dumped(&server, "config.ship.thrust"), 555 + start);
        cr_assert_null(strstr(serve_stop_and_verify(&server).err, "refused"));
        server = serve_tally(server.data, mode, "ship.thrust=556");
    }

    ADMIN(&server, "{'cmd': 'end_round'}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 30}");
    for (int start = 0; start < 2; start++) {
        cr_assert_eq(dumped(&server, "rules_revision"), orr_rules_revision());
        cr_assert_eq(dumped(&server, "round.number"), rounds + 1);
        cr_assert_eq(dumped(&server, "mode.state.rounds"), rounds + 100);
        cr_assert_eq(dumped(&server, "mode.state.reloads"), 1);
        cr_assert_eq(dumped(&server, "ships.0.hp"), 70);
        cr_assert_eq(dumped(&server, "config.ship.join_shield_s"), -1);
        cr_assert_eq(dumped(&server, "config.ship.damage"), 12);
        cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.actors"), 1);
        cr_assert_null(strstr(serve_stop_and_verify(&server).err, "refused"));
        if (start == 0) server = serve_tally(server.data, mode, "ship.thrust=556");
    }
}

/* This fails if a shipped mode changes its game's id or a fixed tunable, which would set such matches aside. */
Test(upgrade, a_match_of_each_shipped_mode_goes_on_and_then_moves_to_todays) {
    static const char *const modes[] = {"survivors", "teams"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const char *data = temp_path(modes[i]);
        cr_assert_eq(RUN("cp", "-r", text_of(MODE_RELEASE "/%s-data", modes[i]), data).code, 0);
        served server = SERVE("--data", data, "--mode", modes[i], "--bots", "2", "--paused");
        ADMIN(&server, "{'cmd': 'step', 'ticks': 120}");
        cr_assert_eq(dumped(&server, "rules_revision"), 2);
        ADMIN(&server, "{'cmd': 'end_round'}");
        ADMIN(&server, "{'cmd': 'step', 'ticks': 700}");
        cr_assert_eq(dumped(&server, "rules_revision"), orr_rules_revision());
        cr_assert_eq(dumped(&server, "round.number"), 2);
        cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.mode_errors"), 0);
        cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ships.0.body"), "fighter");
        const char *log = serve_log(&server, "main");
        cr_assert_null(strstr(serve_stop_and_verify(&server).err, "refused"));
        outcome compared = RUN(ORRERY, "replay", log, "--mode", modes[i]);
        cr_assert_eq(compared.code, 0, "%s", compared.out);
    }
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
