#include "server/daemon/lobby.h"

#include <inttypes.h>

#include "server/daemon/control.h"
#include "server/daemon/rooms.h"
#include "server/ops/logger.h"
#include "server/room/players.h"

gate *lobby_create_gate(const server_settings *server, orr_error *error) {
    gate_options options = {.players = (gate_mode)choice_index(gate_mode_names, server->join_access),
                            .spectators = (gate_mode)choice_index(gate_mode_names, server->spectate_access),
                            .password_file = server->password_file,
                            .spectator_password_file = server->spectator_password_file,
                            .ticket_key_file = server->ticket_key_file};
    return gate_create(&options, error);
}

static room *create_on_join(service *self, session *client, const char *name, bool spectate) {
    int64_t most = self->settings.server.rooms_on_join, made = 0;
    for (size_t i = 0; i < self->room_count; i++) made += self->rooms[i]->recipe.origin == ROOM_JOINED;
    orr_error error;
    if (most == 0 || spectate) {
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    } else if (!settings_check_room_name(name, &error)) {
        session_refuse(client, "no_room", error.message);
    } else if (made >= most) {
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    } else {
        room_parts parts = rooms_parts(name, ROOM_JOINED);
        room *created = rooms_create(self, &parts, &error);
        if (created) return created;
        session_refuse(client, "server_full", error.message);
    }
    return NULL;
}

static void admit_spectator(const service *self, room *shown, session *client, const wire_hello *hello,
                            const char *user) {
    int64_t most = self->settings.server.spectators_max;
    if (audience_count(&shown->audience, MEMBER_SPECTATOR) >= (size_t)most) {
        SESSION_FAIL(client, "room_full", "the room takes %" PRId64 " spectators (server.spectators_max)", most);
        return;
    }
    if (shown->awaiting_viewer) room_control(shown, &(wire_control){.has_paused = true, .paused = false});
    member *spectator = audience_add(&shown->audience, MEMBER_SPECTATOR, client, hello->name, user);
    audience_welcome(&shown->audience, spectator, hello, NULL);
    logger_debug(shown->name, "client %" PRIu64 " (%s) is watching", client->id, client->transport->peer);
}

static void greet(service *self, session *client, const wire_hello *hello) {
    bool replay = self->options.replay_path != NULL;
    const char *name = hello->room[0] && !replay ? hello->room : self->default_room;
    bool spectate = hello->spectate || replay;
    room *wanted = rooms_find(self, name);
    /* A token shows that its holder has been admitted, though the ticket that did it may have expired since. */
    if (wanted && !spectate && players_reclaim(&wanted->match, client, hello)) return;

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
        players_join(&wanted->match, client, hello, user);
}

static void decline(session *client, const char *reason) {
    wire_error error = wire_error_new("not_allowed", "%s", reason);
    error.fatal = false;
    session_fail(client, &error);
}

static void on_request(void *context, session *client, const wire_request *request) {
    service *self = context;
    member *person = client->owner;
    switch (request->type) {
    case WIRE_HELLO:
        greet(self, client, &request->hello);
        break;
    case WIRE_INPUT: /* Nothing reads a spectator's. */
        joystick_feed(&person->stick, request->input.input);
        person->seq_received = request->input.seq;
        break;
    case WIRE_CAMERA:
        if (person->subscriber) subscriber_set_camera(person->subscriber, &request->camera);
        break;
    case WIRE_PLAYBACK:
        if (person->room->replay)
            room_control(person->room, &request->control);
        else
            decline(client, "only a replay can be paused, stepped or sought by a client");
        break;
    case WIRE_MESSAGE:
        control_publish_message(self->control, person, request->text);
        break;
    default:
        break;
    }
}

static void on_ended(void *context, session *client, const wire_error *reason) {
    (void)context;
    member *person = client->owner;
    bool routine = !reason || strcmp(reason->code, "shutting_down") == 0;
    logger_write(routine ? LOGGER_DEBUG : LOGGER_INFO, person ? person->room->name : NULL,
                 "client %" PRIu64 " (%s) %s: %s", client->id, client->transport->peer, reason ? reason->code : "gone",
                 reason ? reason->message : "it hung up");
    if (!person) return;
    if (person->role == MEMBER_SPECTATOR)
        audience_remove(&person->room->audience, person, NULL);
    else
        players_disconnect(&person->room->match, person);
}

hub_handlers lobby_handlers(service *self) {
    return (hub_handlers){.context = self, .request = on_request, .ended = on_ended};
}
