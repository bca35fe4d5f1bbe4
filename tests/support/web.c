#include "tests/support/web.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/address.h"
#include "tests/support/process.h"

int web_connect(const char *where) {
    address place;
    struct sockaddr_storage server = {0};
    orr_error error;
    cr_assert(address_parse(where, 0, &place, &error) && address_resolve(&place, &server, 1, &error), "%s",
              error.message);
    int fd = socket(server.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(connect(fd, (struct sockaddr *)&server, sizeof server), 0, "cannot connect to %s", where);
    return fd;
}

void web_send(int fd, const void *bytes, size_t size) {
    send(fd, bytes, size, MSG_NOSIGNAL);
}

const char *web_read_all(int fd) {
    buffer bytes = {0};
    for (ssize_t size; (size = read(fd, buffer_reserve(&bytes, 65536), 65536)) > 0;) bytes.size += (size_t)size;
    const char *text = text_of("%s", buffer_text(&bytes));
    buffer_free(&bytes);
    close(fd);
    return text;
}

const char *web_request(const char *where, const char *request) {
    int fd = web_connect(where);
    web_send(fd, request, strlen(request));
    return web_read_all(fd);
}

const char *web_get(const char *where, const char *path) {
    return web_request(where, text_of("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n", path, where));
}

double web_metric(const char *where, const char *name) {
    const char *response = web_get(where, "/metrics");
    assert_contains(response, " 200 OK");
    const char *line = strstr(response, text_of("\n%s ", name));
    return line ? strtod(line + strlen(name) + 2, NULL) : 0;
}

const char *web_read_head(int fd) {
    char head[2048] = "";
    for (size_t size = 0; size + 1 < sizeof head && !strstr(head, "\r\n\r\n") && read(fd, head + size, 1) == 1;) size++;
    return text_of("%s", head);
}

void ws_ask_upgrade(int fd, const char *host, const char *path, const char *headers) {
    const char *request = text_of("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: b3JyZXJ5b3JyZXJ5MTIzNA==\r\n%s\r\n",
                                  path, host, headers);
    web_send(fd, request, strlen(request));
}

int ws_upgrade(int fd, const char *host, const char *path, const char *headers) {
    ws_ask_upgrade(fd, host, path, headers);
    const char *status = strchr(web_read_head(fd), ' ');
    return status ? (int)strtol(status, NULL, 10) : 0;
}

int ws_open(const char *where) {
    int fd = web_connect(where);
    cr_assert_eq(ws_upgrade(fd, where, "/ws", ""), 101);
    return fd;
}

void ws_send(int fd, int first_byte, const void *payload, size_t size) {
    static const uint8_t mask[] = {1, 2, 3, 4};
    uint8_t header[] = {(uint8_t)first_byte, (uint8_t)(0x80 | (size < 126 ? size : 126)), (uint8_t)(size >> 8),
                        (uint8_t)size};
    buffer frame = {0};
    buffer_append(&frame, header, size < 126 ? 2 : 4);
    buffer_append(&frame, mask, sizeof mask);
    for (size_t i = 0; i < size; i++) buffer_append(&frame, &(uint8_t){((const uint8_t *)payload)[i] ^ mask[i % 4]}, 1);
    web_send(fd, frame.data, frame.size);
    buffer_free(&frame);
}

void ws_send_hello(int fd, wire_hello hello) {
    buffer frame = {0};
    wire_write_hello(&frame, &hello);
    ws_send(fd, WS_FINAL | WS_BINARY, frame.data + FRAME_HEADER_SIZE, frame.size - FRAME_HEADER_SIZE);
    buffer_free(&frame);
}

static bool read_exactly(int fd, void *bytes, size_t size) {
    return size == 0 || recv(fd, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

int ws_read(int fd, byte_span *payload) {
    static buffer bytes;
    uint8_t header[2], length[8];
    if (!read_exactly(fd, header, sizeof header)) return -1;
    size_t length_bytes = header[1] == 127 ? 8 : header[1] == 126 ? 2 : 0;
    if (!read_exactly(fd, length, length_bytes)) return -1;
    size_t size = length_bytes ? 0 : header[1];
    for (size_t i = 0; i < length_bytes; i++) size = size << 8 | length[i];
    if (!read_exactly(fd, buffer_reserve(&bytes, size), size)) return -1;
    *payload = (byte_span){bytes.data, size};
    return header[0] & 0x0f;
}

msgpack_object ws_await(int fd, wire_type wanted) {
    static unpacker unpacker;
    for (;;) {
        byte_span body = {0};
        int opcode = ws_read(fd, &body);
        if (opcode == WS_PING || opcode == WS_PONG) continue;
        cr_assert_eq(opcode, WS_BINARY, "opcode %d while waiting for message %d", opcode, wanted);
        wire_type type;
        msgpack_object message;
        orr_error error;
        cr_assert(wire_open(&unpacker, body, &type, &message, &error), "%s", error.message);
        if (type == wanted) return message;
        if (type == WIRE_ERROR) cr_assert_fail("refused: %s", ws_member(message, "message"));
    }
}

const char *ws_member(msgpack_object message, const char *key) {
    msgpack_object_map map = message.via.array.ptr[1].via.map;
    for (const msgpack_object_kv *pair = map.ptr; pair < map.ptr + map.size; pair++) {
        if (pair->key.via.str.size != strlen(key) || memcmp(pair->key.via.str.ptr, key, strlen(key)) != 0) continue;
        if (pair->val.type != MSGPACK_OBJECT_STR) return text_of("%" PRId64, pair->val.via.i64);
        return text_of("%.*s", (int)pair->val.via.str.size, pair->val.via.str.ptr);
    }
    return "";
}

const char *ws_await_refusal(int fd) {
    msgpack_object error = ws_await(fd, WIRE_ERROR);
    const char *text = text_of("%s: %s", ws_member(error, "code"), ws_member(error, "message"));
    byte_span payload;
    int opcode = ws_read(fd, &payload);
    if (opcode == WS_PING) {
        ws_send(fd, WS_FINAL | WS_PONG, payload.data, payload.size);
        opcode = ws_read(fd, &payload);
    }
    cr_assert_eq(opcode, WS_CLOSE);
    cr_assert_eq(ws_read(fd, &payload), -1);
    close(fd);
    return text;
}
