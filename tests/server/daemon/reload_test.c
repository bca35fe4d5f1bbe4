#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/guest.h"

TestSuite(reload, .timeout = TIMEOUT_S);

/* Written with ' for ". */
static const char *config_file(const char *text) {
    char *json = (char *)text_of("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    return temp_file("config.json", json);
}

static double live(const served *server, const char *key) {
    return number_at(ADMIN(server, "{'cmd': 'config'}"), text_of("config.%s", key));
}

typedef struct logged_sets {
    size_t count;
    double tick;
} logged_sets;

static void count_set(const json_node *line, void *context) {
    logged_sets *sets = context;
    if (!node_at(line, "cmd") || strcmp(text_at(line, "cmd"), "set") != 0) return;
    cr_assert(sets->count == 0 || sets->tick == number_at(line, "tick"), "the sets must share a tick");
    sets->tick = number_at(line, "tick");
    sets->count++;
}

static size_t sets_in_newest_log(const served *server) {
    const char *script = RUN(ORRERY, "log", "export", serve_log(server, "main")).out;
    logged_sets sets = {0};
    problems found = {0};
    json_parse_each(script, strlen(script), NULL, count_set, &sets, &found);
    cr_assert_eq(found.count, 0);
    return sets.count;
}

Test(reload, sighup_logs_the_changed_tunables_at_one_tick_in_an_order_that_is_valid) {
    served server = SERVE("--config", config_file("{'orbs': {'magnet_range': 120, 'snap_radius': 25}}"));
    config_file("{'orbs': {'snap_radius': 25}, 'asteroids': {'radius_min': 80, 'radius_max': 90},"
                "'ship': {'level_costs': [10, 20]}, 'bots': 2}");
    kill(server.process.pid, SIGHUP);
    AWAIT(live(&server, "asteroids.radius_min") == 80);
    cr_assert_eq(live(&server, "asteroids.radius_max"), 90);
    cr_assert_eq(live(&server, "orbs.magnet_range"), 100, "a key that left the file goes back to its default");
    cr_assert_eq(live(&server, "ship.level_costs.1"), 20);
    AWAIT(dumped_ship(&server, 2));
    serve_stop_and_verify(&server);
    cr_assert_eq(sets_in_newest_log(&server), 4);
}

Test(reload, a_falling_pair_is_ordered_the_other_way) {
    served server = SERVE("--config", config_file("{}"));
    config_file("{'asteroids': {'radius_min': 5, 'radius_max': 10}}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "changed"), 2);
    AWAIT(live(&server, "asteroids.radius_max") == 10);
    serve_stop_and_verify(&server);
}

Test(reload, a_live_set_and_a_flag_stand_until_the_file_changes_what_it_may) {
    served server = SERVE("--config", config_file("{'ship': {'thrust': 800}}"), "--set", "ship.hp=50");
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.thrust', 'value': 111}");
    config_file("{'ship': {'thrust': 800, 'hp': 70}}");
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'reload'}"), "changed"), 0);
    config_file("{'ship': {'thrust': 700, 'hp': 70}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    AWAIT(live(&server, "ship.thrust") == 700);
    cr_assert_eq(live(&server, "ship.hp"), 50);
    serve_stop(&server);
}

Test(reload, a_bad_file_or_a_fixed_value_is_refused_whole_and_the_match_goes_on) {
    static const char *const cases[][2] = {
        {"{'ship': {'thrust': 1}, 'orbs': {'magnet_rnage': 5}}", "config.json:1:34"},
        {"{'ship': {'thrust': 1}, ", "config.json:1"},
        {"{'ship': {'thrust': 1}, 'world': {'tick_rate': 30}}", "restart the server, which sets this match aside"},
        {"{'ship': {'thrust': 1}, 'server': {'default_room': 'b'}}", "server.default_room"},
        {"{'ship': {'thrust': 1}, 'server': {'join_access': 'password', 'password_file': '/nonexistent'}}",
         "/nonexistent"},
        {"{'ship': {'thrust': 1}, 'server': {'rooms_max': 1}, 'rooms': {'b': {}}}", "server.rooms_max"},
        {"{'ship': {'thrust': 1}, 'asteroids': {'radius_min': 50}}", "radius_m"},
    };
    served server = SERVE("--config", config_file("{}"));
    ADMIN(&server, "{'cmd': 'set', 'key': 'asteroids.radius_max', 'value': 30}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        config_file(cases[i][0]);
        assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), cases[i][1]);
    }
    config_file("{'ship': {'thrst': 1, 'drag': 'x'}}");
    outcome refused = CTL(&server, "reload");
    assert_contains(refused.err, "did you mean 'ship.thrust'?\n");
    assert_contains(refused.err, "ship.drag must be a number");
    config_file("{'world': {'seed': 5}}");
    kill(server.process.pid, SIGHUP);
    process_await(&server.process, "reload refused, nothing changed: room 'main': world.seed is fixed");
    serve_await_ticks(&server, 2);
    cr_assert_eq(live(&server, "ship.thrust"), 900);
    serve_stop_and_verify(&server);
    cr_assert_eq(sets_in_newest_log(&server), 1);
}

Test(reload, a_config_that_came_through_a_pipe_is_not_read_again) {
    served server = serve_start(WORDS("bash", "-c", "exec \"$0\" serve --config <(echo {}) \"$@\"", ORRERY));
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "regular file");
    serve_stop(&server);
}

Test(reload, a_secret_that_has_become_a_pipe_is_not_read) {
    const char *secret = temp_file("password", "open sesame");
    served server = SERVE("--set", "server.join_access=password", "--set", text_of("server.password_file=%s", secret));
    cr_assert(unlink(secret) == 0 && mkfifo(secret, 0600) == 0);
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "password: only a regular file");
    serve_stop(&server);
}

/* Stands in for a hung disk: until the descriptor is closed, whoever opens the file waits. */
static int hold_up(const char *path) {
    signal(SIGIO, SIG_IGN);
    int lease = open(path, O_RDONLY | O_CLOEXEC);
    cr_assert_eq(fcntl(lease, F_SETLEASE, F_WRLCK), 0, "cannot lease %s", path);
    return lease;
}

static bool has_waiter(int lease) {
    return fcntl(lease, F_GETLEASE) != F_WRLCK;
}

Test(reload, ticks_go_on_while_the_config_is_slow_to_open_and_replies_keep_their_order) {
    served server = SERVE("--config", config_file("{}"));
    int lease = hold_up(config_file("{'ship': {'thrust': 700}}"));
    console asking = console_open(&server);
    console_send(&asking, "{'cmd': 'reload', 'ref': 1}");
    console_send(&asking, "{'cmd': 'status', 'ref': 2}");
    AWAIT(has_waiter(lease));
    serve_await_ticks(&server, 10);
    cr_assert_eq(live(&server, "ship.thrust"), 900);
    close(lease);
    const json_node *reply = serve_expect_ok(console_read(&asking));
    cr_assert(number_at(reply, "ref") == 1 && number_at(reply, "changed") == 1);
    cr_assert_eq(number_at(console_read(&asking), "ref"), 2);
    AWAIT(live(&server, "ship.thrust") == 700);
    console_close(&asking);
    serve_stop_and_verify(&server);
}

Test(reload, one_asked_for_during_another_reads_the_files_again) {
    const char *secret = temp_file("password", "open sesame");
    served server = SERVE("--config", config_file("{}"), "--set", "server.join_access=password", "--set",
                          text_of("server.password_file=%s", secret));
    int lease = hold_up(secret);
    kill(server.process.pid, SIGHUP);
    AWAIT(has_waiter(lease)); /* So it has read the config already. */
    config_file("{'ship': {'thrust': 700}}");
    console asking = console_open(&server);
    console_send(&asking, "{'cmd': 'reload'}");
    serve_await_ticks(&server, 10);
    close(lease);
    cr_assert_eq(number_at(serve_expect_ok(console_read(&asking)), "changed"), 1);
    console_close(&asking);
    serve_stop_and_verify(&server);
}

Test(reload, a_stop_refuses_one_that_is_still_reading) {
    served server = SERVE("--config", config_file("{}"));
    int lease = hold_up(config_file("{'ship': {'thrust': 700}, 'rooms': {'b': {}}}"));
    console asking = console_open(&server);
    console_send(&asking, "{'cmd': 'reload'}");
    AWAIT(has_waiter(lease));
    kill(server.process.pid, SIGTERM);
    assert_contains(text_at(console_read(&asking), "error"), "shutting down");
    close(lease);
    console_close(&asking);
    cr_assert_eq(process_wait(&server.process).code, 0);
    cr_assert_eq(RUN(ORRERY, "replay", "--strict", server.data).code, 0);
    cr_assert_eq(sets_in_newest_log(&server), 0);
    cr_assert_neq(access(text_of("%s/rooms/b", server.data), F_OK), 0);
    cr_assert_eq(access(text_of("%s/rooms/main", server.data), F_OK), 0);
}

Test(reload, it_opens_new_rooms_and_changes_limits_and_emitters) {
    served server = SERVE("--config", config_file("{'emitters': {'old': {'count': 5}}}"));
    config_file("{'emitters': {'fresh': {'count': 3}}, 'server': {'spectators_max': 0}, 'rooms': {'b': {}}}");
    ADMIN(&server, "{'cmd': 'reload'}");
    JOIN(&server, .room = "b");
    guest_expect_dismissal(GREET(&server, .spectate = true), "room_full", "server.spectators_max");
    serve_await_ticks(&server, 1);
    cr_assert(live(&server, "emitters.fresh.count") == 3 && live(&server, "emitters.old.count") == 0);
    serve_stop_and_verify(&server);
}

Test(reload, a_restart_applies_only_what_changed_since_the_file_was_last_read) {
    served server = SERVE("--config", config_file("{'ship': {'thrust': 800, 'hp': 70}}"));
    ADMIN(&server, "{'cmd': 'set', 'key': 'ship.thrust', 'value': 111}");
    ADMIN(&server, "{'cmd': 'bots', 'count': 2}");
    serve_stop(&server);
    server = SERVE("--config", config_file("{'ship': {'thrust': 800, 'hp': 60}}"), "--set", "ship.damage=3", "--data",
                   server.data);
    serve_await_ticks(&server, 1);
    cr_assert(live(&server, "ship.thrust") == 111 && live(&server, "ship.hp") == 60 &&
              live(&server, "ship.damage") == 3);
    cr_assert_eq(live(&server, "bots"), 2);
    serve_stop_and_verify(&server);
    cr_assert_eq(sets_in_newest_log(&server), 2);
}

Test(reload, a_restart_with_a_fixed_value_changed_sets_the_match_aside_until_fresh) {
    served server = SERVE("--seed", "18446744073709551615");
    serve_await_ticks(&server, 2);
    serve_stop(&server);
    const char *log = serve_log(&server, "main");
    server = SERVE("--seed", "2", "--data", server.data, "--paused");
    process_await(&server.process, "world.seed is fixed");
    cr_assert_eq(serve_tick(&server), 0);
    ADMIN(&server, "{'cmd': 'step'}");
    serve_stop(&server);

    server = SERVE("--seed", "18446744073709551615", "--data", server.data, "--paused");
    cr_assert_geq(serve_tick(&server), 2);
    serve_stop(&server);
    server = SERVE("--seed", "2", "--data", server.data, "--fresh", "--paused");
    cr_assert_eq(serve_tick(&server), 0);
    serve_stop_and_verify(&server);
    cr_assert_eq(RUN(ORRERY, "replay", "--strict", log).code, 0);
}
