/* Rooms do not hold each other up, and cost nothing at rest. */
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/guest.h"

TestSuite(threads, .timeout = TIMEOUT_S);

#define STICKY_CONFIG(more) temp_file("config.json", "{\"rooms\": {\"main\": {}, \"sticky\": {}}" more "}")

static served serve_with_a_stuck_room(void) {
    served server = serve_start(WORDS("env", text_of("LD_PRELOAD=%s/tests/server/daemon/room/libstick.so", BUILD_ROOT),
                                      "ASAN_OPTIONS=verify_asan_link_order=0",
                                      text_of("STICK_WHILE=%s", temp_path("stick")), ORRERY, "serve", EMPTY_WORLD,
                                      "--config", STICKY_CONFIG(""), "--set", "server.health_timeout_s=0.3"));
    temp_file("stick", "");
    AWAIT(!flag_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.1.healthy"));
    return server;
}

static double magnet_range(const served *server, const char *room) {
    return number_at(ADMIN(server, "{'cmd': 'config', 'room': '%s'}", room), "config.orbs.magnet_range");
}

Test(threads, a_stuck_room_fails_the_health_check_and_holds_up_only_those_who_talk_to_it) {
    served server = serve_with_a_stuck_room();
    console waiting = console_open(&server);
    console_send(&waiting, "{'cmd': 'join', 'room': 'sticky', 'ref': 1}\n{'cmd': 'join', 'ref': 2}");
    guest *latecomer = GREET(&server, .room = "sticky");

    outcome health = RUN(ORRERY, "health", server.http);
    cr_assert_eq(health.code, 1);
    assert_contains(text_of("%s%s", health.out, health.err), "in room 'sticky'");
    cr_assert_eq(metric_value(&server, "orrery_healthy{room=\"sticky\"}"), 0);
    AWAIT(metric_value(&server, "orrery_healthy{room=\"main\"}") == 1);
    guest *player = guest_expect(JOIN(&server, .name = "ada"), WIRE_SNAPSHOT);
    guest_await_tick(player, player->state->tick + 10);

    unlink(temp_path("stick"));
    cr_assert_eq(number_at(serve_expect_ok(console_read(&waiting)), "ref"), 1);
    cr_assert_eq(number_at(serve_expect_ok(console_read(&waiting)), "ref"), 2);
    guest_expect(latecomer, WIRE_WELCOME);
    AWAIT(RUN(ORRERY, "health", server.http).code == 0);
    console_close(&waiting);
    serve_stop_and_verify(&server);
}

Test(threads, a_stuck_room_holds_up_no_ban_and_obeys_it_when_it_moves) {
    served server = serve_with_a_stuck_room();
    guest *here = JOIN(&server, 0), *there = GREET(&server, .room = "sticky");
    guest_sync(JOIN(&server, .spectate = true));
    const json_node *reply = ADMIN(&server, "{'cmd': 'ban', 'address': '127.0.0.1'}");
    assert_contains(text_at(reply, "note"), "room 'sticky' is stuck");
    guest_expect_dismissal(here, "banned", "banned");
    assert_contains(text_at(ADMIN(&server, "{'cmd': 'message', 'room': '*', 'text': 'hi'}"), "note"), "'sticky'");
    unlink(temp_path("stick"));
    guest_expect_dismissal(there, "banned", "banned");
    serve_stop_and_verify(&server);
}

Test(threads, a_reload_that_a_stuck_room_cannot_check_changes_no_room) {
    served server = serve_with_a_stuck_room();
    double before = magnet_range(&server, "main");
    STICKY_CONFIG(", \"orbs\": {\"magnet_range\": 77}");
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "room 'sticky' is stuck");
    unlink(temp_path("stick"));
    serve_await_ticks(&server, 2);
    cr_assert(magnet_range(&server, "main") == before && magnet_range(&server, "sticky") == before);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "changed"), 2);
    AWAIT(magnet_range(&server, "main") == 77 && magnet_range(&server, "sticky") == 77);
    serve_stop_and_verify(&server);
}

Test(threads, a_stop_saves_the_other_rooms_and_gives_up_on_a_stuck_one) {
    served server = serve_with_a_stuck_room();
    ADMIN(&server, "{'cmd': 'join'}");
    outcome stopped = process_stop(&server.process, SIGTERM);
    cr_assert_eq(stopped.code, 3);
    assert_contains(stopped.err, "[sticky] it is stuck");
    server = SERVE(EMPTY_WORLD, "--config", STICKY_CONFIG(""), "--data", server.data);
    cr_assert_not_null(dumped_ship(&server, 1));
    serve_stop_and_verify(&server);
}

/* How many times the thread of the room "main" has waited. */
static long waits(const served *server) {
    const char *folder = text_of("/proc/%d/task", server->process.pid);
    DIR *tasks = opendir(folder);
    long count = -1;
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        if (task->d_name[0] == '.') continue;
        const char *status = RUN("cat", text_of("%s/%s/status", folder, task->d_name)).out;
        const char *line = strstr(status, "\nvoluntary_ctxt_switches:");
        if (line && strstr(status, "room-main")) count = strtol(strchr(line, ':') + 1, NULL, 10);
    }
    if (tasks) closedir(tasks);
    cr_assert_geq(count, 0);
    return count;
}

/* Whether it did not wake while the room "clock" ran for a third of a second. */
static bool rests(const served *server) {
    long before = waits(server);
    const char *ask = "{'cmd': 'status', 'room': 'clock'}";
    double until = number_at(ADMIN(server, "%s", ask), "tick") + 20;
    AWAIT(number_at(ADMIN(server, "%s", ask), "tick") >= until);
    return waits(server) == before;
}

static void start_clock(const served *server) {
    ADMIN(server, "{'cmd': 'create', 'name': 'clock'}");
    JOIN(server, .room = "clock", .spectate = true, .snapshot_rate = 1);
}

Test(threads, a_paused_room_wakes_for_its_mail_and_not_for_a_timer) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    start_clock(&server);
    AWAIT(rests(&server));
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'step'}"), "tick"), 1);
    ADMIN(&server, "{'cmd': 'resume'}");
    serve_await_ticks(&server, 2);
    serve_stop_and_verify(&server);
}

static bool is_asleep(const served *server) {
    return flag_at(ADMIN(server, "{'cmd': 'rooms'}"), "rooms.0.asleep");
}

Test(threads, a_room_is_awake_for_a_subscriber_to_its_world_and_between_a_directors_commands) {
    served server = SERVE_PLAIN(EMPTY_WORLD);
    console follower = console_open(&server);
    console_send(&follower, "{'cmd': 'subscribe', 'events': ['room_opened', 'room_closed']}");
    serve_expect_ok(console_read(&follower));
    ADMIN(&server, "{'cmd': 'dump'}");
    cr_assert(is_asleep(&server));
    console_send(&follower, "{'cmd': 'subscribe', 'events': ['death']}");
    serve_await_ticks(&server, 10);
    console_close(&follower);
    AWAIT(is_asleep(&server));

    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 9, 'y': 9}");
    serve_await_ticks(&server, 10);
    serve_stop_and_verify(&server);
}

Test(threads, an_empty_room_sleeps_until_a_client_comes) {
    served server = SERVE_PLAIN(EMPTY_WORLD, "--set", "server.grace_s=0");
    start_clock(&server);
    AWAIT(rests(&server));
    cr_assert_eq(serve_tick(&server), 0);
    guest *player = JOIN(&server, .name = "ada");
    guest_await_tick(player, 20);
    guest_hang_up(player);
    AWAIT(flag_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.asleep") && rests(&server));

    int64_t tick = serve_tick(&server);
    double log_bytes = metric_value(&server, "orrery_log_bytes_total{room=\"main\"}");
    cr_assert(rests(&server));
    cr_assert_eq(serve_tick(&server), tick);
    cr_assert_eq(metric_value(&server, "orrery_log_bytes_total{room=\"main\"}"), log_bytes);
    cr_assert_null(dumped_ship(&server, 1));
    cr_assert(flag_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.healthy"));
    cr_assert_leq(JOIN(&server, .name = "bo")->state->tick, tick + 1, "time asleep is not caught up");
    serve_stop_and_verify(&server);
}

Test(threads, lockstep_is_not_paced_by_the_rooms_clock) {
    served server = SERVE(EMPTY_WORLD, "--paused", "--set", "world.tick_rate=1");
    console line = console_open(&server);
    console_send(&line, "{'cmd': 'join'}");
    serve_expect_ok(console_read(&line));
    for (int tick = 0; tick < 300; tick++) { /* By the clock, this would outlast the test. */
        console_send(&line, "{'cmd': 'give_xp', 'ship': 1, 'amount': 1}\n{'cmd': 'step'}");
        cr_assert_eq(number_at(console_read(&line), "tick"), tick);
        cr_assert_eq(number_at(console_read(&line), "tick"), tick + 1);
    }
    console_close(&line);
    serve_stop_and_verify(&server);
}

Test(threads, replies_keep_their_order_across_rooms_refusals_and_a_room_that_reopens) {
    served server = SERVE(EMPTY_WORLD);
    static const char *const requests[] = {"'create', 'name': 'b'",
                                           "'join', 'room': 'b'",
                                           "'join', 'room': 'b', 'tick': 9999",
                                           "'join'",
                                           "'jion'",
                                           "'step', 'room': 'b'",
                                           "'players'",
                                           "'close', 'name': 'b'"};
    console line = console_open(&server);
    for (size_t i = 0; i < 5 * COUNT_OF(requests); i++)
        console_send(&line, "{'cmd': %s, 'ref': %zu}", requests[i % COUNT_OF(requests)], i);
    for (size_t i = 0; i < 5 * COUNT_OF(requests); i++) {
        const json_node *reply = console_read(&line);
        cr_assert_eq(number_at(reply, "ref"), (double)i);
        cr_assert_eq(flag_at(reply, "ok"), i % COUNT_OF(requests) != 4);
    }
    console_close(&line);
    serve_stop_and_verify(&server);
}

Test(threads, a_reload_may_raise_rooms_max_only_as_far_as_the_descriptors_go) {
    const char *config = temp_file("config.json", "{\"server\": {\"rooms_max\": 2}}");
    served server = serve_start(WORDS("prlimit", "--nofile=512", ORRERY, "serve", EMPTY_WORLD, "--config", config));
    double places = number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients_max");
    temp_file("config.json", "{\"server\": {\"rooms_max\": 500}}");
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "ulimit -n");
    temp_file("config.json", "{\"server\": {\"rooms_max\": 18}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    double fewer = number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients_max");
    cr_assert_lt(fewer, places);

    for (int i = 1; i < 18; i++) ADMIN(&server, "{'cmd': 'create', 'name': 'r%d'}", i);
    for (int i = 0; i < (int)fewer; i++) {
        wire_hello hello = {.spectate = true, .snapshot_rate = 1};
        snprintf(hello.room, sizeof hello.room, "r%d", 1 + i % 17);
        guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME);
    }
    cr_assert_null(strstr(serve_stop_and_verify(&server).err, "Too many open files"));
}
