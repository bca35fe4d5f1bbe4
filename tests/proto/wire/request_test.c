#include "tests/support/rig.h"

static unpacker reader;
static buffer out;
static wire_request request;

static void finish(void) {
    unpacker_free(&reader);
    buffer_free(&out);
    rig_finish();
}

TestSuite(request, .timeout = TIMEOUT_S, .fini = finish);

static void assert_read(byte_span body, wire_type type) {
    wire_error error;
    cr_assert(wire_read_request(&reader, body, &request, &error), "%s", error.message);
    assert_int(request.type, type);
}

static void read_back(wire_type type) {
    cr_assert_leq(out.size, FRAME_HEADER_SIZE + FRAME_TO_SERVER_MAX);
    assert_read((byte_span){out.data + FRAME_HEADER_SIZE, out.size - FRAME_HEADER_SIZE}, type);
    out.size = 0;
}

static void assert_refused(byte_span body, const char *code, const char *cause) {
    wire_error error;
    cr_assert_not(wire_read_request(&reader, body, &request, &error), "accepted where '%s' was due", cause);
    cr_assert_str_eq(error.code, code, "%s", error.message);
    assert_contains(error.message, cause);
    cr_assert(error.fatal && !error.retry);
}

Test(request, a_hello_needs_only_the_protocol) {
    assert_read(packed("[1, {'protocol': 1, 'name': null, 'snapshot_rate': 0}]"), WIRE_HELLO);
    cr_assert(!request.hello.name[0] && !request.hello.spectate && request.hello.snapshot_rate == 0);
}

Test(request, the_largest_hello_fits_a_frame_and_reads_back) {
    wire_hello hello = {.spectate = true, .particles = true, .ids = true, .snapshot_rate = 0.1};
    memset(hello.name, 'n', sizeof hello.name - 1);
    memset(hello.room, 'r', sizeof hello.room - 1);
    memset(hello.password, 'p', sizeof hello.password - 1);
    memset(hello.ticket, 't', sizeof hello.ticket - 1);
    memset(hello.token, 'k', sizeof hello.token - 1);
    wire_write_hello(&out, &hello);
    read_back(WIRE_HELLO);
    cr_assert_arr_eq(&request.hello, &hello, offsetof(wire_hello, ids) + 1);
    cr_assert_eq(request.hello.snapshot_rate, 0.1);
}

Test(request, an_input_has_the_documented_bytes) {
    wire_write_input(&out, &(wire_input){7, {127, -127, 16384, .compress = true}});
    byte_span expected = BYTES("\0\0\0\x0a\x96\x03\x07\x7f\xd0\x81\xcd\x40\x00\x02");
    cr_assert(out.size == expected.size && memcmp(out.data, expected.data, out.size) == 0);
    read_back(WIRE_INPUT);
    const orr_input *input = &request.input.input;
    cr_assert(request.input.seq == 7 && input->move_x == 127 && input->move_y == -127 && input->aim == 16384);
    cr_assert(!input->fire && input->compress);
}

Test(request, the_other_messages_read_back) {
    wire_write_ping(&out, -5);
    read_back(WIRE_PING);
    assert_int(request.ping, -5);
    wire_write_message(&out, "two\nlines");
    read_back(WIRE_MESSAGE);
    cr_assert_str_eq(request.text, "two\nlines");
    wire_write_camera(&out, &(wire_camera){.fixed = true, .x = 0.1, .y = -2});
    read_back(WIRE_CAMERA);
    cr_assert(request.camera.fixed && request.camera.x == 0.1 && request.camera.y == -2);
    wire_write_camera(&out, &(wire_camera){.follow = 9});
    read_back(WIRE_CAMERA);
    cr_assert(!request.camera.fixed && request.camera.follow == 9);
    wire_write_control(&out, &(wire_control){.has_seek = true, .has_paused = true, .step = -3});
    read_back(WIRE_PLAYBACK);
    const wire_control *control = &request.control;
    cr_assert(control->has_seek && control->has_paused && !control->paused && !control->has_speed &&
              control->step == -3);
}

Test(request, what_a_later_release_may_add_is_skipped) {
    assert_read(packed("[1, {'protocol': 1, 'colour': [1, 2]}, 'more']"), WIRE_HELLO);
    assert_read(packed("[3, 1, 0, 0, 0, 5, {'more': 1}]"), WIRE_INPUT);
    cr_assert(request.input.input.fire && !request.input.input.compress);
    assert_read(packed("[99, 'anything']"), WIRE_UNKNOWN);
    assert_read(packed("[4, 0]"), WIRE_UNKNOWN);
}

Test(request, what_is_not_a_message_is_a_bad_frame) {
    assert_refused(BYTES(""), "bad_frame", "empty");
    assert_refused(packed("[]"), "bad_frame", "starts with its type");
    assert_refused(packed("{'a': 1}"), "bad_frame", "starts with its type");
    assert_refused(packed("[-1]"), "bad_frame", "starts with its type");
    assert_refused(BYTES("\xdd\xff\xff\xff\xff"), "bad_frame", "more items");
    assert_refused(BYTES("\x92\x0b\xa1\xff"), "bad_frame", "UTF-8");
}

Test(request, another_protocol_is_named_before_any_other_fault) {
    assert_refused(packed("[1, {'protocol': 2, 'name': 5}]"), "bad_protocol",
                   "protocol 2; this server speaks protocol 1");
    assert_refused(packed("[1, {}]"), "bad_protocol", "protocol");
    assert_refused(packed("[1]"), "bad_protocol", "map");
}

Test(request, a_bad_field_is_named_with_its_limit) {
    static const char *const cases[][2] = {
        {"[12, {'choice': 1}]", "answer: key must be text"},
        {"[12, {'key': 'a', 'choice': 1.5}]", "choice must be a whole number"},
        {"[1, {'protocol': 1, 'name': '123456789012345678901234567890123'}]", "name must be text of at most 32"},
        {"[1, {'protocol': 1, 'name': 'a\\u001b[2J'}]", "name must not hold control"},
        {"[1, {'protocol': 1, 'room': 'a\\u009b'}]", "room must not hold control"},
        {"[1, {'protocol': 1, 'spectate': 'yes'}]", "spectate must be true or false"},
        {"[1, {'protocol': 1, 'snapshot_rate': -1}]", "snapshot_rate must be a number from 0.1 to 1000"},
        {"[3, 1, 128, 0, 0, 0]", "input: move_x must be a whole number from -127 to 127"},
        {"[3, 1, 0, 0.5, 0, 0]", "move_y"},
        {"[3, 1, 0, 0, 65536, 0]", "aim"},
        {"[3, 1, 0, 0, 0]", "buttons"},
        {"[3, 4294967296, 0, 0, 0, 0]", "seq"},
        {"[5, 'x']", "ping"},
        {"[6, {'x': 1}]", "both x and y"},
        {"[6, {'x': 1e999, 'y': 0}]", "camera: x must be"},
        {"[6, 3]", "map"},
        {"[7, {'speed': 0}]", "speed"},
        {"[11, 5]", "at most 1024 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(packed("%s", cases[i][0]), "bad_message", cases[i][1]);
    assert_refused(BYTES("\x96\x03\x01\xca\x7f\xc0\0\0\0\0\0"), "bad_message", "move_x");
    assert_refused(BYTES("\x92\x0b\xa2x\0"), "bad_message", "NUL");
    assert_refused(packed("[11, '%01025d']", 0), "bad_message", "at most 1024 bytes");
}

Test(request, an_error_cut_to_fit_is_still_utf8) {
    wire_error error = wire_error_new("room_full", "%0509d€", 0);
    assert_int(strlen(error.message), 509);
    cr_assert(error.retry);
}

Test(request, every_librarys_way_of_writing_nothing_leaves_a_key_out) {
    const struct {
        const char *key;
        byte_span value;
    } cases[] = {
#define NOTHING(key, bytes)                             \
    {                                                   \
        key, {                                          \
            (const uint8_t *)(bytes), sizeof(bytes) - 1 \
        }                                               \
    }
        NOTHING("token", "\xc0"),
        NOTHING("token", "\xd4\0\0"),
        NOTHING("token", "\xc7\0\0"),
        NOTHING("token", "\xc7\1\0\0"),
        NOTHING("token", "\xa0"),
        NOTHING("token", "\xc4\0"),
        NOTHING("name", "\xd4\0\0"),
        NOTHING("spectate", "\xd4\0\0"),
        NOTHING("snapshot_rate", "\xd4\0\0"),
        NOTHING("camera", "\xd4\0\0"),
        NOTHING("camera", "\x80"),
        NOTHING("camera", "\x90"),
        NOTHING("camera", "\x82\xa1x\xd4\0\0\xa1y\xc0"),
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        out.size = 0;
        buffer_append_text(&out, "\x92\x01\x82\xa8protocol\x01");
        pack_text(&out, cases[i].key);
        buffer_append(&out, cases[i].value.data, cases[i].value.size);
        assert_read((byte_span){out.data, out.size}, WIRE_HELLO);
        const wire_hello *hello = &request.hello;
        cr_assert(!*hello->token && !*hello->name && !hello->spectate && !hello->camera.fixed &&
                  hello->snapshot_rate == 0);
    }
    static const uint8_t timestamp[] = "\x92\x01\x82\xa8protocol\x01\xa5token\xd6\xff\0\0\0\0";
    cr_assert_not(wire_read_request(&reader, (byte_span){timestamp, sizeof timestamp - 1}, &request, &(wire_error){0}));
}
