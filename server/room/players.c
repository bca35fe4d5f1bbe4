#include "server/room/players.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/ops/logger.h"
#include "server/room/room.h"

static void order_leave(match *self, int64_t ship) {
    if (agenda_removes_ship(&self->agenda, ship)) return;
    orr_command leave = orr_command_new(ORR_CMD_LEAVE);
    leave.ship = ship;
    agenda_add(&self->agenda, (agenda_item){.command = leave});
}

static size_t ship_capacity(const match *self) {
    return (size_t)orr_config_number(orr_world_config(self->world), "ship.capacity");
}

static size_t coming_ship_count(const match *self) {
    size_t joins = orr_world_slots(self->world, ORR_SHIP), leaves = 0;
    for (size_t i = 0; i < self->agenda.count; i++) {
        joins += self->agenda.items[i].command.type == ORR_CMD_JOIN;
        leaves += command_removes_ship(&self->agenda.items[i].command) != 0;
    }
    return joins > leaves ? joins - leaves : 0;
}

/* The crew takes the place back when there is one to spare. */
static void retire_a_bot(match *self) {
    for (size_t slot = orr_world_slots(self->world, ORR_SHIP); slot-- > 0;) {
        orr_entity ship;
        if (!orr_world_entity(self->world, ORR_SHIP, slot, &ship)) continue;
        if (!ship.ship.bot || strcmp(ship.ship.user, CREW_USER) != 0) continue;
        if (audience_pilot(self->audience, ship.id) || agenda_removes_ship(&self->agenda, ship.id)) continue;
        order_leave(self, ship.id);
        return;
    }
}

static void on_join_result(void *asker, const orr_result *result, int64_t tick) {
    member *player = asker;
    match *self = &player->room->match;
    if (!result->accepted) {
        wire_error full =
            wire_error_new("room_full", "the room is full: it takes %zu ships (ship.capacity)", ship_capacity(self));
        audience_remove(self->audience, player, &full);
        return;
    }
    player->role = MEMBER_PLAYER;
    player->ship = result->id;
    player->joined_tick = tick;
    if (player->session) {
        char token[SEAT_TOKEN_SIZE];
        seats_issue(self->seats, player->ship, tick, token);
        audience_welcome(self->audience, player, player->hello, token);
        logger_info(self->audience->room_name, "'%s' joined as ship %" PRId64 " (client %" PRIu64 ", %s)", player->name,
                    player->ship, player->session->id, player->session->transport->peer);
    }
    free(player->hello);
    player->hello = NULL;
}

void players_join(match *self, session *client, const wire_hello *hello, const char *user) {
    if (self->agenda.count >= AGENDA_MAX) {
        SESSION_FAIL(client, "room_full", "the room is paused with %d commands waiting", AGENDA_MAX);
        return;
    }
    orr_command join = orr_command_new(ORR_CMD_JOIN);
    if (hello->name[0])
        snprintf(join.join.name, sizeof join.join.name, "%s", hello->name);
    else
        snprintf(join.join.name, sizeof join.join.name, "pilot %" PRIu64, client->id);
    snprintf(join.join.user, sizeof join.join.user, "%s", user);

    member *player = audience_add(self->audience, MEMBER_JOINING, client, join.join.name, user);
    player->hello = mem_alloc(1, sizeof *player->hello);
    *player->hello = *hello;
    if (coming_ship_count(self) >= ship_capacity(self)) retire_a_bot(self);
    agenda_add(&self->agenda, (agenda_item){.command = join, .answer = on_join_result, .asker = player});
}

bool players_reclaim(match *self, session *client, const wire_hello *hello) {
    member *player = hello->token[0] ? audience_pilot(self->audience, seats_claim(self->seats, hello->token)) : NULL;
    if (!player) return false;
    wire_error replaced = wire_error_new("replaced", "another connection has reclaimed this ship");
    audience_disconnect(player, &replaced);
    joystick_release(&player->stick);
    player->session = client;
    player->seq_received = player->seq_applied = 0;
    player->away_s = 0;
    client->owner = player;
    audience_welcome(self->audience, player, hello, hello->token);
    logger_info(self->audience->room_name, "'%s' reclaimed ship %" PRId64 " (client %" PRIu64 ", %s)", player->name,
                player->ship, client->id, client->transport->peer);
    return true;
}

void players_await(match *self) {
    for (size_t slot = 0; slot < orr_world_slots(self->world, ORR_SHIP); slot++) {
        orr_entity ship;
        if (!orr_world_entity(self->world, ORR_SHIP, slot, &ship) || !seats_held(self->seats, ship.id)) continue;
        member *player = audience_add(self->audience, MEMBER_PLAYER, NULL, ship.ship.name, ship.ship.user);
        player->ship = ship.id;
        player->joined_tick = -1;
        player->stick.latest = ship.ship.input;
        joystick_release(&player->stick);
    }
}

void players_disconnect(match *self, member *player) {
    if (player->session->finished_unanswered) seats_release(self->seats, player->ship);
    audience_disconnect(player, NULL);
    joystick_release(&player->stick);
    if (player->role == MEMBER_PLAYER)
        logger_info(self->audience->room_name, "'%s' is away; ship %" PRId64 " waits", player->name, player->ship);
}

static void unseat(match *self, member *player, const wire_error *reason) {
    logger_info(self->audience->room_name, "'%s' left, freeing ship %" PRId64, player->name, player->ship);
    seats_release(self->seats, player->ship);
    audience_remove(self->audience, player, reason);
}

void players_dismiss(match *self, member *player, const wire_error *reason) {
    order_leave(self, player->ship);
    unseat(self, player, reason);
}

void players_expire(match *self, double elapsed_s, double grace_s) {
    for (size_t i = self->audience->count; i-- > 0;) {
        member *player = self->audience->members[i];
        if (player->role != MEMBER_PLAYER || player->session) continue;
        player->away_s += elapsed_s;
        /* One who hung up before the welcome has no token to come back with. */
        if (player->away_s > grace_s || !seats_held(self->seats, player->ship)) players_dismiss(self, player, NULL);
    }
}

void players_ship_removed(match *self, int64_t ship) {
    member *player = audience_pilot(self->audience, ship);
    if (!player) return;
    wire_error removed = wire_error_new("kicked", "the operator removed this ship");
    unseat(self, player, &removed);
}
