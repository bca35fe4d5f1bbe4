/* orrery-client and the examples, against the real server. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/daemon.h"
#include "tests/support/rig.h"

/* Debian's, which has python3-msgpack. */
#define PYTHON "/usr/bin/python3"
#define STREAM SOURCE_ROOT "/examples/stream.bin"

TestSuite(programs, .timeout = TIMEOUT_S);

static const char *succeeded(outcome result) {
    cr_assert_eq(result.code, 0, "exit %d: %s", result.code, result.err);
    return result.out;
}

static void assert_fails(outcome result, int code, const char *cause) {
    cr_assert_eq(result.code, code, "exit %d: %s", result.code, result.err);
    assert_contains(result.err, cause);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

Test(programs, the_recorded_stream_decodes_to_its_json_in_c_and_in_python) {
    const char *stream = STREAM;
    const char *decoded = succeeded(RUN(ORRERY_CLIENT, "watch", "--file", stream));
    cr_assert(strcmp(decoded, file_contents(SOURCE_ROOT "/examples/stream.jsonl", NULL)) == 0);
    cr_assert_str_eq(succeeded(RUN(PYTHON, text_of("%s/tests/client/cli/decode_stream.py", SOURCE_ROOT))),
                     "7 kinds agree\n");
}

/* Released clients depend on them, so today's may only have grown. */
Test(programs, the_layouts_in_the_recorded_welcome_still_hold, .fini = rig_finish) {
    byte_span frames, body;
    frames.data = (const uint8_t *)file_contents(STREAM, &frames.size);
    unpacker reader = {0};
    msgpack_object welcome;
    orr_error error;
    cr_assert(frame_next(&frames, &body) && unpack(&reader, body.data, body.size, &welcome, &error));
    const msgpack_object *kinds = unpack_key(unpack_item(&welcome, 1), "kinds");
    assert_int(unpack_count(kinds), 7);
    for (size_t i = 0; i < 2 * unpack_count(kinds); i++) {
        orr_kind kind = (orr_kind)(i / 2);
        const msgpack_object *recorded = unpack_key(unpack_item(kinds, kind), i % 2 ? "status" : "motion");
        const orr_wire_layout *layout = i % 2 ? &orr_kind_describe(kind)->status : &orr_kind_describe(kind)->motion;
        cr_assert_leq(unpack_count(recorded), layout->count);
        for (size_t f = 0; f < unpack_count(recorded); f++) {
            double scale = 0;
            cr_assert(unpack_text_equals(unpack_item(unpack_item(recorded, f), 0), layout->fields[f].name));
            cr_assert(unpack_real(unpack_item(unpack_item(recorded, f), 1), &scale) &&
                      scale == layout->fields[f].scale);
        }
    }
    unpacker_free(&reader);
}

Test(programs, a_cut_or_foreign_stream_file_is_reported_with_its_offset) {
    const char *cut = temp_file_bytes("cut.bin", file_contents(STREAM, NULL), 100);
    assert_fails(RUN(ORRERY_CLIENT, "watch", "--file", cut), 2, "byte 0: the file ends inside a frame");
    assert_fails(RUN(ORRERY_CLIENT, "watch", "--file", temp_file("a.json", "{\"a\": 1}")), 2, "over the limit");
    assert_fails(RUN(ORRERY_CLIENT, "watch", "--file", temp_file("empty", "")), 2, "empty");
}

Test(programs, the_python_example_flies_to_an_orb_and_collects_it) {
    served server = SERVE("--set", "terrain.pieces=0", "--set", "terrain.floaters=0", "--set", "asteroids.count=0",
                          "--set", "ring.count=0", "--set", "ring.talents=0");
    process pilot = process_start(WORDS(PYTHON, SOURCE_ROOT "/examples/client.py", server.listen));
    process_await(&pilot, "with 0 XP");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 2000}");
    ADMIN(&server, "{'cmd': 'spawn_orb', 'x': 2750, 'y': 2150, 'amount': 7}");
    process_await(&pilot, "with 7 XP");
    serve_stop_and_verify(&server);
    cr_assert_eq(process_wait(&pilot).code, 1);
}

Test(programs, watch_prints_a_line_for_each_snapshot_and_saves_what_it_read) {
    served server = SERVE("--bots", "2");
    const char *path = temp_path("saved.bin");
    const char *lines = succeeded(
        RUN(ORRERY_CLIENT, "watch", server.listen, "--ticks", "12", "--play", "--name", "\"Ada\" <b>", "--save", path));
    assert_int(count_of(lines, "\n"), 12);
    assert_int(count_of(lines, "\"hud\":{"), 12);
    assert_contains(lines, "\"name\":\"\\\"Ada\\\" <b>\"");
    cr_assert_str_eq(succeeded(RUN(ORRERY_CLIENT, "watch", "--file", path)), lines);
    assert_contains(succeeded(RUN(ORRERY_CLIENT, "watch", server.listen, "--ticks", "1", "--x", "12", "--y", "34")),
                    "\"camera\":{\"x\":12,\"y\":34}");
    serve_stop(&server);
}

Test(programs, watch_keeps_its_ship_through_a_restart) {
    served server = SERVE(NULL);
    process watcher =
        process_start(WORDS(ORRERY_CLIENT, "watch", server.listen, "--play", "--rate", "5", "--reconnect", "60"));
    process_await(&watcher, "\"follow\":1");
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 1, 'amount': 40}");
    serve_stop(&server);
    process_await(&watcher, "reconnecting");
    server = SERVE("--data", server.data, "--listen", server.listen);
    ADMIN(&server, "{'cmd': 'give_xp', 'ship': 1, 'amount': 3}");
    process_await(&watcher, "\"hud\":{\"xp\":43");
    process_stop(&watcher, SIGTERM);
    serve_stop(&server);
}

Test(programs, a_refusal_an_absent_server_and_bad_usage_each_say_why) {
    served server = SERVE(NULL);
    assert_fails(RUN(ORRERY_CLIENT, "watch", server.listen, "--room", "nowhere"), 2, "no_room");
    assert_fails(RUN(ORRERY_CLIENT, "watch", server.listen, "--x", "5"), 2, "--x with --y");
    assert_fails(RUN(ORRERY_CLIENT, "watch", server.listen, "--name", text_of("%033d", 0)), 2,
                 "--name is longer than 32");
    assert_fails(RUN(ORRERY_CLIENT, "swarm", server.listen, "--clients", "0"), 2, "--clients");
    serve_stop(&server);
    assert_fails(RUN(ORRERY_CLIENT, "watch", server.listen), 3, "cannot connect to 127.0.0.1:");
    assert_fails(RUN(ORRERY_CLIENT, "swarm", server.listen, "--clients", "3"), 3, "3 of 3 clients: cannot connect");
}

Test(programs, a_password_file_reads_the_same_however_it_was_saved) {
    served server = SERVE("--set", "server.join_access=password", "--set",
                          text_of("server.password_file=%s", temp_file("p", "ab")));
    const char *const files[] = {temp_file("plain", "ab\n"),
                                 temp_file("windows", "\xef\xbb\xbf"
                                                      "ab\r\n"),
                                 temp_file_bytes("wide",
                                                 "\xff\xfe"
                                                 "a\0b\0\r\0\n\0",
                                                 10)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        succeeded(RUN(ORRERY_CLIENT, "watch", server.listen, "--play", "--ticks", "1", "--password-file", files[i]));
    }
    assert_fails(RUN(ORRERY_CLIENT, "watch", server.listen, "--play", "--password-file", temp_file("wrong", "b")), 2,
                 "denied");
    serve_stop(&server);
}

Test(programs, a_swarm_spreads_over_rooms_and_times_its_inputs) {
    served server = SERVE("--set", "ship.capacity=20");
    succeeded(CTL(&server, "create", "name=second"));
    const char *report = succeeded(RUN(ORRERY_CLIENT, "swarm", server.listen, "--clients", "40", "--seconds", "1.5",
                                       "--room", "main", "--room", "second", "--json"));
    assert_contains(report, "\"joined\":40,\"dropped\":0");
    cr_assert_gt(number_after(report, "\"snapshot_rate_min\":"), 0);
    cr_assert_gt(number_after(report, "\"gap_ms\":{\"count\":"), 0);
    double answered = number_after(report, "\"latency_ms\":{\"count\":");
    cr_assert(answered > 0 && answered <= number_after(report, "\"inputs\":"));
    const char *log = serve_log(&server, "main");
    serve_stop_and_verify(&server);
    const char *script = succeeded(RUN(ORRERY, "log", "export", log));
    for (int button = 1; button <= 4; button++) assert_contains(script, text_of("\"action%d\":true", button));
}

Test(programs, a_read_only_swarm_sends_no_inputs_and_counts_refusals) {
    served server = SERVE("--set", "ship.capacity=3");
    outcome result =
        RUN(ORRERY_CLIENT, "swarm", server.listen, "--clients", "5", "--seconds", "0.2", "--read-only", "--json");
    assert_fails(result, 3, "2 of 5 clients");
    assert_contains(result.out, "\"inputs\":0,");
    assert_contains(result.out, "\"errors\":{\"room_full\":2}");
    serve_stop(&server);
}
