/* Frames over TCP: a 4-byte big-endian length, then that many bytes of body. A WebSocket message is a bare body. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

#define FRAME_HEADER_SIZE 4
/* The largest bodies. */
#define FRAME_TO_SERVER_MAX 4096
#define FRAME_TO_CLIENT_MAX (32 * 1024 * 1024)

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

/* Starts as {.body_max = …}. Holds memory only for a frame that arrives in pieces. */
typedef struct frame_reader {
    size_t body_max;
    buffer partial;
} frame_reader;

typedef enum frame_result {
    FRAME_READY,
    FRAME_INCOMPLETE, /* All the input is used up. */
    FRAME_TOO_LARGE,
    FRAME_HTTP /* The peer speaks HTTP or TLS. */
} frame_result;

/* Takes the next frame from `input`, which may be cut anywhere, and advances it. Call it for as long as it returns
 * FRAME_READY. `body` lasts until the next call, and no longer than the input's bytes. After a failure, close. */
frame_result frame_read(frame_reader *reader, byte_span *input, byte_span *body, orr_error *error);
/* Whether a frame has begun and not ended. */
bool frame_reader_waiting(const frame_reader *reader);
/* Also forgets any partial frame, so the reader can serve a new connection. */
void frame_reader_free(frame_reader *reader);

/* Append a body between these two. */
size_t frame_begin(buffer *out);
void frame_end(buffer *out, size_t begun);
/* Splits whole frames that this program wrote, for a WebSocket. False when there are no more. */
bool frame_next(byte_span *frames, byte_span *body);
