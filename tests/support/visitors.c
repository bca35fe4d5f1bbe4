#include "tests/support/visitors.h"

#include <stdio.h>
#include <unistd.h>

wire_hello with_ticket(const char *ticket, wire_hello hello) {
    snprintf(hello.ticket, sizeof hello.ticket, "%s", ticket);
    return hello;
}

guest *greet_with(const served *server, const char *ticket, wire_hello hello) {
    hello = with_ticket(ticket, hello);
    hello.snapshot_rate = 1;
    return guest_greet(guest_connect(server), &hello);
}

guest *greet_as(const served *server, const char *user, const char *room) {
    return greet_with(server, good_ticket(user, room, "player"), (wire_hello){0});
}

guest *join_as(const served *server, const char *user, const char *room) {
    return guest_expect(greet_as(server, user, room), WIRE_WELCOME);
}

guest *come_back(const served *server, const guest *earlier) {
    wire_hello hello = {0};
    snprintf(hello.room, sizeof hello.room, "%s", earlier->state->room);
    snprintf(hello.token, sizeof hello.token, "%s", earlier->state->token);
    return greet_with(server, "", hello);
}

int greet_by_proxy(const served *server, const char *forwarded_for, wire_hello hello) {
    int fd = web_connect(server->http);
    cr_assert_eq(ws_upgrade(fd, server->http, "/ws", text_of("X-Forwarded-For: %s\r\n", forwarded_for)), 101);
    hello.snapshot_rate = 1;
    ws_send_hello(fd, hello);
    return fd;
}

int join_by_proxy(const served *server, const char *forwarded_for, wire_hello hello) {
    int fd = greet_by_proxy(server, forwarded_for, hello);
    ws_await(fd, WIRE_WELCOME);
    return fd;
}

wire_hello fly_and_hang_up(const served *server, const char *forwarded_for, wire_hello hello) {
    double before = number_at(ADMIN(server, "{'cmd': 'status'}"), "clients");
    int fd = greet_by_proxy(server, forwarded_for, hello);
    snprintf(hello.token, sizeof hello.token, "%s", ws_member(ws_await(fd, WIRE_WELCOME), "token"));
    ws_send(fd, WS_FINAL | WS_BINARY, (uint8_t[]){0x96, WIRE_INPUT, 1, 0, 0, 0, 1}, 7);
    ws_send(fd, WS_FINAL | WS_BINARY, (uint8_t[]){0x92, WIRE_PING, 1}, 3);
    ws_await(fd, WIRE_PING);
    close(fd);
    AWAIT(number_at(ADMIN(server, "{'cmd': 'status'}"), "clients") <= before);
    return hello;
}

size_t ships_in(const served *server, const char *room) {
    return count_at(ADMIN(server, "{'cmd': 'players', 'room': '%s'}", room), "players");
}
