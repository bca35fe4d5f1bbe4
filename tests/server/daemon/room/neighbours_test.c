/* What one client may do within its limits costs the others nothing. */
#include "tests/support/guest.h"

TestSuite(neighbours, .timeout = TIMEOUT_S);

static const char *recorded(void) {
    const char *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--bots", "2", "--ticks", "600", "--record", log).code, 0);
    return log;
}

/* How many messages of a type it is sent before the operator's next. */
static size_t count_sent(const served *server, guest *listener, wire_type wanted) {
    ADMIN(server, "{'cmd': 'message', 'text': 'over'}");
    size_t count = 0;
    for (wire_type type; guest_read(listener, &type) && type != WIRE_MESSAGE;) count += type == wanted;
    return count;
}

Test(neighbours, a_flood_of_playback_messages_reaches_viewers_once_a_turn_at_most) {
    served server = SERVE("--replay", recorded(), "--paused");
    guest *driver = JOIN(&server, .spectate = true), *viewer = JOIN(&server, .spectate = true);
    buffer frames = {0};
    for (int i = 0; i < 4900; i++)
        wire_write_control(&frames,
                           &(wire_control){.has_speed = true, .speed = 1 + i % 8, .has_seek = true, .seek = i % 500});
    double began_s = clock_now_s();
    guest_send_frames(driver, &frames);
    guest_sync(driver);
    AWAIT(serve_tick(&server) == 399);
    size_t announced = count_sent(&server, viewer, WIRE_PLAYBACK), resets = count_sent(&server, driver, WIRE_RESET);
    double elapsed_s = clock_now_s() - began_s;
    cr_assert_leq((double)announced, 4 + 60 * elapsed_s);
    cr_assert_leq((double)resets, 1 + 10 * elapsed_s);
    cr_assert_eq(viewer->state->playback.speed, 4);
    serve_stop(&server);
}

static void say(guest *sender, const char *text, int times) {
    buffer frames = {0};
    for (int i = 0; i < times; i++) wire_write_message(&frames, text);
    guest_send_frames(sender, &frames);
    guest_sync(sender);
}

Test(neighbours, a_flood_of_messages_costs_a_subscriber_neither_events_nor_the_messages_of_others) {
    served server = SERVE(EMPTY_WORLD, "--set", "server.control_backlog_bytes_max=100000");
    guest *flooder = JOIN(&server, .name = "loud"), *quiet = JOIN(&server, .name = "quiet");
    console line = console_open(&server);
    console_send(&line, "{'cmd': 'subscribe'}");
    serve_expect_ok(console_read(&line));
    say(flooder, text_of("%01000d", 0), 4000);
    say(quiet, "hello", 1);
    ADMIN(&server, "{'cmd': 'join'}");
    ADMIN(&server, "{'cmd': 'players'}");

    bool dropped = false, heard = false;
    for (const char *name = ""; strcmp(name, "join") != 0;) {
        const json_node *event = console_read(&line);
        name = text_at(event, "event");
        dropped |= strcmp(name, "dropped") == 0;
        heard |= strcmp(name, "message") == 0 && strcmp(text_at(event, "text"), "hello") == 0;
    }
    cr_assert(dropped && heard);
    console_close(&line);
    serve_stop(&server);
}

Test(neighbours, joining_and_hanging_up_again_and_again_does_not_fill_a_room) {
    served server = SERVE(EMPTY_WORLD, "--set", "ship.capacity=3");
    guest *ada = JOIN(&server, .name = "ada");
    guest_send_input(ada, 1, (orr_input){.move_x = 1});
    guest_sync(ada);
    guest_hang_up(ada);
    for (int i = 0; i < 6; i++) {
        guest_hang_up(guest_expect(JOIN(&server, .name = "gone"), WIRE_SNAPSHOT));
        AWAIT(number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients") == 0);
    }
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.0.name"), "ada");
    serve_stop_and_verify(&server);
}
