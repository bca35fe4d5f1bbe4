#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "tests/support/guest.h"

TestSuite(control, .timeout = TIMEOUT_S);

static const json_node *next_event(console *line, const char *name) {
    for (const json_node *event; (event = console_read(line));)
        if (node_at(event, "event") && strcmp(text_at(event, "event"), name) == 0) return event;
    cr_assert_fail("no %s event came", name);
    return NULL;
}

static console subscribe(const served *server, const char *more) {
    console line = console_open(server);
    console_send(&line, "{'cmd': 'subscribe'%s}", more);
    serve_expect_ok(console_read(&line));
    return line;
}

static const char *const every_command[][8] = {
    {"join", "name=123"},
    {"input", "ship=1", "move_x=-127", "fire=true"},
    {"magnet", "ship=1"},
    {"place_ship", "ship=1", "x=500", "y=600"},
    {"set_ship", "ship=1", "damage=2"},
    {"give_xp", "ship=1", "amount=60"},
    {"hurt", "ship=1", "amount=1"},
    {"spawn_orb", "x=900", "y=700", "amount=5"},
    {"spawn_roid", "x=100", "y=300"},
    {"spawn_asteroid", "x=3000", "y=3000", "radius=30"},
    {"spawn_bullet", "x=10", "y=10", "vx=100"},
    {"add_terrain", "id=7", "x=2000", "y=2000", "verts=[[0,0],[50,0],[0,50]]"},
    {"remove", "kind=terrain", "id=7"},
    {"clear_terrain"},
    {"seal_arena", "x=3000", "y=2000"},
    {"clear_walls"},
    {"clear_orbs"},
    {"compress"},
    {"new_round"},
    {"emit", "emitter=compress", "x=1", "y=1"},
    {"set", "key=orbs.magnet_range", "value=150"},
    {"seal_arena", "keep=true"},
    {"open_arena"},
    {"set", "key=actors.grunt.hp", "value=20"},
    {"spawn_actor", "type=grunt", "x=100", "y=100"},
    {"set_actor", "id=1", "team=2"},
    {"heal", "actor=1", "amount=5"},
    {"push", "ship=1", "vx=50"},
    {"adjust_ship", "ship=1", "damage=0.5"},
    {"set", "key=effects.slow.speed", "value=0.5"},
    {"set", "key=abilities.zap.ammo", "value=mana"},
    {"add_effect", "ship=1", "effect=slow"},
    {"remove_effect", "ship=1", "effect=slow"},
    {"give_ammo", "ship=1", "ammo=mana", "amount=3"},
    {"set_ship", "ship=1", "weapon=", "ability1=zap"},
    {"use", "actor=1", "ability=zap"},
    {"blast", "x=100", "y=100", "amount=50"},
    {"add_zone", "name=base", "radius=100"},
    {"set_zone", "id=5", "radius=50", "seconds=2"},
    {"set_object", "id=1", "solid=false"},
    {"show", "key=wave", "text=Wave 1"},
    {"announce", "text=Go"},
    {"ask", "ship=1", "key=pick", "choices=[\"a\", \"b\"]"},
    {"choose", "ship=1", "key=pick", "choice=2"},
    {"set", "key=ship.auto_respawn", "value=false"},
    {"hurt", "ship=1", "amount=1000"},
    {"respawn", "ship=1"},
    {"save", "ship=1", "data={\"gold\": 5}"},
    {"speak", "ship=1", "text=Hello"},
    {"say", "text=Welcome"},
    {"sound", "sound=bang"},
    {"set_camera", "x=5", "y=5"},
    {"set_round", "open=true"},
    {"add_score", "team=1"},
    {"end_round", "team=1", "text=Won"},
    {"leave", "1"},
};

Test(control, every_world_command_works_from_ctl_and_the_log_replays_without_it) {
    served server = SERVE("--map", (SOURCE_ROOT "/tests/replays/sources/crypt.tmx"), "--set", "map.scale=10", "--set",
                          "sounds.bang.file=stock:shot", "--set", "ring.count=99");
    for (size_t i = 0; i < COUNT_OF(every_command); i++) {
        const char *const *words = every_command[i];
        outcome done = CTL(&server, words[0], words[1], words[2], words[3], words[4]);
        cr_assert_eq(done.code, 0, "%s: %s", words[0], done.err);
        assert_contains(RUN(ORRERY, "ctl", "help").out, text_of("\n  %s", words[0]));
    }
    serve_stop_and_verify(&server);
    const char *script = RUN(ORRERY, "log", "export", serve_log(&server, "main")).out;
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        assert_contains(script, text_of("\"cmd\":\"%s\"", orr_command_schema(type)->name));
}

Test(control, a_command_answers_with_its_id_or_its_refusal) {
    served server = SERVE(EMPTY_WORLD);
    double id = number_at(ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 9, 'y': 7, 'amount': 5}"), "id");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.orbs.0.id"), id);
    assert_contains(CTL(&server, "join", "ship=40").out, "id: 40\n");
    assert_contains(CTL(&server, "--json", "join", "ship=41").out, "\"id\":41}");
    outcome refused = CTL(&server, "give_xp", "ship=9", "amount=1");
    cr_assert_eq(refused.code, 2);
    cr_assert_str_empty(refused.out);
    assert_contains(refused.err, "ship 9");
    serve_stop_and_verify(&server);
}

Test(control, a_bad_request_is_explained_and_the_connection_goes_on) {
    static const char *const cases[][2] = {
        {"{'cmd': 'stauts'}", "did you mean 'status'"},
        {"{'cmd': 'step', 'tiks': 2}", "did you mean 'ticks'"},
        {"{'cmd': 'step', 'ticks': -2}", "only step forwards"},
        {"{'cmd': 'spawn_orb', 'x': 'far', 'y': 1}", "x"},
        {"{'cmd': 'seek', 'tick': 2}", "not a replay"},
        {"{'cmd': 'players', 'room': 'nowhere'}", "no room 'nowhere'"},
        {"{'cmd': 'subscribe', 'events': ['deaht']}", "did you mean 'death'"},
        {"{'cmd': 'set', 'key': 'world.tick_rate', 'value': 30}", "world.tick_rate"},
        {"{'cmd': 'reload', 'room': 'main'}", "the whole server"},
        {"{'cmd': 'stop', 'room': 'main'}", "the whole server"},
        {"{'cmd': 'bots'}", "bots needs count"},
        {"{'room': 'main'}", "cmd"},
        {"[1]", "object"},
        {"{'cmd': ", ""},
        {"\xff\xfe", ""},
    };
    served server = SERVE(EMPTY_WORLD);
    console line = console_open(&server);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        console_send(&line, "%s", cases[i][0]);
        const char *reason = text_at(console_read(&line), "error");
        cr_assert_str_not_empty(reason, "%s", cases[i][0]);
        assert_contains(reason, cases[i][1]);
    }
    console_send(&line, "%02000000d", 1);
    assert_contains(text_at(console_read(&line), "error"), "1048576 bytes");
    cr_assert_null(console_read(&line));
    console_close(&line);
    serve_stop(&server);
}

Test(control, requests_sent_together_share_a_tick_and_are_answered_in_order) {
    served server = SERVE(EMPTY_WORLD);
    console line = console_open(&server);
    console_send(&line, "{'cmd': 'join', 'ref': 0}\r\n\n{'cmd': 'hurt', 'ship': 5, 'amount': 1, 'ref': 1}\n"
                        "{'cmd': 'give_xp', 'ship': 1, 'amount': 7, 'ref': 2}\n{'cmd': 'nonsense', 'ref': 3}\n"
                        "{'cmd': 'dump', 'ref': 4}");
    shutdown(line.socket, SHUT_WR);
    const json_node *replies[5];
    for (int i = 0; i < 5; i++) cr_assert_eq(number_at(replies[i] = console_read(&line), "ref"), i);
    cr_assert_eq(number_at(replies[0], "tick"), number_at(replies[2], "tick"));
    cr_assert(!flag_at(replies[1], "ok") && !flag_at(replies[3], "ok"));
    cr_assert_eq(number_at(replies[4], "dump.ships.0.xp"), 7);
    cr_assert_null(console_read(&line));
    console_close(&line);
    serve_stop(&server);
}

Test(control, pause_step_and_resume_move_time_exactly) {
    served server = SERVE("--bots", "2");
    guest *watcher = JOIN(&server, .spectate = true);
    int64_t paused_at = (int64_t)number_at(ADMIN(&server, "{'cmd': 'pause'}"), "tick");
    cr_assert(guest_expect(watcher, WIRE_PLAYBACK)->state->playback.paused);
    cr_assert_str_eq(CTL(&server, "step", "500").out, text_of("tick: %d\n", (int)paused_at + 500));
    guest_await_tick(watcher, paused_at + 500);
    cr_assert_eq(serve_tick(&server), paused_at + 500);
    ADMIN(&server, "{'cmd': 'resume'}");
    guest_await_tick(watcher, paused_at + 505);
    cr_assert_not(watcher->state->playback.paused);
    serve_stop_and_verify(&server);
}

Test(control, a_paused_room_answers_at_once_and_applies_the_same_at_its_next_step) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'join'}"), "id"), 1);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'join'}"), "id"), 2);
    assert_contains(REFUSAL(&server, "{'cmd': 'give_xp', 'ship': 3, 'amount': 5}"), "ship 3");
    ADMIN(&server, "{'cmd': 'join'}");
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 2, 'amount': 5}");
    cr_assert_eq(serve_tick(&server), 0);
    ADMIN(&server, "{'cmd': 'step'}");
    cr_assert_eq(number_at(dumped_ship(&server, 2), "xp"), 5);
    cr_assert_eq(number_at(dumped_ship(&server, 3), "xp"), 0);
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 3, 'amount': 9}");
    serve_stop_and_verify(&server);
    server = SERVE(EMPTY_WORLD, "--data", server.data);
    cr_assert_eq(number_at(dumped_ship(&server, 3), "xp"), 9, "what was answered must survive a stop");
    serve_stop(&server);
}

Test(control, a_script_piped_to_ctl_gives_the_same_world_as_orrery_run) {
    static const char script[] = "{\"tick\": 0, \"cmd\": \"join\", \"name\": \"ada\"}\n"
                                 "{\"tick\": 20, \"cmd\": \"input\", \"ship\": 1, \"move_x\": 90, \"fire\": true}\n"
                                 "{\"tick\": 75, \"cmd\": \"spawn_orb\", \"x\": 900, \"y\": 700, \"amount\": 5}\n";
    served server = SERVE("--paused");
    outcome piped = process_run(WORDS(ORRERY, "ctl", "--data", server.data, "-"),
                                text_of("%s{\"cmd\": \"step\", \"ticks\": 100}", script));
    cr_assert_eq(piped.code, 0, "%s", piped.err);
    outcome offline = RUN(ORRERY, "run", "--script", temp_file("script.jsonl", script), "--ticks", "100", "--dump");
    cr_assert_str_eq(CTL(&server, "dump").out, offline.out);
    assert_contains(REFUSAL(&server, "{'cmd': 'compress', 'tick': 99}"), "has passed");
    serve_stop_and_verify(&server);
}

Test(control, the_live_config_shows_a_set_and_is_a_valid_config_file) {
    served server = SERVE(NULL);
    cr_assert_eq(CTL(&server, "set", "orbs.magnet_range=150.25", "ship.pvp=true").code, 0);
    cr_assert_eq(CTL(&server, "bots", "3").code, 0);
    const json_node *live = ADMIN(&server, "{'cmd': 'config'}");
    cr_assert(number_at(live, "config.orbs.magnet_range") == 150.25 && flag_at(live, "config.ship.pvp"));
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players") == 3);
    outcome checked = RUN(ORRERY, "config", temp_file("live.json", CTL(&server, "config").out));
    cr_assert_eq(checked.code, 0, "%s", checked.err);
    assert_contains(CTL(&server, "set", "orbs.magnet_rnage=1").err, "orbs.magnet_range");
    serve_stop_and_verify(&server);
}

Test(control, messages_pass_both_ways_and_never_reach_the_log) {
    served server = SERVE(EMPTY_WORLD);
    console line = subscribe(&server, ", 'events': ['message']");
    guest *player = JOIN(&server, .name = "ada"), *watcher = JOIN(&server, .spectate = true);
    buffer frame = {0};
    wire_write_message(&frame, "buy\n\"shield\"");
    guest_send_frames(player, &frame);
    const json_node *heard = console_read(&line);
    cr_assert_str_eq(text_at(heard, "text"), "buy\n\"shield\"");
    cr_assert_eq(number_at(heard, "ship"), 1);
    cr_assert_str_eq(CTL(&server, "message", "ship=1", "text=42").out, "sent: 1\n");
    cr_assert_str_eq(CTL(&server, "message", "to all").out, "sent: 2\n");
    cr_assert_str_eq(guest_expect(player, WIRE_MESSAGE)->state->message, "42");
    cr_assert_str_eq(guest_expect(watcher, WIRE_MESSAGE)->state->message, "to all");
    console_close(&line);
    serve_stop(&server);
    cr_assert_null(strstr(RUN(ORRERY, "log", "export", serve_log(&server, "main")).out, "buy"));
}

Test(control, ctl_subscribe_prints_the_chosen_events_until_the_server_stops) {
    served server = SERVE(EMPTY_WORLD);
    process follower =
        process_start(WORDS(ORRERY, "ctl", "--data", server.data, "--json", "subscribe", "level_up,leave"));
    process_await(&follower, "\"ok\":true");
    ADMIN(&server, "{'cmd': 'join'}");
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 1, 'amount': 50}");
    serve_stop(&server);
    outcome followed = process_wait(&follower);
    cr_assert_eq(followed.code, 0);
    assert_contains(followed.out, "\"event\":\"level_up\"");
    cr_assert_null(strstr(followed.out, "\"join\""));
}

Test(control, a_subscriber_that_stops_reading_loses_events_and_is_told_how_many) {
    enum { EMITS = 8000 };
    served server = SERVE(EMPTY_WORLD, "--set", "server.control_backlog_bytes_max=4096");
    console deaf = subscribe(&server, "");
    buffer emits = {0};
    for (int i = 0; i < EMITS; i++)
        buffer_append_text(&emits, "{\"cmd\":\"emit\",\"emitter\":\"compress\",\"x\":1,\"y\":1}\n");
    cr_assert_eq(process_run(WORDS(ORRERY, "ctl", "--data", server.data, "-"), buffer_text(&emits)).code, 0);
    buffer_free(&emits);
    serve_await_ticks(&server, 2);
    double delivered = 0, dropped = 0;
    while (delivered + dropped < EMITS) {
        const json_node *event = console_read(&deaf);
        delivered += strcmp(text_at(event, "event"), "emit") == 0;
        if (strcmp(text_at(event, "event"), "dropped") == 0) dropped += number_at(event, "count");
    }
    cr_assert(dropped > 0 && delivered + dropped == EMITS);
    ADMIN(&server, "{'cmd': 'join'}");
    next_event(&deaf, "join");
    console_close(&deaf);
    serve_stop(&server);
}

Test(control, connections_are_limited_and_a_subscriber_that_left_frees_its_place) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.control_connections_max=2");
    console first = subscribe(&server, ""), second = subscribe(&server, "");
    assert_contains(CTL(&server, "status").err, "server.control_connections_max");
    console_close(&first);
    AWAIT(CTL(&server, "status").code == 0);
    console_close(&second);
    serve_stop(&server);
}

Test(control, a_scheduled_command_that_is_refused_when_its_tick_comes_is_an_event) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    console line = subscribe(&server, ", 'events': ['refused']");
    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 9, 'y': 9, 'tick': 2, 'ref': 'fine'}");
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 9, 'tick': 3, 'ref': 'doomed'}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 5}");
    const json_node *event = next_event(&line, "refused");
    cr_assert_eq(number_at(event, "tick"), 3);
    cr_assert_str_eq(text_at(event, "ref"), "doomed");
    cr_assert_str_eq(text_at(event, "error"), "there is no ship 9");
    console_close(&line);
    assert_contains(serve_stop_and_verify(&server).err, "a command for tick 3 was refused");
}

Test(control, a_file_of_commands_plays_the_same_with_comments_and_in_utf_16) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    const char *file = temp_file("orbs.jsonl", "// An orb\r\n{\"cmd\": \"spawn_orb\", \"x\": 9, \"y\": 9}\r\n");
    const char *pipeline = "iconv -t $3 \"$2\" | \"$0\" ctl --data \"$1\" -";
    cr_assert_str_eq(RUN("sh", "-c", pipeline, ORRERY, server.data, file, "UTF-8").out,
                     "{\"ok\":true,\"tick\":0,\"id\":1}\n");
    cr_assert_str_eq(RUN("sh", "-c", pipeline, ORRERY, server.data, file, "UTF-16").out,
                     "{\"ok\":true,\"tick\":0,\"id\":2}\n");
    assert_contains(REFUSAL(&server, "{'ticks': 5}"), "`orrery run`");
    assert_contains(REFUSAL(&server, "{'tick': 9, 'expect': 'tick', 'min': 1}"), "`orrery test`");
    serve_stop(&server);
}

Test(control, an_endless_line_is_not_gathered_while_a_reply_is_owed) {
    served server = SERVE(EMPTY_WORLD);
    console line = console_open(&server);
    console_send(&line, "{'cmd': 'step', 'ticks': 1000000000}");
    setsockopt(line.socket, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_usec = 500000}, sizeof(struct timeval));
    static const char filler[65536] = "x";
    size_t sent = 0;
    for (ssize_t size; sent < 8000000 && (size = send(line.socket, filler, sizeof filler, MSG_NOSIGNAL)) > 0;)
        sent += (size_t)size;
    cr_assert_lt(sent, 8000000);
    ADMIN(&server, "{'cmd': 'pause'}");
    serve_expect_ok(console_read(&line));
    assert_contains(text_at(console_read(&line), "error"), "a line is over the limit");
    console_close(&line);
    serve_stop(&server);
}

Test(control, setting_a_server_setting_says_how_it_is_done) {
    outcome refused = RUN(ORRERY, "ctl", "--data", temp_folder(), "set", "server.grace_s=3");
    cr_assert_eq(refused.code, 2);
    assert_contains(refused.err, "config file, and reload");
}

Test(control, piped_requests_that_the_server_never_answers_are_a_failure) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    const char *file = temp_file("steps.jsonl", "{\"cmd\": \"pause\"}\n\n{\"cmd\": \"step\", \"ticks\": 1000000000}");
    process caller = process_start(WORDS("sh", "-c", "\"$0\" ctl --data \"$1\" - <\"$2\"", ORRERY, server.data, file));
    AWAIT(serve_tick(&server) > 0);
    kill(server.process.pid, SIGKILL);
    process_wait(&server.process);
    outcome result = process_wait(&caller);
    cr_assert_eq(result.code, 3);
    assert_contains(result.err, "1 of 2 requests");
}

Test(control, the_socket_is_its_owner_s_alone_and_works_in_a_deep_folder) {
    const char *deep = text_of("%s/%0150d", temp_folder(), 0), *path = text_of("%s/control.sock", deep);
    process server = process_start(WORDS(ORRERY, "serve", "--listen", "127.0.0.1:0", "--http", "off", "--data", deep));
    process_await(&server, "logs, control:");
    struct stat about;
    cr_assert(stat(path, &about) == 0 && (about.st_mode & 0777) == 0600);
    cr_assert_str_eq(RUN(ORRERY, "ctl", "--data", deep, "stop").out, "ok\n");
    cr_assert_eq(process_wait(&server).code, 0);
    outcome absent = RUN(ORRERY, "ctl", "--data", deep, "status");
    cr_assert_eq(absent.code, 3);
    assert_contains(absent.err, "no server is running");
}

Test(control, the_example_director_runs_a_whole_match_and_the_log_replays_without_it) {
    served server = SERVE("--bots", "3", "--paused");
    guest *watcher = JOIN(&server, .spectate = true, .snapshot_rate = 0.1);
    const char *program = SOURCE_ROOT "/scripts/director.py";
    process director = process_start(
        WORDS(program, "--data", server.data, "--waves", "2", "--wave-seconds", "10", "--fight-seconds", "10"));
    process_await(&director, "Wave 1");
    for (int steps = 0; process_running(&director); steps++) {
        cr_assert_lt(steps, 2000, "the director never finished");
        ADMIN(&server, "{'cmd': 'step', 'ticks': 20}");
    }
    outcome directed = process_wait(&director);
    cr_assert_eq(directed.code, 0, "%s", directed.err);
    assert_contains(guest_expect(watcher, WIRE_MESSAGE)->state->message, "Wave 1");
    serve_stop_and_verify(&server);
    const char *script = RUN(ORRERY, "log", "export", serve_log(&server, "main")).out;
    static const char *const traces[] = {"spawn_asteroid", "set_ship", "seal_arena", "ship.pvp\",\"value\":true",
                                         "clear_walls"};
    for (size_t i = 0; i < COUNT_OF(traces); i++) cr_assert_not_null(strstr(script, traces[i]), "no %s", traces[i]);
}
