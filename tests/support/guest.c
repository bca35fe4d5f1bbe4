#include "tests/support/guest.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "host/address.h"
#include "host/clock.h"

static arena guests;

static int connect_to(const char *text, int receive_bytes) {
    address where;
    struct sockaddr_storage found;
    orr_error error;
    cr_assert(address_parse(text, 0, &where, &error) && address_resolve(&where, &found, 1, &error), "%s",
              error.message);
    int opened = socket(found.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(opened, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (receive_bytes > 0) setsockopt(opened, SOL_SOCKET, SO_RCVBUF, &receive_bytes, sizeof receive_bytes);
    cr_assert_eq(connect(opened, (struct sockaddr *)&found, sizeof found), 0, "cannot reach %s", text);
    return opened;
}

static guest *guest_on(int connected) {
    guest *self = arena_alloc(&guests, 1, sizeof *self);
    *self = (guest){.socket = connected, .mirror = mirror_create()};
    self->state = mirror_read(self->mirror);
    return self;
}

guest *guest_connect(const served *server) {
    return guest_on(connect_to(server->listen, 0));
}

guest *guest_connect_narrow(const served *server) {
    return guest_on(connect_to(server->listen, 1));
}

void guest_hang_up(guest *self) {
    close(self->socket);
    self->socket = -1;
}

bool guest_send(guest *self, const void *bytes, size_t size) {
    return send(self->socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

bool guest_send_frames(guest *self, buffer *frames) {
    bool sent = guest_send(self, frames->data, frames->size);
    buffer_free(frames);
    return sent;
}

guest *guest_greet(guest *self, const wire_hello *hello) {
    buffer frame = {0};
    wire_write_hello(&frame, hello);
    guest_send_frames(self, &frame);
    return self;
}

void guest_send_input(guest *self, uint32_t seq, orr_input input) {
    buffer frame = {0};
    wire_write_input(&frame, &(wire_input){seq, input});
    guest_send_frames(self, &frame);
}

void guest_send_control(guest *self, wire_control control) {
    buffer frame = {0};
    wire_write_control(&frame, &control);
    guest_send_frames(self, &frame);
}

void guest_leave(guest *self) {
    buffer frame = {0};
    wire_write_leave(&frame);
    guest_send_frames(self, &frame);
    for (wire_type type; guest_read(self, &type);) cr_assert_neq(type, WIRE_ERROR, "%s", self->state->error.message);
    guest_hang_up(self);
}

void guest_sync(guest *self) {
    buffer frame = {0};
    wire_write_ping(&frame, 7);
    guest_send_frames(self, &frame);
    guest_expect(self, WIRE_PING);
}

static bool fill(guest *self, size_t size) {
    while (self->unread.size < size) {
        double began_s = clock_now_s();
        size_t missing = size - self->unread.size;
        ssize_t got = read(self->socket, buffer_reserve(&self->unread, missing), missing);
        if (got < 0 && clock_now_s() - began_s > PATIENCE_S - 1) cr_assert_fail("the server stayed silent");
        if (got <= 0) return false;
        self->unread.size += (size_t)got;
    }
    return true;
}

bool guest_read(guest *self, wire_type *type) {
    if (!fill(self, FRAME_HEADER_SIZE)) return false;
    uint32_t length;
    memcpy(&length, self->unread.data, sizeof length);
    size_t size = ntohl(length);
    if (!fill(self, FRAME_HEADER_SIZE + size)) return false;
    orr_error error;
    if (!mirror_receive(self->mirror, (byte_span){self->unread.data + FRAME_HEADER_SIZE, size}, type, &error))
        cr_assert_fail("%s", error.message);
    self->unread.size = 0;
    return true;
}

guest *guest_expect(guest *self, wire_type wanted) {
    double began_s = clock_now_s();
    for (wire_type type; guest_read(self, &type);) {
        if (type == wanted) return self;
        if (type == WIRE_ERROR) cr_assert_fail("%s: %s", self->state->error.code, self->state->error.message);
        if (clock_now_s() - began_s > PATIENCE_S) break;
    }
    cr_assert_fail("no message of type %d came", wanted);
    return self;
}

void guest_expect_dismissal(guest *self, const char *code, const char *part) {
    const wire_error *error = &guest_expect(self, WIRE_ERROR)->state->error;
    cr_assert_str_eq(error->code, code, "expected %s, not %s: %s", code, error->code, error->message);
    assert_contains(error->message, part);
    wire_type type;
    cr_assert_not(guest_read(self, &type), "the connection stayed open");
    guest_hang_up(self);
}

void guest_await_tick(guest *self, int64_t tick) {
    while (!self->state->has_snapshot || self->state->tick < tick) guest_expect(self, WIRE_SNAPSHOT);
}

const json_node *dumped_ship(const served *server, int64_t ship) {
    const json_node *row = node_at(ADMIN(server, "{'cmd': 'dump'}"), "dump.ships")->first;
    while (row && (int64_t)number_at(row, "id") != ship) row = row->next;
    return row;
}

double metric_value(const served *server, const char *sample) {
    int page = connect_to(server->metrics, 0);
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    send(page, request, sizeof request - 1, MSG_NOSIGNAL);
    buffer text = {0};
    for (ssize_t got; (got = read(page, buffer_reserve(&text, 4096), 4096)) > 0;) text.size += (size_t)got;
    close(page);
    assert_contains(buffer_text(&text), "# TYPE");
    const char *line = strstr(buffer_text(&text), text_of("\n%s ", sample));
    double value = line ? strtod(line + strlen(sample) + 2, NULL) : 0;
    buffer_free(&text);
    return value;
}
