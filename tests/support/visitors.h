/* Clients that come with a ticket, with a token, or through a proxy on the same machine. */
#pragma once

#include "tests/support/guest.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

#define TWO_ROOMS EMPTY_WORLD, "--config", temp_file("config.json", "{\"rooms\": {\"a\": {}, \"b\": {}}}")
#define TICKETS "--set", text_of("server.ticket_key_file=%s", temp_file("ticket-key", TICKET_KEY))

wire_hello with_ticket(const char *ticket, wire_hello hello);
guest *greet_with(const served *server, const char *ticket, wire_hello hello);
/* With a player's ticket. The second also waits for the welcome. */
guest *greet_as(const served *server, const char *user, const char *room);
guest *join_as(const served *server, const char *user, const char *room);
/* With only the token of an earlier welcome. */
guest *come_back(const served *server, const guest *earlier);

/* These return a WebSocket. The last also sends an input, and hangs up; it returns the hello that would come back. */
int greet_by_proxy(const served *server, const char *forwarded_for, wire_hello hello);
int join_by_proxy(const served *server, const char *forwarded_for, wire_hello hello);
wire_hello fly_and_hang_up(const served *server, const char *forwarded_for, wire_hello hello);

size_t ships_in(const served *server, const char *room);
