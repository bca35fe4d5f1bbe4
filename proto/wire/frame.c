#include "proto/wire/frame.h"

#include <assert.h>

#include "base/error.h"
#include "base/memory.h"

static size_t length_in(const uint8_t *header) {
    return (size_t)header[0] << 24 | (size_t)header[1] << 16 | (size_t)header[2] << 8 | header[3];
}

static byte_span take(byte_span *input, size_t size) {
    byte_span taken = {input->data, size < input->size ? size : input->size};
    if (taken.size > 0) *input = (byte_span){input->data + taken.size, input->size - taken.size};
    return taken;
}

static bool looks_like_http(const uint8_t *header) {
    static const char *const openings[] = {"GET ", "HEAD", "POST", "PUT ", "DELE",    "OPTI",
                                           "CONN", "PATC", "PRI ", "HTTP", "\x16\x03"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (memcmp(header, openings[i], strlen(openings[i])) == 0) return true;
    }
    return false;
}

static frame_result refuse(const frame_reader *reader, const uint8_t *header, orr_error *error) {
    if (looks_like_http(header)) {
        error_set(error, "got HTTP or TLS instead of a frame; the game and the web page have separate ports");
        return FRAME_HTTP;
    }
    error_set(error, "a frame of %zu bytes is over the limit of %zu", length_in(header), reader->body_max);
    return FRAME_TOO_LARGE;
}

/* Moves input into the partial frame until that holds `size` bytes; false if the input runs out first. */
static bool gather(frame_reader *reader, byte_span *input, size_t size) {
    if (reader->partial.size < size) {
        byte_span piece = take(input, size - reader->partial.size);
        buffer_append(&reader->partial, piece.data, piece.size);
    }
    return reader->partial.size >= size;
}

frame_result frame_read(frame_reader *reader, byte_span *input, byte_span *body, orr_error *error) {
    bool whole = reader->partial.size == 0 && input->size >= FRAME_HEADER_SIZE &&
                 length_in(input->data) <= input->size - FRAME_HEADER_SIZE;
    if (!whole && !gather(reader, input, FRAME_HEADER_SIZE)) return FRAME_INCOMPLETE;

    const uint8_t *header = whole ? input->data : reader->partial.data;
    size_t length = length_in(header);
    if (length > reader->body_max) return refuse(reader, header, error);
    if (whole) {
        frame_next(input, body);
        return FRAME_READY;
    }
    if (!gather(reader, input, FRAME_HEADER_SIZE + length)) return FRAME_INCOMPLETE;
    *body = (byte_span){reader->partial.data + FRAME_HEADER_SIZE, length};
    reader->partial.size = 0;
    return FRAME_READY;
}

bool frame_reader_waiting(const frame_reader *reader) {
    return reader->partial.size > 0;
}

void frame_reader_free(frame_reader *reader) {
    buffer_free(&reader->partial);
}

size_t frame_begin(buffer *out) {
    static const uint8_t header[FRAME_HEADER_SIZE];
    buffer_append(out, header, sizeof header);
    return out->size;
}

void frame_end(buffer *out, size_t begun) {
    size_t length = out->size - begun;
    assert(length <= FRAME_TO_CLIENT_MAX);
    for (size_t i = 1; i <= FRAME_HEADER_SIZE; i++, length >>= 8) out->data[begun - i] = (uint8_t)length;
}

bool frame_next(byte_span *frames, byte_span *body) {
    if (frames->size < FRAME_HEADER_SIZE) return false;
    size_t length = length_in(take(frames, FRAME_HEADER_SIZE).data);
    *body = take(frames, length);
    assert(body->size == length);
    return true;
}
