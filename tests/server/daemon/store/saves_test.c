/* Saved data, through the real daemon. real_disk_test.c has the power cuts and the full disk. */
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/server/daemon/store/gold.h"
#include "tests/support/sidecar.h"
#include "tests/support/tickets.h"

TestSuite(saves, .timeout = TIMEOUT_S);

/* A visit counts when it ends. */
static const char VISITS[] =
    "state = {of = {}}\n"
    "function on.join(event) state.of[event.ship] = event.saved; state.last = event.saved.visits or 0 end\n"
    "function on.leave(event) local data = state.of[event.ship]\n"
    "  data.visits = (data.visits or 0) + 1; cmd.save{ship = event.ship, data = data} end\n";

static served serve_visits(void) {
    served server = SERVE_PLAIN(EMPTY_WORLD, "--bots", "0");
    gold_open_rooms(&server, VISITS);
    return server;
}

static const char *database_of(const served *server) {
    return text_of("%s/saves.sqlite", server->data);
}

/* What the room's latest player brought. */
static double visits_seen(const served *server, const char *room) {
    return number_at(ADMIN(server, "{'cmd': 'dump', 'room': '%s'}", room), "dump.mode.state.last");
}

static double visits_saved(const served *server, const char *token) {
    const json_node *visits = node_at(gold_row(server, token), "data.visits");
    return visits ? visits->number : 0;
}

static const char *visit_once(const served *server) {
    guest *ada = gold_join(server, "a", "");
    guest_leave(ada);
    AWAIT(visits_saved(server, ada->state->guest) == 1);
    return ada->state->guest;
}

static sqlite3 *run_sql(const served *server, const char *sql) {
    sqlite3 *connection;
    sqlite3_open(database_of(server), &connection);
    sqlite3_busy_timeout(connection, PATIENCE_S * 1000);
    cr_assert_eq(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK, "%s", sqlite3_errmsg(connection));
    return connection;
}

Test(saves, a_game_that_saves_nothing_makes_no_database_whatever_its_fields_are_called) {
    served server = SERVE("--mode", temp_file("old.lua", "state = {saved = 0}; state.save = state.saved .. 'save'"));
    guest *first = gold_join(&server, "main", "");
    cr_assert_neq(gold_join(&server, "main", first->state->guest)->state->ship, first->state->ship);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'saves'}"), "saves"), 0);
    serve_stop(&server);
    cr_assert_neq(access(database_of(&server), F_OK), 0);
}

Test(saves, a_mode_that_only_reads_gets_the_data_however_it_spells_that) {
    const char *mode = temp_file("gold.lua", "function on.join(e) state.last = e['sav' .. 'ed'].visits or 0 end");
    served server = SERVE("--mode", mode, EMPTY_WORLD);
    const char *token = gold_join(&server, "main", "")->state->guest;
    ADMIN(&server, "{'cmd': 'set_save', 'guest': '%s', 'game': 'gold', 'data': {'visits': 8}}", gold_id(token));
    gold_join(&server, "main", token);
    cr_assert_eq(visits_seen(&server, "main"), 8);
    serve_stop(&server);
    server = SERVE("--data", server.data, "--fresh", "--mode", mode, EMPTY_WORLD);
    gold_join(&server, "main", token);
    cr_assert_eq(visits_seen(&server, "main"), 8);
    serve_stop(&server);
}

Test(saves, a_latecomer_holds_no_data_until_it_has_a_ship) {
    served server = serve_visits();
    guest *host = gold_join(&server, "a", ""), *ada = gold_join(&server, "b", "");
    const char *token = ada->state->guest;
    ADMIN(&server, "{'cmd': 'set_round', 'room': 'a', 'open': false}");
    ADMIN(&server, "{'cmd': 'set', 'room': 'a', 'key': 'world.late_join', 'value': 'refuse'}");
    guest_expect_dismissal(gold_greet(&server, "a", token), "round_in_progress", "");
    ADMIN(&server, "{'cmd': 'set', 'room': 'a', 'key': 'world.late_join', 'value': 'watch'}");
    guest *late = gold_join(&server, "a", token);
    cr_assert_eq(late->state->ship, 0);
    cr_assert_eq(gold_join(&server, "a", host->state->guest)->state->ship, host->state->ship);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players', 'room': 'b'}"), "players"), 1);

    ADMIN(&server, "{'cmd': 'end_round', 'room': 'a'}");
    guest_expect_dismissal(ada, "replaced", "joined again");
    cr_assert_neq(guest_expect(late, WIRE_WELCOME)->state->ship, 0);
    cr_assert_str_eq(late->state->guest, token);
    cr_assert_eq(visits_seen(&server, "a"), 1);
    serve_stop_and_verify(&server);
}

Test(saves, a_guest_has_one_identity_under_any_name) {
    const char *mode = temp_file("who.lua", "function on.join(event) state[event.name] = event.identity end");
    served server = SERVE("--mode", mode, EMPTY_WORLD, "--bots", "0");
    wire_hello again = {.name = "Bo"};
    memcpy(again.guest, JOIN(&server, .name = "Ada")->state->guest, sizeof again.guest);
    guest_expect(guest_greet(guest_connect(&server), &again), WIRE_WELCOME);
    JOIN(&server, .name = "Cy");
    const json_node *state = node_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.mode.state");
    cr_assert(number_at(state, "Ada") == number_at(state, "Bo") && number_at(state, "Ada") != number_at(state, "Cy"));
    serve_stop_and_verify(&server);
}

Test(saves, fresh_lets_the_ships_leave_once) {
    served server = serve_visits();
    const char *token = gold_join(&server, "a", "")->state->guest;
    for (int i = 0; i < 2; i++) {
        serve_stop(&server);
        server = SERVE("--data", server.data, "--fresh", EMPTY_WORLD);
        cr_assert_eq(visits_saved(&server, token), 1);
    }
    serve_stop(&server);
}

Test(saves, a_user_has_one_ship_and_a_join_waits_for_the_last_ones_save) {
    served server = serve_visits();
    guest *first = gold_join(&server, "a", "");
    const char *token = first->state->guest;
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players', 'room': 'a'}"), "players.0.guest"), gold_id(token));
    guest *again = gold_join(&server, "a", token);
    cr_assert_eq(again->state->ship, first->state->ship);
    guest_expect_dismissal(first, "replaced", "");

    guest *moved = gold_join(&server, "b", token);
    guest_expect_dismissal(again, "replaced", "joined again");
    cr_assert_eq(visits_seen(&server, "b"), 1);
    guest_hang_up(moved); /* Its ship waits out the grace period. */
    guest *back = gold_join(&server, "a", token);
    cr_assert_eq(visits_seen(&server, "a"), 2);
    ADMIN(&server, "{'cmd': 'kick', 'room': 'a', 'ship': %d}", (int)back->state->ship);
    gold_join(&server, "a", token);
    cr_assert_eq(visits_seen(&server, "a"), 3);

    struct stat file;
    cr_assert(stat(database_of(&server), &file) == 0 && (file.st_mode & 0077) == 0);
    serve_stop_and_verify(&server);
    outcome events = RUN(ORRERY, "log", "events", "--json", serve_log(&server, "a"));
    assert_contains(events.out, "\"saved\":{\"visits\":3}");
}

Test(saves, a_paused_room_takes_the_two_ticks_that_let_its_player_join_another) {
    served server = serve_visits();
    guest *first = gold_join(&server, "a", "");
    ADMIN(&server, "{'cmd': 'pause', 'room': 'a'}");
    double tick = number_at(ADMIN(&server, "{'cmd': 'dump', 'room': 'a'}"), "dump.tick");
    gold_join(&server, "b", first->state->guest);
    guest_expect_dismissal(first, "replaced", "joined again");
    cr_assert_eq(visits_seen(&server, "b"), 1);
    gold_join(&server, "a", first->state->guest); /* This ship is promised, and not yet in the world. */
    gold_join(&server, "b", first->state->guest);
    cr_assert_eq(visits_seen(&server, "b"), 3);
    cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'dump', 'room': 'a'}"), "dump.tick"), tick + 4);
    serve_stop_and_verify(&server);
}

Test(saves, of_two_joins_that_wait_for_the_data_the_later_stands) {
    served server = serve_visits();
    const char *token = visit_once(&server);
    sqlite3 *other = run_sql(&server, "BEGIN EXCLUSIVE");
    guest *first = gold_greet(&server, "b", token);
    guest_sync(first);
    guest *second = gold_greet(&server, "b", token);
    guest_expect_dismissal(first, "replaced", "joined again");
    sqlite3_close(other);
    guest_expect(second, WIRE_WELCOME);
    serve_stop(&server);
}

Test(saves, closing_and_draining_end_a_stay_and_a_restart_does_not) {
    served server = serve_visits();
    const char *token = gold_join(&server, "a", "")->state->guest;
    ADMIN(&server, "{'cmd': 'close', 'name': 'a'}");
    cr_assert_eq(visits_saved(&server, token), 1);
    int64_t ship = gold_join(&server, "b", token)->state->ship;
    serve_stop(&server);

    server = SERVE_PLAIN("--data", server.data, EMPTY_WORLD, "--bots", "0");
    cr_assert_eq(gold_join(&server, "b", token)->state->ship, ship);
    cr_assert_eq(visits_saved(&server, token), 1);
    console backend = console_open(&server);
    console_send(&backend, "{'cmd': 'subscribe', 'room': '*', 'events': ['saved']}");
    serve_expect_ok(console_read(&backend));
    ADMIN(&server, "{'cmd': 'drain', 'seconds': 0}");
    const json_node *heard = console_read(&backend);
    cr_assert(number_at(heard, "data.visits") == 2 && number_at(heard, "version") == 2 && flag_at(heard, "left"));
    cr_assert_str_eq(text_at(heard, "guest"), gold_id(token));
    cr_assert_str_eq(text_at(heard, "room"), "b");
    console_close(&backend);
    cr_assert_eq(process_wait(&server.process).code, 0);
}

Test(saves, in_a_fleet_the_backend_gives_the_data_and_hears_of_the_last_save_before_a_stop) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    served server = SERVE("--agones", "--mode", temp_file("gold.lua", VISITS), EMPTY_WORLD, "--set",
                          text_of("server.ticket_key_file=%s", temp_file("key", TICKET_KEY)));
    AWAIT((sidecar_serve(&car), sidecar_is(&car, "Ready")));
    ADMIN(&server, "{'cmd': 'set_save', 'user': 'ada', 'game': 'gold', 'data': {'visits': 8}, 'version': 40}");
    console backend = console_open(&server);
    console_send(&backend, "{'cmd': 'subscribe', 'room': '*', 'events': ['saved']}");
    serve_expect_ok(console_read(&backend));
    wire_hello hello = {0};
    snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket("ada", "*", "player"));
    guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME);
    kill(server.process.pid, SIGTERM);
    const json_node *heard = console_read(&backend);
    cr_assert(number_at(heard, "data.visits") == 9 && number_at(heard, "version") == 41 && flag_at(heard, "left"));
    cr_assert_str_eq(text_at(heard, "user"), "ada");
    console_close(&backend);
    AWAIT((sidecar_serve(&car), !process_running(&server.process)));
}

Test(saves, a_guest_is_nobody_else_and_each_game_has_its_own) {
    served server = SERVE("--set", text_of("server.ticket_key_file=%s", temp_file("key", TICKET_KEY)), "--set",
                          "server.join_access=anyone", EMPTY_WORLD);
    gold_open_rooms(&server, VISITS);
    const char *token = visit_once(&server);

    char *forged = (char *)text_of("%s", token);
    forged[63] ^= 1;
    const char *const impostors[] = {forged, gold_id(token)};
    for (size_t i = 0; i < COUNT_OF(impostors); i++) {
        cr_assert_str_neq(gold_id(gold_join(&server, "a", impostors[i])->state->guest), gold_id(token));
        cr_assert_eq(visits_seen(&server, "a"), 0);
    }
    wire_hello hello = {.room = "a"};
    snprintf(hello.ticket, sizeof hello.ticket, "%s", good_ticket(gold_id(token), "*", "player"));
    snprintf(hello.guest, sizeof hello.guest, "%s", token);
    guest_leave(guest_expect(guest_greet(guest_connect(&server), &hello), WIRE_WELCOME));
    cr_assert_eq(visits_seen(&server, "a"), 0);
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'saves', 'user': '%s'}", gold_id(token)), "saves") == 1);

    ADMIN(&server, "{'cmd': 'create', 'name': 'other', 'mode': '%s'}", temp_file("other.lua", VISITS));
    gold_join(&server, "other", token);
    cr_assert_eq(visits_seen(&server, "other"), 0);
    gold_join(&server, "b", token);
    cr_assert_eq(visits_seen(&server, "b"), 1);
    serve_stop(&server);
}

Test(saves, a_client_program_is_the_same_guest_each_time_and_a_second_at_once_is_another) {
    served server = serve_visits();
    setenv("XDG_STATE_HOME", temp_folder(), true);
    const char *const *play = WORDS(ORRERY_CLIENT, "watch", server.listen, "--play", "--room", "a");
    process first = process_start(play);
    process_await(&first, "tick");
    process second = process_start(play);
    process_await(&second, "tick");
    process_stop(&first, SIGKILL);
    process_stop(&second, SIGKILL);
    first = process_start(play);
    process_await(&server.process, "reclaimed ship 1");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players', 'room': 'a'}"), "players"), 2);
    process_stop(&first, SIGKILL);
    serve_stop(&server);
}

Test(saves, an_operator_sets_exports_and_erases_while_the_user_plays) {
    served server = serve_visits();
    guest *ada = gold_join(&server, "a", ""), *watcher = JOIN(&server, .room = "b", .spectate = true);
    const char *token = ada->state->guest, *who = text_of("guest=%s", gold_id(token));
    const char *data = "{\"1\":2.0,\"2\":1.7976931348623157e+308,\"3\":{\"'largest\":\"-\"},"
                       "\"'1\":9007199254740993,\"motto\":\"hush-hush\",\"raw\":{\"'bytes\":\"00ff\"},\"visits\":";
    cr_assert_eq(CTL(&server, "set_save", who, "game=gold", text_of("data=%s7}", data), "version=5").code, 0);
    guest_expect_dismissal(ada, "kicked", "saved data has been changed");
    guest_leave(gold_join(&server, "b", token));
    ada = gold_join(&server, "a", token);
    assert_contains(CTL(&server, "--json", "saves", who).out, text_of("\"version\":6,\"data\":%s8}", data));
    assert_contains(CTL(&server, "set_save", who, "game=gold", "data={}", "version=6").out, "changed: false");
    guest_sync(ada);
    assert_contains(CTL(&server, "set_save", who, "game=gold", "data=5").err, "data must be");
    assert_contains(CTL(&server, "erase_save", "game=gold").err, "give a user or a guest");

    buffer stream = {0};
    ADMIN(&server, "{'cmd': 'close', 'name': 'b'}");
    for (ssize_t size; (size = read(watcher->socket, buffer_reserve(&stream, 4096), 4096)) > 0;)
        stream.size += (size_t)size;
    cr_assert(memmem(stream.data, stream.size, "pilot", 5) && !memmem(stream.data, stream.size, "hush", 4));
    buffer_free(&stream);

    cr_assert_eq(RUN("grep", "-q", "hush-hush", database_of(&server)).code, 0);
    cr_assert_str_eq(CTL(&server, "erase_save", who).out, "erased: 1\n");
    guest_expect_dismissal(ada, "kicked", "saved data has been changed");
    serve_stop(&server);
    const char *traces = text_of("cat %s* | grep -ca -e hush -e %s", database_of(&server), gold_id(token));
    cr_assert_str_eq(RUN("sh", "-c", traces).out, "0\n");
}

Test(saves, an_export_comes_in_pages) {
    served server = serve_visits();
    visit_once(&server);
    sqlite3_close(run_sql(&server, "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 299) "
                                   "INSERT INTO saves SELECT NULL, 'gold', 'u' || i, 0, 0, 1, 0, 0, x'9101' FROM n"));
    const json_node *first = ADMIN(&server, "{'cmd': 'saves'}");
    const json_node *second = ADMIN(&server, "{'cmd': 'saves', 'after': %.0f}", number_at(first, "next"));
    cr_assert(count_at(first, "saves") + count_at(second, "saves") == 300 && !node_at(second, "next"));
    serve_stop(&server);
}

Test(saves, a_flood_of_guests_pushes_out_neither_a_user_nor_a_guest_who_has_played) {
    served server = serve_visits();
    guest *ada = gold_join(&server, "a", "");
    sqlite3_close(run_sql(&server, "UPDATE saves SET seen_at = seen_at - 60"));
    guest_leave(ada);
    AWAIT(visits_saved(&server, ada->state->guest) == 1);
    /* Ada was seen before them all and loses any tie, so only her minute of play can keep her. */
    sqlite3_close(run_sql(&server,
                          "UPDATE saves SET id = 200999, seen_at = 0;"
                          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200998) "
                          "INSERT INTO saves SELECT i, 'gold', 'u' || i, i != 100500, 0, 1, 1, i, x'9101' FROM n"));
    gold_join(&server, "a", "");
    process_await(&server.process, "too many guests; dropping the 999 who played least");
    cr_assert_eq(visits_saved(&server, ada->state->guest), 1);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'saves', 'user': 'u100500'}"), "saves"), 1);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'saves', 'guest': 'u100501'}"), "saves"), 0);
    serve_stop(&server);
}

Test(saves, nobody_is_taken_for_a_newcomer_when_the_database_cannot_be_read) {
    served server = serve_visits();
    const char *token = visit_once(&server);
    static const char *const faults[][3] = {
        {"PRAGMA user_version = 2", "PRAGMA user_version = 1", "its schema has version 2"},
        {"CREATE TABLE kept AS SELECT data FROM saves; UPDATE saves SET data = x'81'",
         "UPDATE saves SET data = (SELECT data FROM kept)", "is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sqlite3_close(run_sql(&server, faults[i][0]));
        guest_expect_dismissal(gold_greet(&server, "a", token), "unavailable", "cannot read your saved data");
        process_await(&server.process, faults[i][2]);
        assert_contains(REFUSAL(&server, "{'cmd': 'saves'}"), faults[i][2]);
        sqlite3_close(run_sql(&server, faults[i][1]));
    }
    const char *copy = temp_path("copy");
    rename(database_of(&server), copy);
    RUN("cp", temp_file("rubbish", VISITS), database_of(&server));
    guest_expect_dismissal(gold_greet(&server, "a", token), "unavailable", "cannot read your saved data");
    cr_assert_str_eq(file_contents(database_of(&server), NULL), VISITS);
    rename(copy, database_of(&server));

    sqlite3 *other = run_sql(&server, "BEGIN EXCLUSIVE");
    guest *patient = gold_greet(&server, "a", token);
    process_await(&server.process, "database is locked");
    sqlite3_close(other);
    guest_expect(patient, WIRE_WELCOME);
    cr_assert_eq(visits_seen(&server, "a"), 1);
    serve_stop(&server);
}

Test(saves, a_save_that_a_locked_database_held_up_outlasts_its_room_a_crash_and_fresh) {
    served server = serve_visits();
    guest *ada = gold_join(&server, "a", ""), *bob = gold_join(&server, "b", "");
    sqlite3 *other = run_sql(&server, "BEGIN EXCLUSIVE");
    ADMIN(&server, "{'cmd': 'close', 'name': 'a'}");
    sqlite3_close(other);
    cr_assert_eq(visits_saved(&server, ada->state->guest), 1);

    other = run_sql(&server, "BEGIN EXCLUSIVE");
    guest_leave(bob);
    process_await(&server.process, "[b] cannot save players' data");
    process_stop(&server.process, SIGKILL);
    sqlite3_close(other);
    server = SERVE("--data", server.data, "--fresh", EMPTY_WORLD);
    cr_assert_eq(visits_saved(&server, bob->state->guest), 1);
    serve_stop(&server);
}

Test(saves, a_match_that_comes_back_does_not_bring_back_old_gold) {
    const char *mode = temp_file("gold.lua", VISITS), *data = temp_folder();
    served server = SERVE("--data", data, "--mode", mode, EMPTY_WORLD, "--set", "ship.capacity=8");
    const char *token = gold_join(&server, "main", "")->state->guest;
    serve_stop(&server);
    server = SERVE("--data", data, "--mode", mode, EMPTY_WORLD, "--set", "ship.capacity=9");
    for (int i = 0; i < 2; i++) guest_leave(gold_join(&server, "main", token));
    AWAIT(visits_saved(&server, token) == 3); /* The first stay ended as its match was set aside. */
    serve_stop(&server);
    server =
        SERVE("--data", data, "--mode", mode, EMPTY_WORLD, "--set", "ship.capacity=8", "--set", "server.grace_s=999");
    process_await(&server.process, "left, freeing ship");
    gold_join(&server, "main", token);
    cr_assert_eq(visits_seen(&server, "main"), 3);
    serve_stop(&server);
}

/* ORRERY_TEST_KILLS raises the count. */
Test(saves, kill_9_at_any_moment_neither_loses_gold_nor_copies_it) {
    const char *wanted = getenv("ORRERY_TEST_KILLS");
    served server = SERVE_PLAIN(EMPTY_WORLD, "--bots", "0");
    gold_table table;
    gold_deal(&table, &server);
    for (long kills = wanted ? strtol(wanted, NULL, 10) : 5; kills > 0; kills--) {
        gold_stir(&table, &server);
        process_stop(&server.process, SIGKILL);
        server = SERVE_PLAIN("--data", server.data, EMPTY_WORLD, "--bots", "0");
    }
    gold_count(&table, &server);
    serve_stop_and_verify(&server);
}
