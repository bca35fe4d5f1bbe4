#include <criterion/criterion.h>

#include "server/daemon/net/websocket.h"
#include "tests/support/process.h"

TestSuite(framing, .timeout = TIMEOUT_S);

#define BYTES(text) ((byte_span){(const uint8_t *)(text), sizeof(text) - 1})
#define NO_MASK "\0\0\0\0"

/* What comes of the bytes when they arrive `step` at a time. */
static const char *read_in_steps(byte_span bytes, size_t step) {
    websocket *reader = websocket_create();
    const char *heard = "";
    bool closed = false;
    for (size_t at = 0; at < bytes.size && !closed; at += step) {
        byte_span input = {bytes.data + at, bytes.size - at < step ? bytes.size - at : step}, body;
        orr_error error;
        for (websocket_result result; !closed && (result = websocket_read(reader, &input, &body, &error));) {
            closed = result >= WEBSOCKET_CLOSE;
            if (closed)
                heard = text_of("%sclose %d %s", heard, websocket_close_status(reader),
                                result == WEBSOCKET_CLOSE ? "" : error.message);
            else if (result != WEBSOCKET_OTHER && result != WEBSOCKET_PONG)
                heard = text_of("%s%s %.*s; ", heard, result == WEBSOCKET_PING ? "ping" : "message", (int)body.size,
                                (const char *)body.data);
        }
    }
    if (!closed && websocket_waiting(reader)) heard = text_of("%swaiting", heard);
    websocket_destroy(reader);
    return heard;
}

static void expect(byte_span bytes, const char *heard) {
    for (size_t step = 1; step <= bytes.size; step++) cr_assert_str_eq(read_in_steps(bytes, step), heard);
}

Test(framing, fragments_and_control_frames_read_the_same_however_they_are_cut) {
    expect(BYTES("\x02\x82\1\2\3\4``"
                 "\x89\x82" NO_MASK "hi"
                 "\x00\x80" NO_MASK "\x8a\x80" NO_MASK "\x80\x81" NO_MASK "c"
                 "\x82\x81" NO_MASK "d"),
           "ping hi; message abc; message d; ");
    expect(BYTES("\x88\x85" NO_MASK "\x0f\xa0"
                 "bye"),
           "close 4000 ");
    expect(BYTES("\x88\x80" NO_MASK), "close 1000 ");
}

Test(framing, half_a_header_or_an_empty_first_fragment_is_an_unfinished_frame) {
    expect(BYTES("\x82"), "waiting");
    expect(BYTES("\x82\x81" NO_MASK "a\x82\xfe\1"), "message a; waiting");
    expect(BYTES("\x02\x80" NO_MASK), "waiting");
}

Test(framing, each_fault_is_named_and_has_its_status) {
    expect(BYTES("\x82\x01x"), "close 1002 a WebSocket frame from a client must be masked");
    expect(BYTES("\x80\x80" NO_MASK), "close 1002 a WebSocket fragment continues no message");
    expect(BYTES("\x02\x80" NO_MASK "\x82\x80" NO_MASK),
           "close 1002 a WebSocket message began before the last one ended");
    expect(BYTES("\x09\x80" NO_MASK), "close 1002 a WebSocket frame has a malformed header");
    expect(BYTES("\x89\xfe\0\x7e" NO_MASK "x"), "close 1002 a WebSocket frame has a malformed header");
    expect(BYTES("\x88\x81" NO_MASK "x"), "close 1002 a WebSocket close frame has no valid status");
    expect(BYTES("\x88\x82" NO_MASK "\x03\xed"), "close 1002 a WebSocket close frame has no valid status");
    expect(BYTES("\x81\x80" NO_MASK), "close 1003 a WebSocket message must be binary, and this is text");
    expect(BYTES("\x82\xfe\x10\x01" NO_MASK "x"), "close 1009 a message is over the limit of 4096 bytes");
    assert_contains(read_in_steps(BYTES("\xc2\x80" NO_MASK), 1), "compression");
}

static void expect_header(size_t size, byte_span header) {
    buffer frame = {0}, message = {0};
    size_t begun = frame_begin(&frame);
    memset(buffer_reserve(&frame, size), 'x', size);
    frame.size += size;
    frame_end(&frame, begun);
    websocket_write_messages(&message, (byte_span){frame.data, frame.size});
    cr_assert_eq(message.size, header.size + size);
    cr_assert_arr_eq(message.data, header.data, header.size);
    buffer_free(&frame);
    buffer_free(&message);
}

Test(framing, a_length_is_written_in_its_shortest_form) {
    expect_header(125, BYTES("\x82\x7d"));
    expect_header(126, BYTES("\x82\x7e\0\x7e"));
    expect_header(65535, BYTES("\x82\x7e\xff\xff"));
    expect_header(65536, BYTES("\x82\x7f\0\0\0\0\0\1\0\0"));
}
