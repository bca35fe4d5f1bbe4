#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/logs.h"
#include "tests/support/web.h"
#include "tests/support/world.h"

TestSuite(recovery, .timeout = TIMEOUT_S);

#define TICKS_PER_S 60

static int64_t tick_of(const served *server, const char *room) {
    return (int64_t)number_at(ADMIN(server, "{'cmd': 'status', 'room': '%s'}", room), "tick");
}

/* Joins, or reclaims with the token in `hello`, where it leaves the newest. Returns the ship's id. */
static const char *play(const served *server, wire_hello *hello) {
    int fd = ws_open(server->http);
    ws_send_hello(fd, *hello);
    msgpack_object welcome = ws_await(fd, WIRE_WELCOME);
    snprintf(hello->token, sizeof hello->token, "%s", ws_member(welcome, "token"));
    ws_send(fd, WS_FINAL | WS_BINARY, "\x96\x03\x01\x40\x20\0\1", 7);
    return ws_member(welcome, "ship");
}

static served serve_rotating(const char *data) {
    return SERVE("--data", data, "--bots", "4", "--set", "server.keyframe_interval_s=0.5", "--set",
                 "server.rotate_s=1.5", "--set", "server.grace_s=600");
}

/* ORRERY_TEST_KILLS raises the count; .ci/run asks for 50. */
Test(recovery, kill_9_at_random_moments_loses_under_a_second_and_no_ship) {
    const char *wanted = getenv("ORRERY_TEST_KILLS");
    long kills = wanted ? strtol(wanted, NULL, 10) : 3;
    const char *rooms[] = {"main", "side"};
    served server = serve_rotating(temp_folder());
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'bots': 2}");
    wire_hello hello = {.name = "ada"};
    const char *ship = play(&server, &hello);
    serve_await_ticks(&server, TICKS_PER_S);

    unsigned random = 1;
    int64_t most_lost = 0;
    for (long i = 0; i < kills; i++) {
        usleep((unsigned)rand_r(&random) % 2000000);
        int64_t reached[] = {tick_of(&server, rooms[0]), tick_of(&server, rooms[1])};
        process_stop(&server.process, SIGKILL);
        if (i % 3 == 2) { /* And once more while it is starting. */
            process starting = process_start(WORDS(ORRERY, "serve", "--data", server.data, "--bots", "4", "--listen",
                                                   "127.0.0.1:0", "--http", "off"));
            usleep((unsigned)rand_r(&random) % 60000);
            process_stop(&starting, SIGKILL);
        }

        server = serve_rotating(server.data);
        for (size_t r = 0; r < COUNT_OF(rooms); r++) {
            const char *resumed = process_await(&server.process, text_of("[%s] resumed at tick ", rooms[r]));
            int64_t lost = reached[r] - strtoll(resumed, NULL, 10);
            cr_assert_leq(lost, TICKS_PER_S, "kill %ld lost %d ticks of %s", i, (int)lost, rooms[r]);
            most_lost = lost > most_lost ? lost : most_lost;
        }
        cr_assert_str_eq(play(&server, &hello), ship);
        assert_int(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players"), 5);
    }
    serve_stop(&server);
    for (size_t r = 0; r < COUNT_OF(rooms); r++) {
        recorded_logs logs = verify_logs(text_of("%s/rooms/%s", server.data, rooms[r]));
        assert_unbroken(&logs);
    }
    if (wanted) printf("%ld kills lost at most %d ticks each\n", kills, (int)most_lost);
}

/* ASan would otherwise insist on being the first library. */
#define ON_A_SLOW_DISK                                                              \
    "env", ("LD_PRELOAD=" BUILD_ROOT "/tests/server/daemon/store/libslow-sync.so"), \
        "ASAN_OPTIONS=verify_asan_link_order=0"

Test(recovery, kill_9_loses_under_a_second_of_64_rooms_on_a_disk_that_is_slow_to_sync) {
    enum { ROOMS = 64, RATE = 10 };
    served server = serve_start(WORDS(ON_A_SLOW_DISK, ORRERY, "serve", "--set", "server.keyframe_interval_s=0.5",
                                      "--set", "server.rooms_max=65", "--set", "world.tick_rate=10"));
    for (int i = 0; i < ROOMS; i++) ADMIN(&server, "{'cmd': 'create', 'name': 'r%d'}", i);
    AWAIT(tick_of(&server, "r63") >= 3 * RATE);
    int64_t reached[ROOMS];
    for (int i = 0; i < ROOMS; i++) reached[i] = tick_of(&server, text_of("r%d", i));
    process_stop(&server.process, SIGKILL);
    for (int i = 0; i < ROOMS; i++) {
        int64_t kept = verify_logs(text_of("%s/rooms/r%d", server.data, i)).items[0].last_tick;
        cr_assert_lt(reached[i] - kept, RATE, "r%d lost %d ticks", i, (int)(reached[i] - kept));
    }
}

Test(recovery, a_failed_sync_begins_a_new_log_with_no_gap_and_fails_the_stop) {
    served server =
        serve_start(WORDS(ON_A_SLOW_DISK, "SYNC_FAILS=1", ORRERY, "serve", "--set", "server.keyframe_interval_s=0.1"));
    assert_contains(process_await(&server.process, "cannot sync"), "Input/output error");
    AWAIT(count_logs(server.data) >= 2);
    assert_int(process_stop(&server.process, SIGTERM).code, 3);
    recorded_logs logs = verify_logs(server.data);
    assert_unbroken(&logs);
}

Test(recovery, a_stop_that_cannot_save_the_last_ticks_says_so_and_fails) {
    served server = SERVE("--bots", "2");
    process_await(&server.process, "recording to");
    serve_await_ticks(&server, 60);
    size_t size;
    file_contents(serve_log(&server, "main"), &size);
    /* No file may grow, which is a full disk as far as the server can tell. Its messages are shorter than its log. */
    RUN("prlimit", text_of("--pid=%d", server.process.pid), text_of("--fsize=%zu", size));
    process_await(&server.process, "not recording");
    outcome stopped = process_stop(&server.process, SIGTERM);
    assert_int(stopped.code, 3);
    assert_contains(stopped.err, "[main] stopped without saving its last ticks");
}

static outcome try_to_serve(const char *data) {
    return RUN(ORRERY, "serve", "--data", data, "--listen", "127.0.0.1:0", "--http", "off");
}

Test(recovery, two_servers_cannot_share_a_folder) {
    served server = SERVE(NULL);
    outcome second = try_to_serve(text_of("%s/.", server.data));
    assert_int(second.code, 2);
    assert_contains(second.err, text_of("in use by another server (process %d)", server.process.pid));
    serve_await_ticks(&server, 1);
    serve_stop_and_verify(&server);
    assert_int(count_logs(server.data), 1);
}

Test(recovery, a_folder_that_is_deleted_moved_or_replaced_stays_the_first_servers) {
    const char *changes[] = {
        "until rm -rf above; do :; done",
        "mv above/data moved",
        "mv above/data old && cp -r old above/data",
        "mv above/data older && mkdir other && ln -s ../other above/data",
    };
    const char *data = temp_path("above/data"), *secret = temp_path("above/data/secret");
    served server = SERVE("--data", data);
    RUN("cp", secret, temp_path("secret"));
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        process_await(&server.process, "recording to");
        kill(server.process.pid, SIGSTOP); /* So that it cannot make up for the change in time. */
        assert_int(RUN("sh", "-c", text_of("cd %s && %s", temp_path(""), changes[i])).code, 0);
        outcome second = try_to_serve(data);
        kill(server.process.pid, SIGCONT);
        assert_int(second.code, 2);
        assert_contains(second.err, text_of("in use by another server (process %d)", server.process.pid));
        size_t before = i == 2;
        AWAIT(access(text_of("%s/rooms/main", data), F_OK) == 0 && count_logs(text_of("%s/", data)) > before);
    }
    serve_stop(&server);
    assert_int(RUN("cmp", secret, temp_path("secret")).code, 0);
}

static const char *damage_log(const served *stopped, const char *room) {
    const char *log = serve_log(stopped, room);
    flip_bit_in_middle(log);
    RUN("cp", log, temp_path("copy"));
    return log;
}

Test(recovery, a_server_with_no_room_that_it_can_resume_says_why_and_changes_nothing) {
    served server = SERVE("--bots", "2");
    serve_await_ticks(&server, 30);
    serve_stop(&server);
    const char *log = damage_log(&server, "main");
    outcome refused = try_to_serve(server.data);
    assert_int(refused.code, 2);
    assert_contains(refused.err, log);
    cr_assert_null(strstr(refused.err, "--fresh"));
    assert_int(count_logs(server.data), 1);
    assert_int(RUN("cmp", log, temp_path("copy")).code, 0);
}

Test(recovery, a_damaged_room_stays_closed_with_its_files_until_the_operator_acts_and_the_others_are_served) {
    const char *config =
        temp_file("c.json", "{\"rooms\": {\"main\": {}, \"duel\": {}}, \"server\": {\"rooms_on_join\": 1}}");
    served server = SERVE("--config", config, "--bots", "2");
    wire_hello hello = {0};
    play(&server, &hello);
    serve_await_ticks(&server, 30);
    serve_stop(&server);
    const char *log = damage_log(&server, "main");

    server = SERVE("--data", server.data, "--config", config, "--bots", "2");
    process_await(&server.process, log);
    process_await(&server.process, "[duel] resumed at tick");
    assert_contains(RUN(ORRERY_CLIENT, "swarm", server.listen, "--clients", "1", "--seconds", "0.2").err, "is closed");
    ADMIN(&server, "{'cmd': 'reload'}");
    const json_node *status = ADMIN(&server, "{'cmd': 'status'}");
    cr_assert_str_eq(text_at(status, "damaged.0"), "main");
    assert_int(count_at(status, "rooms"), 1);
    assert_int(count_logs(text_of("%s/rooms/main", server.data)), 1);

    ADMIN(&server, "{'cmd': 'create', 'name': 'main'}");
    assert_int(count_at(ADMIN(&server, "{'cmd': 'status'}"), "damaged"), 0);
    wire_hello newcomer = {0};
    const char *newcomers_ship = play(&server, &newcomer);
    cr_assert_str_neq(play(&server, &hello), newcomers_ship, "a token of the old match took a ship in the new one");
    serve_stop(&server);
    assert_int(RUN("cmp", log, temp_path("copy")).code, 0);
}

Test(recovery, no_player_can_begin_a_damaged_copy_anew_and_status_names_it) {
    const char *config = temp_file("c.json", "{\"rooms\": {\"duel\": {\"copies\": 2}}}");
    served server = SERVE("--config", config);
    ADMIN(&server, "{'cmd': 'create', 'name': 'duel-2'}");
    serve_stop(&server);
    damage_log(&server, "duel-2");

    server = SERVE("--data", server.data, "--config", config);
    outcome player = RUN(ORRERY_CLIENT, "swarm", server.listen, "--room", "duel-2", "--clients", "1", "--seconds", "1");
    assert_contains(player.err, "is closed");
    assert_contains(RUN(ORRERY, "ctl", "--data", server.data, "status").out, "damaged: 1\n  duel-2\n");
    serve_stop(&server);
}

Test(recovery, a_match_that_was_set_aside_resumes_though_the_one_that_took_its_room_was_closed) {
    served server = SERVE("--mode", "teams");
    ADMIN(&server, "{'cmd': 'create', 'name': 'cup'}");
    double tick = number_at(ADMIN(&server, "{'cmd': 'step', 'room': 'cup', 'ticks': 7}"), "tick");
    serve_stop(&server);
    server = SERVE("--data", server.data);
    ADMIN(&server, "{'cmd': 'create', 'name': 'cup'}");
    ADMIN(&server, "{'cmd': 'close', 'name': 'cup'}");
    serve_stop(&server);

    server = SERVE("--data", server.data, "--mode", "teams");
    assert_int(number_at(ADMIN(&server, "{'cmd': 'status', 'room': 'cup'}"), "tick"), tick);
    ADMIN(&server, "{'cmd': 'close', 'name': 'cup'}");
    serve_stop(&server);
    server = SERVE("--data", server.data, "--mode", "teams");
    assert_int(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms"), 1);
    serve_stop_and_verify(&server);
}

Test(recovery, a_new_log_that_a_power_cut_left_as_zeros_is_passed_over) {
    static const char *const bytes_kept[] = {"0", "100"};
    served server = SERVE("--bots", "2");
    int64_t tick = (int64_t)number_at(ADMIN(&server, "{'cmd': 'step', 'ticks': 5}"), "tick");
    serve_stop(&server);
    for (size_t i = 0; i < COUNT_OF(bytes_kept); i++) {
        const char *log = text_of("%s/rooms/main/0001%zu0-20270105T180000Z.orrlog", server.data, i);
        RUN("cp", serve_log(&server, "main"), log);
        RUN("truncate", "-s", bytes_kept[i], log);
        RUN("truncate", "-s", "20000", log);
        server = SERVE("--data", server.data, "--bots", "2");
        assert_int(serve_tick(&server), tick);
        assert_contains(serve_stop(&server).err, "passing over it");
    }
}

static double room_metric(const served *server, const char *name) {
    return web_metric(server->metrics, text_of("orrery_%s{room=\"main\"}", name));
}

Test(recovery, a_full_disk_is_loud_the_match_goes_on_and_recording_comes_back) {
    /* A real file system of 2 MiB, which only the server's own mount namespace has. */
    const char *data = temp_folder();
    const char *script = text_of("mount -t tmpfs -o size=2m none %s && exec \"$@\"", data);
    if (RUN("unshare", "-rm", "sh", "-c", script, "sh", "true").code != 0) cr_skip_test("no mount namespaces");
    served server = {.process = process_start(
                         WORDS("unshare", "-rm", "sh", "-c", script, "sh", ORRERY, "serve", "--data", data, "--bots",
                               "8", "--listen", "127.0.0.1:0", "--http", "off", "--metrics", "127.0.0.1:0", "--set",
                               "server.keyframe_interval_s=0.1", "--set", "server.sleep_empty=false"))};
    process_await(&server.process, "recording to");
    process_await(&server.process, "logs, control:");
    server.data = text_of("/proc/%d/root%s", server.process.pid, data);
    server.metrics = text_at(ADMIN(&server, "{'cmd': 'status'}"), "metrics");

    const char *filler = text_of("%s/filler", server.data);
    RUN("dd", "if=/dev/zero", text_of("of=%s", filler), "bs=4096", "count=512");
    assert_contains(process_await(&server.process, "error [main] not recording"), "No space left on device");
    AWAIT(room_metric(&server, "log_errors_total") >= 2 && room_metric(&server, "log_lost_ticks_total") > 0);
    assert_int(room_metric(&server, "recording"), 0);
    assert_contains(web_get(server.metrics, "/healthz"), " 200 ");

    unlink(filler);
    process_await(&server.process, "recording again");
    AWAIT(room_metric(&server, "recording") == 1);
    serve_await_ticks(&server, 40);
    recorded_logs logs = verify_logs(server.data);
    cr_assert_gt(logs.items[logs.count - 1].first_tick, logs.items[0].last_tick);
    serve_stop(&server);
}

Test(recovery, the_server_rotates_and_deletes_as_configured) {
    served server = SERVE("--bots", "2", "--set", "server.rotate_s=0.1", "--set", "server.keep_files=2");
    process_await(&server.process, "deleted the old log");
    serve_stop(&server);
    recorded_logs logs = verify_logs(server.data);
    assert_int(logs.count, 2);
    cr_assert_gt(logs.items[0].first_tick, 0);
    assert_unbroken(&logs);
}
