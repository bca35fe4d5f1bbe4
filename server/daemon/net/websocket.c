/* wslay's frame layer parses and unmasks. Its event layer is not used, because it queues messages and answers pings by
 * itself, which would be a second backlog outside the session's limits. */
#include "server/daemon/net/websocket.h"

#include <assert.h>
#include <stdlib.h>
#include <wslay/wslay.h>

#include "base/error.h"
#include "base/memory.h"

enum { FINAL = 0x80, SHORT_LENGTH_MAX = 125, LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES };
enum { MASK_BYTES = 4, STATUS_BYTES = 2 };

struct websocket {
    wslay_frame_context_ptr parser;
    byte_span *input;        /* During websocket_read. */
    size_t unfinished_bytes; /* Given to the parser, and not yet part of a whole frame. */
    size_t payload_bytes;    /* Read so far of the current frame. */
    bool fragmented;         /* A message's first frame has ended, and its last has not. */
    uint16_t close_status;
    buffer message;
    uint8_t control[SHORT_LENGTH_MAX];
};

static ssize_t supply(uint8_t *space, size_t size, int flags, void *context) {
    (void)flags;
    websocket *self = context;
    byte_span *input = self->input;
    if (size > input->size) size = input->size;
    if (size == 0) return 0;
    memcpy(space, input->data, size);
    *input = (byte_span){input->data + size, input->size - size};
    self->unfinished_bytes += size;
    return (ssize_t)size;
}

websocket *websocket_create(void) {
    websocket *self = mem_alloc(1, sizeof *self);
    self->close_status = WSLAY_CODE_NORMAL_CLOSURE;
    if (wslay_frame_context_init(&self->parser, &(struct wslay_frame_callbacks){.recv_callback = supply}, self) != 0)
        abort();
    return self;
}

void websocket_destroy(websocket *self) {
    if (!self) return;
    wslay_frame_context_free(self->parser);
    buffer_free(&self->message);
    free(self);
}

/* wslay insists on the shortest form, as the standard does. */
static size_t length_bytes(uint64_t payload_bytes) {
    return payload_bytes <= SHORT_LENGTH_MAX ? 0 : payload_bytes <= UINT16_MAX ? 2 : 8;
}

static websocket_result refuse(websocket *self, uint16_t status, const char *fault, orr_error *error) {
    self->close_status = status;
    error_set(error, "a WebSocket %s", fault);
    return WEBSOCKET_INVALID;
}

/* NULL if the frame may come now. */
static const char *header_fault(const websocket *self, const struct wslay_frame_iocb *frame) {
    if (!frame->mask) return "frame from a client must be masked";
    if (frame->rsv) return "frame has a reserved bit set, though no extension such as compression was agreed";
    switch (frame->opcode) {
    case WSLAY_CONTINUATION_FRAME:
        return self->fragmented ? NULL : "fragment continues no message";
    case WSLAY_TEXT_FRAME:
    case WSLAY_BINARY_FRAME:
        return self->fragmented ? "message began before the last one ended" : NULL;
    case WSLAY_CONNECTION_CLOSE:
    case WSLAY_PING:
    case WSLAY_PONG:
        return NULL;
    default:
        return "frame has a reserved opcode";
    }
}

static websocket_result finish_close(websocket *self, size_t size, orr_error *error) {
    if (size == 0) return WEBSOCKET_CLOSE;
    int status = size < STATUS_BYTES ? 0 : self->control[0] << 8 | self->control[1];
    bool valid =
        (status >= 1000 && status <= 1003) || (status >= 1007 && status <= 1014) || (status >= 3000 && status <= 4999);
    if (!valid) return refuse(self, WSLAY_CODE_PROTOCOL_ERROR, "close frame has no valid status", error);
    self->close_status = (uint16_t)status;
    return WEBSOCKET_CLOSE;
}

static websocket_result finish_frame(websocket *self, const struct wslay_frame_iocb *frame, byte_span *body,
                                     orr_error *error) {
    size_t size = self->payload_bytes;
    self->payload_bytes = 0;
    self->unfinished_bytes -= 2 + length_bytes(size) + MASK_BYTES + size;
    if (frame->opcode == WSLAY_CONNECTION_CLOSE) return finish_close(self, size, error);
    if (wslay_is_ctrl_frame(frame->opcode)) {
        *body = (byte_span){self->control, size};
        return frame->opcode == WSLAY_PING ? WEBSOCKET_PING : WEBSOCKET_PONG;
    }
    self->fragmented = !frame->fin;
    if (self->fragmented) return WEBSOCKET_OTHER;
    *body = (byte_span){self->message.data, self->message.size};
    self->message.size = 0;
    return WEBSOCKET_MESSAGE;
}

websocket_result websocket_read(websocket *self, byte_span *input, byte_span *body, orr_error *error) {
    self->input = input;
    for (;;) {
        struct wslay_frame_iocb frame;
        ssize_t result = wslay_frame_recv(self->parser, &frame);
        if (result == WSLAY_ERR_WANT_READ) return WEBSOCKET_INCOMPLETE;
        const char *fault = result < 0 ? "frame has a malformed header" : header_fault(self, &frame);
        if (fault) return refuse(self, WSLAY_CODE_PROTOCOL_ERROR, fault, error);
        if (frame.opcode == WSLAY_TEXT_FRAME)
            return refuse(self, WSLAY_CODE_UNSUPPORTED_DATA, "message must be binary, and this is text", error);

        if (wslay_is_ctrl_frame(frame.opcode)) {
            assert(frame.payload_length <= sizeof self->control); /* wslay has checked. */
            memcpy(self->control + self->payload_bytes, frame.data, frame.data_length);
        } else if (frame.payload_length - self->payload_bytes > FRAME_TO_SERVER_MAX - self->message.size) {
            self->close_status = WSLAY_CODE_MESSAGE_TOO_BIG;
            error_set(error, "a message is over the limit of %d bytes", FRAME_TO_SERVER_MAX);
            return WEBSOCKET_TOO_LARGE;
        } else {
            buffer_append(&self->message, frame.data, frame.data_length);
        }
        self->payload_bytes += frame.data_length;
        if (self->payload_bytes == frame.payload_length) return finish_frame(self, &frame, body, error);
    }
}

bool websocket_waiting(const websocket *self) {
    return self->unfinished_bytes > 0 || self->fragmented;
}

uint16_t websocket_close_status(const websocket *self) {
    return self->close_status;
}

/* A server's frames are whole and unmasked, so writing one needs no state. */
static void write_header(buffer *out, uint8_t opcode, uint64_t size) {
    size_t extra = length_bytes(size);
    uint8_t *header = buffer_reserve(out, 2 + extra);
    header[0] = FINAL | opcode;
    header[1] = extra == 0 ? (uint8_t)size : extra == 2 ? LENGTH_IN_2_BYTES : LENGTH_IN_8_BYTES;
    for (size_t i = extra; i > 0; i--, size >>= 8) header[1 + i] = (uint8_t)size;
    out->size += 2 + extra;
}

void websocket_write_messages(buffer *out, byte_span frames) {
    for (byte_span body; frame_next(&frames, &body);) {
        write_header(out, WSLAY_BINARY_FRAME, body.size);
        buffer_append(out, body.data, body.size);
    }
}

void websocket_write_ping(buffer *out, byte_span body) {
    assert(body.size <= SHORT_LENGTH_MAX);
    write_header(out, WSLAY_PING, body.size);
    buffer_append(out, body.data, body.size);
}

void websocket_write_pong(buffer *out, byte_span ping) {
    write_header(out, WSLAY_PONG, ping.size);
    buffer_append(out, ping.data, ping.size);
}

void websocket_write_close(buffer *out, uint16_t status, const char *reason) {
    assert(STATUS_BYTES + strlen(reason) <= SHORT_LENGTH_MAX);
    write_header(out, WSLAY_CONNECTION_CLOSE, STATUS_BYTES + strlen(reason));
    buffer_append(out, (uint8_t[]){(uint8_t)(status >> 8), (uint8_t)status}, STATUS_BYTES);
    buffer_append_text(out, reason);
}
