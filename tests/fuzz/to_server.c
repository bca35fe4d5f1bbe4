/* Bytes from a client: cut into frames and read as requests. What is accepted must survive being written again. */
#include <assert.h>

#include "base/utf8.h"
#include "proto/wire/message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void rewrite(const wire_request *request, buffer *out) {
    if (request->type == WIRE_HELLO) wire_write_hello(out, &request->hello);
    if (request->type == WIRE_INPUT) wire_write_input(out, &request->input);
    if (request->type == WIRE_PING) wire_write_ping(out, request->ping);
    if (request->type == WIRE_CAMERA) wire_write_camera(out, &request->camera);
    if (request->type == WIRE_PLAYBACK) wire_write_control(out, &request->control);
    if (request->type == WIRE_MESSAGE) wire_write_message(out, request->text);
}

static void try_body(unpacker *unpacker, byte_span body) {
    wire_request request;
    wire_error error;
    if (!wire_read_request(unpacker, body, &request, &error)) {
        assert(error.message[0] && utf8_valid((const uint8_t *)error.message, strlen(error.message)));
        return;
    }
    buffer first = {0}, second = {0};
    rewrite(&request, &first);
    byte_span frames = {first.data, first.size};
    if (frame_next(&frames, &body) && wire_read_request(unpacker, body, &request, &error)) rewrite(&request, &second);
    assert(buffer_equal(&first, &second));
    buffer_free(&first);
    buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unpacker unpacker = {0};
    try_body(&unpacker, (byte_span){data, size}); /* As a WebSocket delivers it. */

    frame_reader reader = {.body_max = FRAME_TO_SERVER_MAX};
    frame_result result = FRAME_INCOMPLETE;
    for (size_t at = 0, piece = 1 + size % 23; at < size && result == FRAME_INCOMPLETE; at += piece) {
        byte_span input = {data + at, piece < size - at ? piece : size - at}, body;
        orr_error error;
        while ((result = frame_read(&reader, &input, &body, &error)) == FRAME_READY) try_body(&unpacker, body);
        assert(reader.partial.size < FRAME_HEADER_SIZE + FRAME_TO_SERVER_MAX);
    }
    frame_reader_free(&reader);
    unpacker_free(&unpacker);
    return 0;
}
