#include "server/daemon/lobby.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "host/clock.h"
#include "server/daemon/directory.h"

void lobby_init(lobby *self, room_set *rooms) {
    *self = (lobby){.rooms = rooms, .guesses = GUESSES_NONE};
}

void lobby_free(lobby *self) {
    gate_destroy(self->gate);
    bans_free(&self->bans);
    bans_free(&self->mutes);
    guesses_free(&self->guesses);
}

/* Past the limit not even the right password is looked at, or guessing could go on. */
static bool check_secrets(lobby *self, const session *client, const wire_hello *hello, gate_pass *pass,
                          wire_error *refusal) {
    gate_request asked = {.spectate = hello->spectate, .password = hello->password, .ticket = hello->ticket};
    int64_t most = self->rooms->settings->server.address_wrong_passwords_max;
    bool is_guess = gate_tries_password(self->gate, &asked);
    double wait_s = is_guess ? guesses_wait_s(&self->guesses, client->address, most, clock_now_s()) : 0;
    if (wait_s > 0) asked.password = NULL;
    orr_error error;
    bool admitted = gate_admit(self->gate, &asked, pass, &error);
    if (is_guess && wait_s == 0) guesses_count(&self->guesses, client->address, pass->password_right);
    if (admitted) return true;
    *refusal = wait_s > 0
                   ? wire_error_new("denied", "too many wrong passwords have been tried; try again in %g s", wait_s)
                   : wire_error_new("denied", "%s", error.message);
    return false;
}

/* A ticket for a room is good for its copies. */
static bool ticket_covers(const lobby *self, const ticket *granted, const char *room) {
    if (!granted->room[0] || strcmp(granted->room, "*") == 0 || strcmp(granted->room, room) == 0) return true;
    if (!rooms_find(self->rooms, room) && !settings_original(self->rooms->settings, room))
        return strcasecmp(granted->room, room) == 0;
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

/* Fills in all but the transfer. Returns whether the ticket names that very room. */
static bool judge(lobby *self, const session *client, arrival *arrived, agones_player *player) {
    wire_hello *hello = &arrived->hello;
    gate_pass pass;
    bool known = check_secrets(self, client, hello, &pass, &arrived->refusal);
    const ticket *granted = &pass.ticket;
    rooms_respell(self->rooms, hello->room);
    rooms_respell(self->rooms, pass.ticket.room);
    choose_room(self, hello, granted);
    if (!known) return false;
    memcpy(arrived->user, granted->user, sizeof arrived->user);
    *player = (agones_player){granted->user[0] ? hello->ticket : NULL, granted->issued_s, granted->expires_s,
                              hello->token[0]};
    bool covered = ticket_covers(self, granted, hello->room);
    if (covered) {
        if (granted->name[0]) memcpy(hello->name, granted->name, sizeof hello->name);
        arrived->team = granted->team;
        arrived->sees_all = pass.sees_all;
    }
    if (!covered && !pass.ticket_optional)
        arrived->refusal = wire_error_new("denied", "the ticket is for another room");
    else if (!agones_answers_to(self->agones, granted->game_server))
        arrived->refusal = wire_error_new("denied", "the ticket is for another server");
    else if (self->rooms->draining)
        arrived->refusal = wire_error_new("shutting_down", "the server is finishing its rounds, and admits nobody new");
    else
        arrived->admitted = true;
    return strcasecmp(granted->room, hello->room) == 0;
}

static bool check_bans(lobby *self, session *client, const arrival *arrived) {
    const ban *banned = bans_find(&self->bans, arrived->user, client->address);
    if (banned && !client->local) bans_note_sighting(&self->bans, arrived->user, client->address);
    if (!banned && arrived->admitted && !arrived->user[0]) banned = bans_find_sighting(&self->bans, client->address);
    if (!banned) return true;
    orr_error explanation = ban_explain(banned, "banned from this server");
    session_refuse(client, "banned", explanation.message);
    return false;
}

static void greet(lobby *self, session *client, const wire_hello *hello) {
    arrival arrived = {.hello = *hello};
    arrived.hello.spectate |= self->rooms->replay_only;
    hello = &arrived.hello;
    agones_player player = {0};
    bool vouched_for = judge(self, client, &arrived, &player);
    if (!check_bans(self, client, &arrived)) return;
    /* Before saying whether the room exists, which is nothing to strangers. Only a room can tell a good token. */
    room_handle *wanted = rooms_find(self->rooms, hello->room);
    bool may_reclaim = wanted && !hello->spectate && hello->token[0];
    if (!arrived.admitted && !may_reclaim) {
        session_fail(client, &arrived.refusal);
        return;
    }
    if (!wanted) wanted = room_requests_open(self->rooms, client, &arrived, vouched_for);
    if (!wanted) return;
    if (self->agones && arrived.admitted && !hello->spectate)
        arrived.place = agones_admit(self->agones, player, directory_people(self->rooms));
    arrived.number = ++self->arrivals;
    arrived.transfer = session_detach(client);
    rooms_hand_over(wanted, &arrived);
}

/* A list that is not public is for those who could watch or play, and a ticket shows only the rooms that it is for. */
static void send_rooms(lobby *self, session *client, wire_hello asked) {
    const server_settings *server = &self->rooms->settings->server;
    bool tries = (asked.password[0] || asked.ticket[0]) && !directory_is_public(server);
    gate_request as_spectator = {.spectate = true, .password = asked.password, .ticket = asked.ticket};
    asked.spectate = asked.ticket[0] || gate_tries_password(self->gate, &as_spectator) || gate_is_open(server, false);
    gate_pass pass = {0};
    wire_error refusal;
    if (tries && !check_secrets(self, client, &asked, &pass, &refusal)) {
        session_fail(client, &refusal);
        return;
    }
    wire_rooms list = directory_list(self->rooms, pass.password_right || pass.ticket.user[0]);
    rooms_respell(self->rooms, pass.ticket.room);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++)
        if (pass.password_right || ticket_covers(self, &pass.ticket, list.items[i].name))
            list.items[kept++] = list.items[i];
    list.count = kept;
    buffer frame = {0};
    wire_write_rooms(&frame, &list);
    session_send(client, &frame);
    buffer_free(&frame);
    free(list.items);
}

static void take_request(void *context, session *client, const wire_request *request) {
    if (request->type == WIRE_ROOMS)
        send_rooms(context, client, request->hello);
    else
        greet(context, client, &request->hello);
}

hub_handlers lobby_handlers(lobby *self) {
    return (hub_handlers){.context = self, .request = take_request, .ended = requests_end};
}
