/* A server on a real file system of its own, which only its mount namespace has. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/server/daemon/store/gold.h"
#include "tests/support/logs.h"

TestSuite(real_disk, .timeout = TIMEOUT_S);

#define TICKS_PER_S 60

/* `mount` is that command, less its folder. */
static served serve_on(const char *mount, const char *namespaces, const char *bots) {
    const char *folder = temp_folder(), *script = text_of("%s %s && exec \"$@\"", mount, folder);
    outcome tried = RUN("unshare", namespaces, "sh", "-c", script, "sh", "true");
    if (tried.code != 0) cr_skip_test("SKIPPED, because this machine refuses the mount: %s", tried.err);
    const char *data = text_of("%s/data", folder);
    served server = {.process = process_start(WORDS("unshare", namespaces, "sh", "-c", script, "sh", ORRERY, "serve",
                                                    "--data", data, "--bots", bots, "--listen", "127.0.0.1:0", "--http",
                                                    "off", "--set", "world.intermission_s=0"))};
    process_await(&server.process, "logs, control:");
    server.data = text_of("/proc/%d/root%s", server.process.pid, data);
    server.listen = text_at(ADMIN(&server, "{'cmd': 'status'}"), "listen");
    return server;
}

/* Nothing reaches this disk unless the server syncs it. */
static served serve_on_image(const char *image) {
    return serve_on(text_of("mount -o loop,commit=600,noauto_da_alloc %s", image), "-m", "0");
}

static const char *blank_image(void) {
    const char *image = temp_path("disk.img");
    outcome made = RUN("/sbin/mkfs.ext4", "-q", "-E", "lazy_itable_init=0,lazy_journal_init=0", image, "16M");
    cr_assert_eq(made.code, 0, "%s", made.err);
    return image;
}

/* Returns a copy of what the device held at that moment. */
static const char *cut_power(served *server, const char *image) {
    const char *copy = text_of("%s.cut", image);
    kill(server->process.pid, SIGSTOP);
    waitid(P_PID, (id_t)server->process.pid, &(siginfo_t){0}, WSTOPPED);
    cr_assert_eq(RUN("cp", image, copy).code, 0);
    process_stop(&server->process, SIGKILL);
    return copy;
}

static const char *end_round(const served *server) {
    console listener = console_open(server);
    console_send(&listener, "{'cmd': 'subscribe', 'events': ['result']}");
    serve_expect_ok(console_read(&listener));
    ADMIN(server, "{'cmd': 'end_round'}");
    const char *id = text_at(console_read(&listener), "id");
    console_close(&listener);
    return id;
}

static void assert_kept_once(const served *server, const char *id) {
    cr_assert_str_eq(RUN("grep", "-c", id, text_of("%s/rooms/main/results.jsonl", server->data)).out, "1\n");
}

Test(real_disk, a_power_cut_costs_under_three_seconds_and_no_room_owner_or_pause) {
    const char *image = blank_image();
    served server = serve_on_image(image);
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'mode': 'teams', 'config': {'world': {'seed': 9}}}");
    ADMIN(&server, "{'cmd': 'step', 'room': 'side', 'ticks': 7}");
    ADMIN(&server, "{'cmd': 'join', 'name': 'puppet'}");
    const mirror_state *ada = JOIN(&server, .name = "ada")->state;
    guest_leave(JOIN(&server, .name = "gone"));
    serve_await_ticks(&server, 3 * TICKS_PER_S + 10);
    int64_t reached = serve_tick(&server);

    server = serve_on_image(cut_power(&server, image));
    int64_t resumed = strtoll(process_await(&server.process, "[main] resumed at tick "), NULL, 10);
    cr_assert_lt(reached - resumed, 3 * TICKS_PER_S);
    const json_node *side = ADMIN(&server, "{'cmd': 'status', 'room': 'side'}");
    cr_assert(flag_at(side, "paused") && number_at(side, "tick") == 7);
    serve_await_ticks(&server, 2);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players"), 2);
    wire_hello back = {0};
    memcpy(back.token, ada->token, sizeof back.token);
    cr_assert_eq(guest_expect(guest_greet(guest_connect(&server), &back), WIRE_WELCOME)->state->ship, ada->ship);
    serve_stop(&server);
}

Test(real_disk, a_result_that_was_announced_outlasts_a_power_cut_and_its_round_is_not_played_again) {
    const char *image = blank_image(), *ids[3];
    served server = serve_on_image(image);
    for (size_t round = 0; round < COUNT_OF(ids); round++) {
        ids[round] = end_round(&server);
        image = cut_power(&server, image);
        server = serve_on_image(image);
        ADMIN(&server, "{'cmd': 'step'}");
        cr_assert_eq(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.round"), (double)round + 2);
        ADMIN(&server, "{'cmd': 'resume'}");
        for (size_t i = 0; i <= round; i++) assert_kept_once(&server, ids[i]);
    }
    serve_stop(&server);
}

Test(real_disk, logs_leave_room_for_results_and_bans_and_the_match_is_still_saved) {
    served server = serve_on("mount -t tmpfs -o size=16m none", "-rm", "2");
    ADMIN(&server, "{'cmd': 'resume'}");
    process_await(&server.process, "recording to");
    /* As if logs had grown until they met the reserve of 2 MiB. */
    const char *filler = text_of("%s/filler", server.data);
    cr_assert_eq(RUN("fallocate", "-l", "14M", filler).code, 0);
    assert_contains(process_await(&server.process, "not recording"), "for results and bans");
    const char *first = end_round(&server);
    int64_t safe = serve_tick(&server);
    const char *second = end_round(&server);
    assert_kept_once(&server, first);
    assert_kept_once(&server, second);
    ADMIN(&server, "{'cmd': 'ban', 'address': '192.0.2.1'}");
    ADMIN(&server, "{'cmd': 'pause'}");
    AWAIT(count_logs(server.data) == 2);

    unlink(filler);
    ADMIN(&server, "{'cmd': 'resume'}");
    cr_assert_geq(strtoll(process_await(&server.process, "recording again from tick "), NULL, 10), safe);
    AWAIT(count_logs(server.data) == 2);
    verify_logs(server.data);
    serve_stop(&server);
}

Test(real_disk, power_cuts_neither_lose_gold_nor_copy_it) {
    const char *image = blank_image(), *wanted = getenv("ORRERY_TEST_KILLS");
    served server = serve_on_image(image);
    gold_table table;
    gold_deal(&table, &server);
    for (long cuts = wanted ? strtol(wanted, NULL, 10) / 4 : 3; cuts > 0; cuts--) {
        gold_stir(&table, &server);
        double version = number_at(gold_row(&server, table.tokens[0]), "version");
        image = cut_power(&server, image);
        server = serve_on_image(image);
        cr_assert_geq(number_at(gold_row(&server, table.tokens[0]), "version"), version);
    }
    gold_count(&table, &server);
    serve_stop(&server);
}

Test(real_disk, a_full_disk_neither_loses_gold_nor_copies_it) {
    served server = serve_on("mount -t tmpfs -o size=16m none", "-rm", "0");
    gold_table table;
    gold_deal(&table, &server);
    const char *filler = text_of("%s/filler", server.data), *rest = text_of("%s/rest", server.data);
    guest *ada = gold_join(&server, "a", table.tokens[0]);
    cr_assert_eq(RUN("fallocate", "-l", "14M", filler).code, 0);
    process_await(&server.process, "[a] not recording");
    guest_leave(ada);
    ada = gold_join(&server, "b", table.tokens[0]); /* Saves go on in the reserve. */

    /* Checkpoints give a little back, so it fills the disk until a join meets that. */
    guest *bob = NULL;
    for (wire_type answer = WIRE_WELCOME; answer != WIRE_ERROR;) {
        RUN("sh", "-c", text_of("cat /dev/zero >> %s", rest));
        bob = gold_greet(&server, "a", bob ? "" : table.tokens[1]);
        cr_assert(guest_read(bob, &answer));
    }
    cr_assert_str_eq(bob->state->error.code, "unavailable");
    guest_leave(ada);
    unlink(filler);
    unlink(rest);
    gold_count(&table, &server);
    serve_stop(&server);
}
