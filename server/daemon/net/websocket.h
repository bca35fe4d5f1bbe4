/* WebSocket framing (RFC 6455) for a server, with no I/O. Each frame of the protocol travels as one binary message,
 * without its length. */
#pragma once

#include "proto/wire/frame.h"

typedef struct websocket websocket;

typedef enum websocket_result {
    WEBSOCKET_INCOMPLETE, /* All the input is used up. */
    WEBSOCKET_MESSAGE,
    WEBSOCKET_PING,
    WEBSOCKET_PONG,
    WEBSOCKET_OTHER, /* A fragment that is not a message's last. */
    WEBSOCKET_CLOSE,
    WEBSOCKET_TOO_LARGE,
    WEBSOCKET_INVALID
} websocket_result;

websocket *websocket_create(void);
/* Accepts NULL. */
void websocket_destroy(websocket *self);
/* Takes the next WebSocket frame from `input`, which may be cut anywhere. It reads ahead, so call it until it returns
 * WEBSOCKET_INCOMPLETE. A `body` lasts until the next call. After a failure, close. */
websocket_result websocket_read(websocket *self, byte_span *input, byte_span *body, orr_error *error);
/* Whether a frame or a message has begun and not ended. */
bool websocket_waiting(const websocket *self);
/* The status to close with: the peer's own, that of its fault, or else a normal closure. */
uint16_t websocket_close_status(const websocket *self);

/* Appends whole length-prefixed frames as messages. */
void websocket_write_messages(buffer *out, byte_span frames);
void websocket_write_ping(buffer *out, byte_span body);
void websocket_write_pong(buffer *out, byte_span ping);
void websocket_write_close(buffer *out, uint16_t status, const char *reason);
