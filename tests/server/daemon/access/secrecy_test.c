/* What a real server keeps from each kind of client. */
#include "tests/support/visitors.h"

TestSuite(secrecy, .timeout = TIMEOUT_S);

#define ADDRESS "ada@example.org"

static const char *ticket_for(const char *role, int team) {
    const char *claims =
        text_of("{'sub':'%d" ADDRESS "','room':'main','role':'%s','exp':4102444800,'team':%d}", team, role, team);
    return sign_ticket(TICKET_HEADER, claims, TICKET_KEY);
}

/* Reads up to the first snapshot, and gives the hidden blips and the number of entities that came. */
static const char *first_sight(const served *server, const char *ticket, bool spectate) {
    int fd = ws_open(server->http);
    ws_send_hello(fd, with_ticket(ticket, (wire_hello){.spectate = spectate}));
    unpacker reader = {0};
    const char *seen = "hidden";
    for (wire_type type = WIRE_WELCOME; type != WIRE_SNAPSHOT;) {
        byte_span body;
        msgpack_object message;
        if (ws_read(fd, &body) == WS_PING) continue;
        cr_assert_null(memmem(body.data, body.size, ADDRESS, strlen(ADDRESS)));
        cr_assert(wire_open(&reader, body, &type, &message, &(orr_error){0}) && type != WIRE_ERROR);
        const msgpack_object *hidden = type == WIRE_OVERVIEW ? unpack_key(unpack_item(&message, 1), "hidden") : NULL;
        for (size_t i = 0; hidden && i < unpack_count(hidden); i++)
            seen = text_of("%s %d", seen, (int)unpack_item(hidden, i)->via.u64);
        if (type == WIRE_SNAPSHOT) seen = text_of("%s, %zu in view", seen, unpack_count(unpack_item(&message, 4)));
    }
    unpacker_free(&reader);
    return seen;
}

Test(secrecy, a_server_sends_no_user_and_shows_all_only_for_a_spectators_ticket) {
    served server = SERVE(EMPTY_WORLD, TICKETS, "--set", "world.view_width=1", "--set", "world.view_height=1");
    ADMIN(&server, "{'cmd': 'join', 'ship': 1, 'team': 2, 'user': '" ADDRESS "'}");
    ADMIN(&server, "{'cmd': 'join', 'ship': 2, 'team': 1}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 30, 'y': 30}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 2, 'x': 30, 'y': 4000}");
    cr_assert_str_eq(first_sight(&server, ticket_for("player", 1), false), "hidden 1, 1 in view");
    cr_assert_str_eq(first_sight(&server, ticket_for("player", 1), true), "hidden 1 2 3, 0 in view");
    cr_assert_str_eq(first_sight(&server, ticket_for("spectator", 0), true), "hidden, 1 in view");
    assert_contains(CTL(&server, "players").out, "1" ADDRESS);
    serve_stop_and_verify(&server);
}
