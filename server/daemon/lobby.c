#include "server/daemon/lobby.h"

#include <inttypes.h>

#include "server/control/events.h"
#include "server/ops/logger.h"

gate *lobby_create_gate(const server_settings *server, orr_error *error) {
    gate_options options = {.players = (gate_mode)choice_index(gate_mode_names, server->join_access),
                            .spectators = (gate_mode)choice_index(gate_mode_names, server->spectate_access),
                            .password_file = server->password_file,
                            .spectator_password_file = server->spectator_password_file,
                            .ticket_key_file = server->ticket_key_file};
    return gate_create(&options, error);
}

static room *create_on_join(lobby *self, session *client, const char *name, bool spectate) {
    int64_t most = self->rooms->settings->server.rooms_on_join, made = 0;
    for (size_t i = 0; i < self->rooms->count; i++) {
        const live_room *live = live_room_of(self->rooms->items[i]);
        made += live && live->config.origin == ROOM_JOINED;
    }
    orr_error error;
    if (most == 0 || spectate) {
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    } else if (!settings_check_room_name(name, &error)) {
        session_refuse(client, "no_room", error.message);
    } else if (made >= most) {
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    } else {
        room_parts parts = rooms_parts(name, ROOM_JOINED);
        live_room *created = rooms_create(self->rooms, &parts, &error);
        if (created) return &created->room;
        session_refuse(client, "server_full", error.message);
    }
    return NULL;
}

static void admit_spectator(const lobby *self, room *shown, session *client, const wire_hello *hello,
                            const char *user) {
    int64_t most = self->rooms->settings->server.spectators_max;
    if (client_list_count(&shown->clients, ROLE_SPECTATOR) >= (size_t)most) {
        SESSION_FAIL(client, "room_full", "the room takes %" PRId64 " spectators (server.spectators_max)", most);
        return;
    }
    if (shown->methods->spectator_arrived) shown->methods->spectator_arrived(shown);
    room_client *spectator = client_list_add(&shown->clients, ROLE_SPECTATOR, client, hello->name, user);
    client_list_welcome(&shown->clients, spectator, hello, NULL);
    logger_debug(shown->name, "client %" PRIu64 " (%s) is watching", client->id, client->peer);
}

static void greet(lobby *self, session *client, const wire_hello *hello) {
    bool replay = self->rooms->replay_only;
    const char *name = hello->room[0] && !replay ? hello->room : self->rooms->default_room;
    bool spectate = hello->spectate || replay;
    room *wanted = rooms_find(self->rooms, name);
    /* A token shows that its holder has been admitted, though the ticket that did it may have expired since. */
    if (wanted && !spectate && players_reclaim(&live_room_of(wanted)->players, client, hello)) return;

    /* Before saying whether the room exists, which is nothing to strangers. */
    gate_request request = {.room = name, .spectate = spectate, .password = hello->password, .ticket = hello->ticket};
    char user[ORR_USER_SIZE];
    orr_error error;
    if (!gate_admit(self->gate, &request, user, &error)) {
        session_refuse(client, "denied", error.message);
        return;
    }
    if (!wanted) wanted = create_on_join(self, client, name, spectate);
    if (!wanted) return;
    if (spectate)
        admit_spectator(self, wanted, client, hello, user);
    else
        players_join(&live_room_of(wanted)->players, client, hello, user);
}

static void decline(session *client, const char *reason) {
    wire_error error = wire_error_new("not_allowed", "%s", reason);
    error.fatal = false;
    session_fail(client, &error);
}

static void on_request(void *context, session *client, const wire_request *request) {
    lobby *self = context;
    room_client *person = client->owner;
    switch (request->type) {
    case WIRE_HELLO:
        greet(self, client, &request->hello);
        break;
    case WIRE_INPUT: /* Nothing reads a spectator's. */
        input_queue_feed(&person->inputs, request->input.input);
        person->seq_received = request->input.seq;
        break;
    case WIRE_CAMERA:
        if (person->subscriber) subscriber_set_camera(person->subscriber, &request->camera);
        break;
    case WIRE_PLAYBACK:
        if (person->room->clients.playback.replay)
            person->room->methods->control(person->room, &request->control);
        else
            decline(client, "only a replay can be paused, stepped or sought by a client");
        break;
    case WIRE_MESSAGE:
        publish_message(self->subscribers, person, request->text);
        break;
    default:
        break;
    }
}

static void on_ended(void *context, session *client, const wire_error *reason) {
    (void)context;
    room_client *person = client->owner;
    bool routine = !reason || strcmp(reason->code, "shutting_down") == 0;
    logger_write(routine ? LOGGER_DEBUG : LOGGER_INFO, person ? person->room->name : NULL,
                 "client %" PRIu64 " (%s) %s: %s", client->id, client->peer, reason ? reason->code : "gone",
                 reason ? reason->message : "it hung up");
    if (!person) return;
    if (person->role == ROLE_SPECTATOR)
        client_list_remove(&person->room->clients, person, NULL);
    else
        players_disconnect(person->players, person);
}

hub_handlers lobby_handlers(lobby *self) {
    return (hub_handlers){.context = self, .request = on_request, .ended = on_ended};
}
