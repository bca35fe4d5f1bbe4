#include "server/daemon/lobby.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/clock.h"
#include "server/daemon/directory.h"
#include "server/daemon/ops/logger.h"

#define WRONG_PASSWORDS_WINDOW_S 60

void lobby_init(lobby *self, room_set *rooms) {
    *self = (lobby){.rooms = rooms, .wrong_passwords = ADDRESS_TALLY_EMPTY};
}

void lobby_free(lobby *self) {
    gate_destroy(self->gate);
    bans_free(&self->bans);
    address_tally_clear(&self->wrong_passwords);
}

gate *lobby_create_gate(const server_settings *server, orr_error *error) {
    gate_options options = {.players = (gate_mode)choice_index(gate_mode_names, server->join_access),
                            .spectators = (gate_mode)choice_index(gate_mode_names, server->spectate_access),
                            .password_file = server->password_file,
                            .spectator_password_file = server->spectator_password_file,
                            .ticket_key_file = server->ticket_key_file};
    return gate_create(&options, error);
}

static void warn_if_unused(const server_settings *server, const char *setting, const char *variable, bool used,
                           const char *remedy) {
    const char *value = getenv(variable);
    bool in_file = server_settings_get(server, server_setting_find(setting)).text[0];
    if (used || (!in_file && !(value && *value))) return;
    bool may_play = strcmp(server->join_access, "anyone") == 0,
         may_watch = strcmp(server->spectate_access, "anyone") == 0;
    const char *alarm = may_play ? "ANYONE MAY PLAY HERE: " : may_watch ? "ANYONE MAY WATCH HERE: " : "";
    logger_warn(NULL, "%s%s%s is set, but nobody is asked for it; set %s", alarm, in_file ? "server." : "",
                in_file ? setting : variable, remedy);
}

static bool asks_for(const server_settings *server, const char *secret) {
    return strcmp(server->join_access, secret) == 0 || strcmp(server->spectate_access, secret) == 0;
}

void lobby_warn_of_unused_secrets(const server_settings *server) {
    warn_if_unused(server, "password_file", "ORRERY_PASSWORD", asks_for(server, "password"),
                   "server.join_access=password, and server.spectate_access likewise");
    warn_if_unused(server, "spectator_password_file", "ORRERY_SPECTATOR_PASSWORD",
                   strcmp(server->spectate_access, "password") == 0, "server.spectate_access=password");
    warn_if_unused(server, "ticket_key_file", "ORRERY_TICKET_KEY", asks_for(server, "ticket"),
                   "server.join_access=ticket, and server.spectate_access likewise");
}

/* Past the limit even the right password is refused, or guessing could go on. */
static bool check_secrets(lobby *self, const session *client, const wire_hello *hello, ticket *granted,
                          wire_error *refusal) {
    gate_request asked = {.spectate = hello->spectate, .password = hello->password, .ticket = hello->ticket};
    int64_t most = self->rooms->settings->server.address_wrong_passwords_max;
    bool counts = most > 0 && gate_tries_password(self->gate, &asked);
    double now_s = clock_now_s();
    if (counts && now_s >= self->wrong_passwords_end_s) {
        address_tally_clear(&self->wrong_passwords);
        self->wrong_passwords_end_s = now_s + WRONG_PASSWORDS_WINDOW_S;
    }
    if (counts && address_tally_add(&self->wrong_passwords, client->address, 0) >= most) {
        *refusal = wire_error_new("denied", "too many wrong passwords have come from your address; try again in %g s",
                                  ceil(self->wrong_passwords_end_s - now_s));
        return false;
    }
    orr_error error;
    if (gate_admit(self->gate, &asked, granted, &error)) return true;
    if (counts) address_tally_add(&self->wrong_passwords, client->address, 1);
    *refusal = wire_error_new("denied", "%s", error.message);
    return false;
}

/* A ticket for a room is good for its copies. */
static bool ticket_covers(const lobby *self, const ticket *granted, const char *room) {
    if (!granted->room[0] || strcmp(granted->room, "*") == 0 || strcmp(granted->room, room) == 0) return true;
    const room_settings *entry = settings_original(self->rooms->settings, room);
    return entry && strcmp(granted->room, entry->name) == 0;
}

/* Leaves in the hello the one room that it is for. A token is good in only the room that gave it. */
static void choose_room(const lobby *self, wire_hello *hello, const ticket *granted) {
    const room_set *rooms = self->rooms;
    bool may_roam = hello->any && !(hello->token[0] && hello->room[0]) && !rooms->replay_only;
    if (!hello->room[0] && strcmp(granted->room, "*") != 0)
        snprintf(hello->room, sizeof hello->room, "%s", granted->room);
    if (!hello->room[0] || rooms->replay_only) snprintf(hello->room, sizeof hello->room, "%s", rooms->default_room);
    char copy[WIRE_ROOM_SIZE];
    memcpy(copy, hello->room, sizeof copy);
    if (may_roam) directory_choose_copy(rooms, hello->spectate, copy);
    const room_settings *entry = settings_original(rooms->settings, copy);
    if (entry && ticket_covers(self, granted, entry->name)) memcpy(hello->room, copy, sizeof copy);
}

/* Fills in all but the transfer. */
static void judge(lobby *self, const session *client, arrival *arrived) {
    wire_hello *hello = &arrived->hello;
    ticket granted = {0};
    bool known = check_secrets(self, client, hello, &granted, &arrived->refusal);
    choose_room(self, hello, &granted);
    if (!known) return;
    memcpy(arrived->user, granted.user, sizeof arrived->user);
    if (granted.name[0]) memcpy(hello->name, granted.name, sizeof hello->name);
    arrived->team = granted.team;
    if (!ticket_covers(self, &granted, hello->room))
        arrived->refusal = wire_error_new("denied", "the ticket is for another room");
    else if (self->rooms->draining)
        arrived->refusal = wire_error_new("shutting_down", "the server is finishing its rounds, and admits nobody new");
    else
        arrived->admitted = true;
}

static room_handle *create_on_join(lobby *self, session *client, const wire_hello *hello) {
    const char *name = hello->room;
    const room_settings *entry = settings_original(self->rooms->settings, name);
    bool is_copy = entry && entry->copies > 1 && (hello->any || strcmp(entry->name, name) != 0);
    int64_t most = self->rooms->settings->server.rooms_on_join, made = 0;
    for (size_t i = 0; i < self->rooms->open.count; i++) made += self->rooms->open.items[i]->origin == ROOM_JOINED;
    orr_error error;
    if ((most == 0 && !is_copy) || hello->spectate) {
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    } else if (!settings_check_room_name(name, &error)) {
        session_refuse(client, "no_room", error.message);
    } else if (made >= most && !is_copy) {
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    } else {
        room_parts parts = rooms_parts(name, is_copy ? ROOM_COPY : ROOM_JOINED);
        parts.config.listed = hello->listed && !is_copy;
        room_handle *created = rooms_create(self->rooms, &parts, &error);
        if (created) return created;
        session_refuse(client, "server_full", error.message);
    }
    return NULL;
}

static void greet(lobby *self, session *client, const wire_hello *hello) {
    arrival arrived = {.hello = *hello};
    arrived.hello.spectate |= self->rooms->replay_only;
    hello = &arrived.hello;
    judge(self, client, &arrived);
    const ban *banned = bans_find(&self->bans, arrived.user, client->address);
    if (banned) {
        orr_error explanation = ban_explain(banned);
        session_refuse(client, "banned", explanation.message);
        return;
    }
    /* Before saying whether the room exists, which is nothing to strangers. Only a room can tell a good token. */
    room_handle *wanted = rooms_find(self->rooms, hello->room);
    bool may_reclaim = wanted && !hello->spectate && hello->token[0];
    if (!arrived.admitted && !may_reclaim) {
        session_fail(client, &arrived.refusal);
        return;
    }
    if (!wanted) wanted = create_on_join(self, client, hello);
    if (!wanted) return;
    arrived.number = ++self->arrivals;
    arrived.transfer = session_detach(client);
    rooms_hand_over(wanted, &arrived);
}

static void send_rooms(const lobby *self, session *client) {
    wire_rooms list = directory_list(self->rooms);
    buffer frame = {0};
    wire_write_rooms(&frame, &list);
    session_send(client, &frame);
    buffer_free(&frame);
    free(list.items);
}

static void take_request(void *context, session *client, const wire_request *request) {
    if (request->type == WIRE_ROOMS)
        send_rooms(context, client);
    else
        greet(context, client, &request->hello);
}

hub_handlers lobby_handlers(lobby *self) {
    return (hub_handlers){.context = self, .request = take_request, .ended = requests_end};
}
