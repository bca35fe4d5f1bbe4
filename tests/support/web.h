/* HTTP and WebSocket by hand, so that tests can also get them wrong. Addresses are HOST:PORT on loopback. */
#pragma once

#include "proto/wire/message.h"

enum { WS_MORE = 0, WS_TEXT = 1, WS_BINARY = 2, WS_CLOSE = 8, WS_PING = 9, WS_PONG = 10, WS_FINAL = 0x80 };

int web_connect(const char *where);
/* The server may have hung up, so a failure is no fault. */
void web_send(int fd, const void *bytes, size_t size);
/* Reads to the end, and closes. */
const char *web_read_all(int fd);
/* Reads a response up to the end of its headers. */
const char *web_read_head(int fd);
/* The whole response, to a request that does not keep the connection alive. */
const char *web_request(const char *where, const char *request);
const char *web_get(const char *where, const char *path);
/* The value on the line of /metrics that starts with `name`, labels and all; 0 if there is none. */
double web_metric(const char *where, const char *name);

/* Asks for an upgrade, with more `headers` that each end in CRLF. The second also reads the status. */
void ws_ask_upgrade(int fd, const char *host, const char *path, const char *headers);
int ws_upgrade(int fd, const char *host, const char *path, const char *headers);
int ws_open(const char *where);
void ws_send(int fd, int first_byte, const void *payload, size_t size);
void ws_send_hello(int fd, wire_hello hello);
/* The next frame's opcode, or -1 at the end. `payload` lasts until the next call. */
int ws_read(int fd, byte_span *payload);
/* Passes over other messages. It lasts until the next call. */
msgpack_object ws_await(int fd, wire_type wanted);
/* "code: message" of the next error, which must be followed by a proper close. */
const char *ws_await_refusal(int fd);
/* A member of a welcome or an error, as text. */
const char *ws_member(msgpack_object message, const char *key);
