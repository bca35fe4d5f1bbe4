#include "server/daemon/seats/players.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/daemon/ops/logger.h"
#include "server/game/bots/bots.h"

static void queue_leave(players *self, int64_t ship) {
    if (command_queue_removes_ship(self->queue, ship)) return;
    orr_command leave = orr_command_new(ORR_CMD_LEAVE);
    leave.ship = ship;
    command_queue_add(self->queue, (queued_command){.command = leave});
}

static size_t ship_capacity(const players *self) {
    return (size_t)orr_config_number(orr_world_config(self->room->world), "ship.capacity");
}

wire_error players_no_room(const players *self) {
    return wire_error_new("room_full", "the room is full: it takes %zu ships (ship.capacity)", ship_capacity(self));
}

wire_error players_joined_again(void) {
    return wire_error_new("replaced", "you have joined again from somewhere else");
}

room_client *players_add(players *self, client_role role, session *client, const char *name, const char *user) {
    room_client *player = client_list_add(&self->room->clients, role, client, name, user);
    player->players = self;
    return player;
}

static size_t coming_ship_count(const players *self) {
    size_t joins = orr_world_slots(self->room->world, ORR_SHIP), leaves = 0;
    for (size_t i = 0; i < self->queue->due.count; i++) {
        joins += self->queue->due.items[i].command.type == ORR_CMD_JOIN;
        leaves += command_removes_ship(&self->queue->due.items[i].command) != 0;
    }
    return joins > leaves ? joins - leaves : 0;
}

/* The bots take the place back when there is one to spare. */
static void retire_a_bot(players *self) {
    for (size_t slot = orr_world_slots(self->room->world, ORR_SHIP); slot-- > 0;) {
        orr_entity ship;
        if (!orr_world_entity(self->room->world, ORR_SHIP, slot, &ship)) continue;
        if (!ship.ship.bot || strcmp(ship.ship.user, BOT_USER) != 0) continue;
        if (client_list_pilot(&self->room->clients, ship.id) || command_queue_removes_ship(self->queue, ship.id))
            continue;
        queue_leave(self, ship.id);
        return;
    }
}

/* Only now, so that a user whom this room refuses keeps the seat that they had. */
static void report_user_seat(const room_client *player) {
    const room_host *host = player->room->host;
    if (!host->settings.one_seat_per_user || !player->user[0]) return;
    user_seat seat = {.arrival_number = player->arrival_number};
    memcpy(seat.user, player->user, sizeof seat.user);
    room_tell_main(player->room, host->user_seated, &seat, sizeof seat);
}

void players_note_origin(players *self, const room_client *player) {
    seats_set_origin(self->seats, player->ship, (seat_origin){player->address, player->seat_tally != NULL});
}

static void on_join_result(void *asker, const orr_result *result, int64_t tick) {
    room_client *player = asker;
    players *self = player->players;
    if (player->joined_as) *player->joined_as = result->accepted ? result->id : -1;
    if (!result->accepted) {
        wire_error full = players_no_room(self);
        client_list_remove(&self->room->clients, player, &full);
        return;
    }
    player->role = ROLE_PLAYER;
    player->ship = result->id;
    player->joined_tick = tick;
    if (player->session) {
        char token[SEAT_TOKEN_SIZE];
        seats_issue(self->seats, player->ship, tick, token);
        players_note_origin(self, player);
        report_user_seat(player);
        room_publish(self->room);
        client_list_welcome(&self->room->clients, player, player->hello, token);
        logger_info(self->room->name, "'%s' joined as ship %" PRId64 " (client %" PRIu64 ", %s)", player->name,
                    player->ship, player->session->id, player->session->peer);
    }
    free(player->hello);
    player->hello = NULL;
}

bool players_own_join(const queued_command *item) {
    return item->answer == on_join_result;
}

void players_restore_join(players *self, queued_command item) {
    item.answer = on_join_result;
    item.asker = players_add(self, ROLE_JOINING, NULL, item.command.join.name, item.command.join.user);
    command_queue_add(self->queue, item);
}

bool players_is_unused(const room_client *player) {
    return player->role == ROLE_PLAYER && !player->session && !player->has_played;
}

size_t players_places_taken(const players *self) {
    const client_list *people = &self->room->clients;
    size_t taken = seats_directed_count(self->seats);
    for (size_t i = 0; i < people->count; i++)
        taken += (people->items[i]->role != ROLE_SPECTATOR || people->items[i]->latecomer) &&
                 !players_is_unused(people->items[i]);
    return taken;
}

bool players_fill_room(const players *self) {
    return players_places_taken(self) >= ship_capacity(self);
}

/* Otherwise one client could fill the room by joining and hanging up, again and again. */
static bool dismiss_an_unused_ship(players *self) {
    for (size_t i = 0; i < self->room->clients.count; i++) {
        room_client *player = self->room->clients.items[i];
        if (!players_is_unused(player)) continue;
        players_dismiss(self, player, NULL);
        return true;
    }
    return false;
}

void players_queue_join(players *self, room_client *player, queued_command join) {
    if (coming_ship_count(self) >= ship_capacity(self) && !dismiss_an_unused_ship(self)) retire_a_bot(self);
    join.answer = on_join_result;
    join.asker = player;
    command_queue_add(self->queue, join);
}

static void reconnect(players *self, room_client *player, session *client, const wire_hello *hello, const char *token) {
    wire_error replaced = wire_error_new("replaced", "another connection has reclaimed this ship");
    client_list_disconnect(player, &replaced);
    input_queue_release(&player->inputs);
    player->session = client;
    player->schedule.seq = player->seq_applied = 0;
    player->away_s = 0;
    client->owner = player;
    client_list_welcome(&self->room->clients, player, hello, token);
    logger_info(self->room->name, "'%s' reclaimed ship %" PRId64 " (client %" PRIu64 ", %s)", player->name,
                player->ship, client->id, client->peer);
}

bool players_reclaim(players *self, session *client, const wire_hello *hello) {
    room_client *player =
        hello->token[0] ? client_list_pilot(&self->room->clients, seats_claim(self->seats, hello->token)) : NULL;
    if (player) reconnect(self, player, client, hello, hello->token);
    wire_error reason;
    bool dismissed = !player && seats_take_reason(self->seats, hello->token, &reason);
    if (dismissed) session_fail(client, &reason);
    return player || dismissed;
}

void players_take_over(players *self, room_client *player, session *client, const wire_hello *hello) {
    char token[SEAT_TOKEN_SIZE];
    seats_issue(self->seats, player->ship, player->joined_tick, token);
    reconnect(self, player, client, hello, token);
}

static void await_player(players *self, const orr_entity *ship) {
    room_client *player = players_add(self, ROLE_PLAYER, NULL, ship->ship.name, ship->ship.user);
    player->ship = ship->id;
    player->joined_tick = -1;
    player->has_played = true;
    seat_origin origin = seats_origin(self->seats, ship->id);
    player->address = origin.address;
    if (origin.counted) {
        player->seat_tally = &self->room->host->hub->totals->address_seats;
        address_tally_add(player->seat_tally, player->address, 1);
    }
    player->inputs.latest = ship->ship.input;
    input_queue_release(&player->inputs);
}

void players_resume(players *self, bool unlisted) {
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(self->room->world, ORR_SHIP, slot, &ship); slot++) {
        if (ship.ship.bot || seats_is_directed(self->seats, ship.id)) continue;
        if (seats_held(self->seats, ship.id)) {
            await_player(self, &ship);
        } else if (unlisted) {
            seats_add_directed(self->seats, &ship, -1);
        } else {
            logger_info(self->room->name, "'%s' cannot come back, which frees ship %" PRId64, ship.ship.name, ship.id);
            queue_leave(self, ship.id);
        }
    }
    seats_save(self->seats);
}

void players_save(players *self, const match *stepped) {
    for (size_t i = 0; i < stepped->count; i++) {
        if (!stepped->results[i].accepted) continue;
        const orr_command *command = &stepped->commands[i];
        int64_t removed = command_removes_ship(command), joined = stepped->results[i].id;
        if (removed) seats_remove_directed(self->seats, removed);
        orr_entity ship;
        if (command->type == ORR_CMD_JOIN && orr_world_ship(stepped->world, joined, &ship) && !ship.ship.bot &&
            !client_list_pilot(&self->room->clients, joined))
            seats_add_directed(self->seats, &ship, orr_world_tick(stepped->world) - 1);
    }
    seats_save(self->seats);
}

/* An address holds one place in a room for a player who is away. Its other waiting ships give way from now on. */
static void demote_others_left_behind(players *self, const room_client *latest) {
    for (size_t i = 0; i < self->room->clients.count && latest->seat_tally; i++) {
        room_client *other = self->room->clients.items[i];
        if (!other->session && other->seat_tally && ip_range_holds(ip_customer(latest->address), other->address))
            other->has_played = false;
    }
}

void players_disconnect(players *self, room_client *player) {
    if (player->has_played) demote_others_left_behind(self, player);
    if (player->session->finished_unanswered) seats_release(self->seats, player->ship);
    client_list_disconnect(player, NULL);
    input_queue_release(&player->inputs);
    if (player->role == ROLE_PLAYER)
        logger_info(self->room->name, "'%s' is away; ship %" PRId64 " waits", player->name, player->ship);
}

static void unseat(players *self, room_client *player, const wire_error *reason) {
    logger_info(self->room->name, "'%s' left, freeing ship %" PRId64, player->name, player->ship);
    /* A connection that looks alive may have been cut. A ban speaks for itself, and only while it lasts. */
    if (reason && (strcmp(reason->code, "kicked") == 0 || (!player->session && strcmp(reason->code, "replaced") == 0)))
        seats_keep_reason(self->seats, player->ship, reason);
    seats_release(self->seats, player->ship);
    client_list_remove(&self->room->clients, player, reason);
}

void players_dismiss(players *self, room_client *player, const wire_error *reason) {
    queue_leave(self, player->ship);
    unseat(self, player, reason);
}

void players_expire(players *self, double elapsed_s, double grace_s) {
    for (size_t i = self->room->clients.count; i-- > 0;) {
        room_client *player = self->room->clients.items[i];
        if (player->role != ROLE_PLAYER || player->session) continue;
        player->away_s += elapsed_s;
        /* One who hung up before the welcome has no token to come back with. */
        if (player->away_s > grace_s || !seats_held(self->seats, player->ship)) players_dismiss(self, player, NULL);
    }
}

static void on_ship_removed(void *context, const orr_command *removal) {
    players *self = context;
    room_client *player = client_list_pilot(&self->room->clients, command_removes_ship(removal));
    if (!player) return;
    bool explained = removal->type == ORR_CMD_LEAVE && removal->leave.reason[0];
    wire_error removed =
        wire_error_new("kicked", "%s", explained ? removal->leave.reason : "the operator removed this ship");
    unseat(self, player, &removed);
}

void players_init(players *self, room *owner, command_queue *queue, seats *seats) {
    *self = (players){owner, queue, seats};
    queue->ship_removed = on_ship_removed;
    queue->context = self;
}

static void submit_input(match *match, room_client *player) {
    orr_input input;
    input_schedule_feed(&player->schedule, orr_world_tick(match->world), &player->inputs);
    if (!input_queue_take(&player->inputs, &input)) return;
    player->seq_applied = player->schedule.seq;
    /* Rules from before there were action buttons would refuse the whole input. */
    if (orr_config_revision(orr_world_config(match->world)) < 2) input.action1 = input.action2 = false;
    if (orr_config_revision(orr_world_config(match->world)) < 3) input.action3 = input.action4 = false;
    orr_entity ship;
    if (!orr_world_ship(match->world, player->ship, &ship) || wire_inputs_equal(&input, &ship.ship.input)) return;
    orr_command command = orr_command_new(ORR_CMD_INPUT);
    command.ship = player->ship;
    command.input = input;
    match_submit(match, &command);
}

static void submit_answer(match *match, wire_answer *waiting) {
    if (waiting->choice == 0) return;
    orr_command command = orr_command_new(ORR_CMD_CHOOSE);
    command.ship = waiting->ship;
    command.choose.choice = waiting->choice;
    memcpy(command.choose.key, waiting->key, sizeof command.choose.key);
    match_submit(match, &command);
    waiting->choice = 0;
}

static void submit_inputs(void *context, match *match) {
    const client_list *clients = &((players *)context)->room->clients;
    int64_t tick = orr_world_tick(match->world);
    for (size_t i = 0; i < clients->count; i++) {
        room_client *person = clients->items[i];
        if (person->role == ROLE_PLAYER && person->joined_tick < tick) submit_input(match, person);
        submit_answer(match, &person->answer);
    }
}

static void report_inputs(void *context, const match *match, const orr_result *results) {
    (void)match;
    (void)results;
    const client_list *clients = &((players *)context)->room->clients;
    for (size_t i = 0; i < clients->count; i++) {
        room_client *person = clients->items[i];
        if (!person->predicts) continue;
        wire_input_report report = input_schedule_report(&person->schedule, &person->inputs);
        subscriber_report_inputs(person->subscriber, &report);
    }
}

command_source players_source(players *self) {
    return (command_source){submit_inputs, report_inputs, self};
}
