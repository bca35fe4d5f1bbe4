#include <signal.h>
#include <stdio.h>

#include "tests/server/game/mode/game.h"

TestSuite(results, .timeout = TIMEOUT_S);

static const char *results_path(const served *server) {
    return text_of("%s/rooms/main/results.jsonl", server->data);
}

static const json_node *parsed(const char *line) {
    return json_from((outcome){0, line, ""});
}

static console subscribe(const served *server) {
    console listener = console_open(server);
    console_send(&listener, "{'cmd': 'subscribe', 'events': ['result']}");
    serve_expect_ok(console_read(&listener));
    return listener;
}

Test(results, a_round_gives_one_to_subscribers_and_to_the_file_with_logs_that_prove_it) {
    const char *mode = mode_file_with("game.lua", WAVES);
    served server = SERVE("--mode", mode, "--paused");
    console listener = subscribe(&server);
    ADMIN(&server, "{'cmd': 'join', 'name': 'Ada', 'user': 'u7', 'team': 2}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 20}");
    mode_file_with("game.lua", replaced(WAVES, "'hi'", "'bye'"));
    ADMIN(&server, "{'cmd': 'reload'}");
    ADMIN(&server, "{'cmd': 'add_score', 'team': 2, 'amount': 9}");
    ADMIN(&server, "{'cmd': 'end_round', 'team': 2, 'text': 'Well held'}");
    ADMIN(&server, "{'cmd': 'step'}");
    const json_node *heard = console_read(&listener), *kept = parsed(file_contents(results_path(&server), NULL));
    cr_assert_str_eq(text_at(heard, "event"), "result");
    cr_assert_str_eq(text_at(heard, "id"), text_at(kept, "id"));
    cr_assert_str_eq(text_at(heard, "users.0.user"), "u7");
    cr_assert_str_eq(text_at(heard, "report.note"), "bye");
    cr_assert_str_eq(text_at(heard, "text"), "Well held");
    cr_assert_eq(number_at(heard, "winning_team"), 2);
    cr_assert_eq(number_at(heard, "teams.0.score"), 9);
    cr_assert_eq(count_at(heard, "logs"), 2);
    cr_assert_eq(number_at(heard, "first_tick"), 0);
    cr_assert_eq(number_at(heard, "last_tick"), 21);
    const json_node *proof = json_from(RUN(ORRERY, "dump", text_at(heard, "log"), "--tick", "21"));
    cr_assert_str_eq(text_at(proof, "round.phase"), "intermission");
    console_close(&listener);
    serve_stop_and_verify(&server);
}

Test(results, one_needs_no_mode_no_intermission_and_no_room_afterwards) {
    served server = SERVE("--paused", "--bots", "2", "--set", "world.intermission_s=0");
    console listener = subscribe(&server);
    ADMIN(&server, "{'cmd': 'step', 'ticks': 5}");
    ADMIN(&server, "{'cmd': 'add_score', 'team': 1, 'amount': 4}");
    ADMIN(&server, "{'cmd': 'end_round'}");
    ADMIN(&server, "{'cmd': 'close', 'name': 'main'}");
    const json_node *heard = console_read(&listener);
    cr_assert_eq(node_at(heard, "report")->type, JSON_NULL);
    cr_assert_eq(count_at(heard, "users"), 2);
    cr_assert_eq(number_at(heard, "teams.0.score"), 4);
    console_close(&listener);
    serve_stop(&server);
}

Test(results, a_new_match_in_the_same_room_has_other_ids) {
    const char *data = temp_folder(), *ids[2];
    for (int i = 0; i < 2; i++) {
        served server = SERVE("--data", data, "--fresh");
        ADMIN(&server, "{'cmd': 'end_round'}");
        serve_stop(&server);
        const char *lines = file_contents(results_path(&server), NULL);
        ids[i] = text_at(parsed(i ? strchr(lines, '\n') : lines), "id");
    }
    cr_assert_str_neq(ids[0], ids[1]);
}

/* The three moments at which a crash of the last release could leave a line set aside. */
Test(results, a_line_that_the_last_release_left_is_added_once_if_the_log_reached_it) {
    static const char *const left[][3] = {{"10 {\"id\":1}\n", "", "{\"id\":1}\n"},
                                          {"10 {\"id\":1}\n", "{\"id\":1}\n", "{\"id\":1}\n"},
                                          {"99999 {\"id\":1}\n", "", ""}};
    for (int i = 0; i < (int)COUNT_OF(left); i++) {
        const char *data = temp_path(text_of("data%d", i));
        assert_exits(RUN("cp", "-r", (SOURCE_ROOT "/tests/compatibility/fb955cf/mode-data"), data), 0);
        temp_file(text_of("data%d/rooms/main/.result", i), left[i][0]);
        temp_file(text_of("data%d/rooms/main/results.jsonl", i), left[i][1]);
        served server = SERVE("--data", data, "--paused");
        serve_stop(&server);
        cr_assert_str_eq(file_contents(results_path(&server), NULL), left[i][2]);
    }
}

static const json_node *end_round(const served *server) {
    console listener = subscribe(server);
    ADMIN(server, "{'cmd': 'end_round'}");
    const json_node *heard = console_read(&listener);
    console_close(&listener);
    return heard;
}

Test(results, a_round_that_is_played_again_from_an_older_log_has_another_id) {
    served server = SERVE(NULL);
    serve_stop(&server);
    const json_node *heard[2];
    for (int i = 0; i < 2; i++) {
        server = SERVE("--data", server.data);
        heard[i] = end_round(&server);
        serve_stop(&server);
        remove(serve_log(&server, "main"));
    }
    cr_assert_eq(number_at(heard[0], "round"), number_at(heard[1], "round"));
    cr_assert_str_neq(text_at(heard[0], "id"), text_at(heard[1], "id"));
}

Test(results, the_logs_of_a_round_are_its_own_though_another_match_was_played_in_between) {
    const char *data = temp_folder(), *logs[2];
    for (int i = 0; i < 4; i++) {
        served server = SERVE("--data", data, "--seed", i % 2 ? "2" : "1");
        serve_await_ticks(&server, 2);
        serve_stop(&server);
        if (i % 2 == 0) logs[i / 2] = serve_log(&server, "main");
    }
    served server = SERVE("--data", data, "--seed", "1");
    const json_node *heard = end_round(&server);
    cr_assert_eq(count_at(heard, "logs"), 3);
    assert_contains(text_at(heard, "logs.0"), strrchr(logs[0], '/'));
    assert_contains(text_at(heard, "logs.1"), strrchr(logs[1], '/'));
    serve_stop_and_verify(&server);
}

Test(results, one_that_cannot_be_saved_is_not_announced_and_is_added_once_after_a_crash) {
    const char *obstacle = temp_path("data/rooms/main/results.jsonl");
    RUN("mkdir", "-p", obstacle);
    served server = SERVE("--data", temp_path("data"), "--set", "world.intermission_s=0");
    console listener = subscribe(&server);
    ADMIN(&server, "{'cmd': 'end_round', 'text': 'First'}");
    process_await(&server.process, "cannot add a result");
    serve_await_ticks(&server, 5);
    process_stop(&server.process, SIGKILL);
    cr_assert_null(console_read(&listener));
    console_close(&listener);

    remove(obstacle);
    for (int i = 0; i < 2; i++) {
        server = SERVE("--data", server.data, "--set", "world.intermission_s=0");
        AWAIT(RUN("grep", "First", obstacle).code == 0);
        process_stop(&server.process, SIGKILL);
    }
    server = SERVE("--data", server.data, "--set", "world.intermission_s=0");
    serve_stop_and_verify(&server);
    cr_assert_str_eq(RUN("grep", "-c", "First", obstacle).out, "1\n");
}

Test(results, a_player_who_left_is_in_that_rounds_result_even_across_a_restart_and_in_no_other) {
    served server = SERVE("--bots", "1");
    for (int i = 0; i < 3; i++) {
        double ship = number_at(ADMIN(&server, "{'cmd': 'join', 'name': 'Ada', 'user': 'u7', 'team': 2}"), "id");
        ADMIN(&server, "{'cmd': 'leave', 'ship': %.0f}", ship);
    }
    double stayer = number_at(ADMIN(&server, "{'cmd': 'join', 'name': 'Bo', 'user': 'u8'}"), "id");
    serve_stop(&server);
    server = SERVE("--data", server.data, "--bots", "0", "--paused");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 2}");
    console listener = subscribe(&server);
    ADMIN(&server, "{'cmd': 'end_round'}");
    ADMIN(&server, "{'cmd': 'leave', 'ship': %.0f}", stayer);
    ADMIN(&server, "{'cmd': 'resume'}");
    const json_node *heard = console_read(&listener);
    console_close(&listener);
    cr_assert_eq(count_at(heard, "users"), 2);
    cr_assert_str_eq(text_at(heard, "users.0.user"), "u8");
    cr_assert_str_eq(text_at(heard, "users.1.user"), "u7");
    cr_assert(flag_at(heard, "users.1.left") && number_at(heard, "users.1.team") == 2);

    ADMIN(&server, "{'cmd': 'new_round'}");
    cr_assert_eq(count_at(end_round(&server), "users"), 0);
    serve_stop_and_verify(&server);
}

Test(results, a_summary_keeps_its_columns_when_a_report_divides_by_zero) {
    const char *mode =
        mode_file_with("game.lua", "function on.round_start() report{ratio = 1 / 0} cmd.end_round{} end");
    outcome result = RUN(ORRERY, "run", "--mode", mode, "--bots", "1", "--seeds", "1..1", "--summary");
    assert_exits(result, 0);
    assert_contains(result.out, "  1.8e+308\n");
}
