#include "server/daemon/lobby.h"

#include <inttypes.h>

gate *lobby_create_gate(const server_settings *server, orr_error *error) {
    gate_options options = {.players = (gate_mode)choice_index(gate_mode_names, server->join_access),
                            .spectators = (gate_mode)choice_index(gate_mode_names, server->spectate_access),
                            .password_file = server->password_file,
                            .spectator_password_file = server->spectator_password_file,
                            .ticket_key_file = server->ticket_key_file};
    return gate_create(&options, error);
}

static room_handle *create_on_join(lobby *self, session *client, const char *name, bool spectate) {
    int64_t most = self->rooms->settings->server.rooms_on_join, made = 0;
    for (size_t i = 0; i < self->rooms->open.count; i++) made += self->rooms->open.items[i]->origin == ROOM_JOINED;
    orr_error error;
    if (most == 0 || spectate) {
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    } else if (!settings_check_room_name(name, &error)) {
        session_refuse(client, "no_room", error.message);
    } else if (made >= most) {
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    } else {
        room_parts parts = rooms_parts(name, ROOM_JOINED);
        room_handle *created = rooms_create(self->rooms, &parts, &error);
        if (created) return created;
        session_refuse(client, "server_full", error.message);
    }
    return NULL;
}

static void greet(void *context, session *client, const wire_request *request) {
    lobby *self = context;
    bool replay = self->rooms->replay_only;
    arrival arrived = {.hello = request->hello};
    wire_hello *hello = &arrived.hello;
    hello->spectate |= replay;
    const char *name = hello->room[0] && !replay ? hello->room : self->rooms->default_room;
    room_handle *wanted = rooms_find(self->rooms, name);

    /* Before saying whether the room exists, which is nothing to strangers. Only a room can tell a good token. */
    gate_request asked = {
        .room = name, .spectate = hello->spectate, .password = hello->password, .ticket = hello->ticket};
    arrived.admitted = gate_admit(self->gate, &asked, arrived.user, &arrived.refusal);
    bool may_reclaim = wanted && !hello->spectate && hello->token[0];
    if (!arrived.admitted && !may_reclaim) {
        session_refuse(client, "denied", arrived.refusal.message);
        return;
    }
    if (!wanted) wanted = create_on_join(self, client, name, hello->spectate);
    if (!wanted) return;
    arrived.transfer = session_detach(client);
    rooms_hand_over(wanted, &arrived);
}

hub_handlers lobby_handlers(lobby *self) {
    return (hub_handlers){.context = self, .request = greet, .ended = requests_end};
}
