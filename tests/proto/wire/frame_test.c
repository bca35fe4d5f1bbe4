#include "tests/support/rig.h"

TestSuite(frame, .timeout = TIMEOUT_S, .fini = rig_finish);

/* Feeds the pieces of `bytes` between the cuts, and frames the bodies again. */
static void assert_reassembled(const buffer *bytes, const size_t *cuts, size_t cut_count) {
    frame_reader reader = {.body_max = FRAME_TO_SERVER_MAX};
    buffer again = {0};
    for (size_t i = 0; i + 1 < cut_count; i++) {
        byte_span input = {bytes->data + cuts[i], cuts[i + 1] - cuts[i]}, body;
        orr_error error;
        while (frame_read(&reader, &input, &body, &error) == FRAME_READY) {
            size_t begun = frame_begin(&again);
            buffer_append(&again, body.data, body.size);
            frame_end(&again, begun);
        }
        if (input.size > 0) cr_assert_fail("input was left over");
    }
    if (!buffer_equal(&again, bytes) || frame_reader_waiting(&reader))
        cr_assert_fail("cut into %zu pieces", cut_count - 1);
    frame_reader_free(&reader);
    buffer_free(&again);
}

Test(frame, frames_cut_at_any_two_bytes_or_at_every_byte_come_out_whole) {
    buffer bytes = {0};
    wire_write_hello(&bytes, &(wire_hello){.name = "Ada"});
    frame_end(&bytes, frame_begin(&bytes));
    wire_write_message(&bytes, text_of("%0260d", 1));
    wire_write_input(&bytes, &(wire_input){1, {127, -127, 65535, true}});

    size_t every[512];
    cr_assert_lt(bytes.size, COUNT_OF(every));
    for (size_t first = 0; first <= bytes.size; first++) {
        every[first] = first;
        for (size_t second = first; second <= bytes.size; second++) {
            assert_reassembled(&bytes, (size_t[]){0, first, second, bytes.size}, 4);
        }
    }
    assert_reassembled(&bytes, every, bytes.size + 1);
    buffer_free(&bytes);
}

static frame_result read_first(byte_span input, orr_error *error) {
    frame_reader reader = {.body_max = FRAME_TO_SERVER_MAX};
    byte_span body;
    frame_result result = frame_read(&reader, &input, &body, error);
    cr_assert_lt(reader.partial.capacity, 64, "memory follows the bytes received, not the length claimed");
    frame_reader_free(&reader);
    return result;
}

Test(frame, a_length_over_the_limit_is_refused_from_its_header) {
    orr_error error;
    assert_int(read_first(BYTES("\0\0\x10\0"), &error), FRAME_INCOMPLETE);
    assert_int(read_first(BYTES("\0\0\x10\x01"), &error), FRAME_TOO_LARGE);
    assert_int(read_first(BYTES("\xff\xff\xff\xff"), &error), FRAME_TOO_LARGE);
    assert_contains(error.message, "4294967295 bytes is over the limit of 4096");
}

Test(frame, http_and_tls_are_recognised) {
    orr_error error;
    assert_int(read_first(BYTES("GET / HTTP/1.1\r\n"), &error), FRAME_HTTP);
    assert_int(read_first(BYTES("\x16\x03\x01\x02\x00"), &error), FRAME_HTTP);
    assert_contains(error.message, "HTTP");
}
