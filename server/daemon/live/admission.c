#include "server/daemon/live/admission.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/player_name.h"
#include "server/daemon/ops/logger.h"

void admission_remove(room_client *person, const wire_error *reason) {
    room *self = person->room;
    if (person->role == ROLE_SPECTATOR)
        client_list_remove(&self->clients, person, reason);
    else if (person->role == ROLE_PLAYER)
        players_dismiss(person->players, person, reason);
    else
        client_list_disconnect(person, reason); /* Its ship will leave for want of a seat. */
    self->stirred = true;
    room_publish(self);
}

static void admit_spectator(room *self, session *client, const arrival *arrived) {
    int64_t most = self->host->settings.spectators_max;
    if (client_list_count(&self->clients, ROLE_SPECTATOR) >= (size_t)most) {
        SESSION_FAIL(client, "room_full", "the room takes %" PRId64 " spectators (server.spectators_max)", most);
        return;
    }
    if (self->methods->spectator_arrived) self->methods->spectator_arrived(self);
    room_client *spectator =
        client_list_add(&self->clients, ROLE_SPECTATOR, client, arrived->hello.name, arrived->user);
    room_publish(self);
    client_list_welcome(&self->clients, spectator, &arrived->hello, NULL);
    if (arrived->sees_all) subscriber_trust(spectator->subscriber);
    logger_debug(self->name, "client %" PRIu64 " (%s) is watching", client->id, client->peer);
}

/* Removes the ships that the user had before that arrival, but for one if `keep_one`, which it returns. */
static room_client *unseat_user(room *self, const char *user, uint64_t arrival_number, bool keep_one) {
    wire_error reason = players_joined_again();
    room_client *kept = NULL;
    for (size_t i = self->clients.count; i-- > 0;) {
        room_client *person = self->clients.items[i];
        if ((person->role == ROLE_SPECTATOR && !person->latecomer) || strcmp(person->user, user) != 0 ||
            person->arrival_number > arrival_number)
            continue;
        if (keep_one && !kept && person->role == ROLE_PLAYER && seats_held(person->players->seats, person->ship))
            kept = person;
        else
            admission_remove(person, &reason);
    }
    return kept;
}

void admission_unseat_user(room *self, void *data) {
    const user_seat *seat = data;
    unseat_user(self, seat->user, seat->arrival_number, false);
}

/* A client who wants a ship. */
typedef struct applicant {
    session *client;
    const arrival *arrived;
    const save_key *key; /* NULL in a game that saves nothing. */
    uint32_t identity;
} applicant;

static bool take_own_ship(live_room *self, applicant who) {
    room_client *own = NULL;
    if (self->room.host->settings.one_seat_per_user && who.arrived->user[0])
        own = unseat_user(&self->room, who.arrived->user, who.arrived->number, true);
    if (!own && who.key) own = saves_find_player(&self->saves, who.key);
    if (own) players_take_over(&self->players, own, who.client, &who.arrived->hello);
    return own != NULL;
}

static bool remove_unused_ship_of(room *self, ip_address address) {
    for (size_t i = 0; i < self->clients.count; i++) {
        room_client *player = self->clients.items[i];
        if (!players_is_unused(player) || !player->seat_tally || !ip_range_holds(ip_customer(address), player->address))
            continue;
        admission_remove(player, NULL);
        return true;
    }
    return false;
}

/* Agones counts a player on standby a moment late, and may have allocated their place meanwhile. */
static void bump_last_on_standby(players *seated) {
    const client_list *people = &seated->room->clients;
    for (size_t i = people->count; i-- > 0;) {
        if (!people->items[i]->on_standby) continue;
        wire_error reason = wire_error_new("room_full", "your place was allocated to another; ask for another match");
        if (players_fill_room(seated)) admission_remove(people->items[i], &reason);
        return;
    }
}

/* ---- Latecomers ---- */

static bool is_round_under_way(const players *seated) {
    if (!orr_world_status(seated->room->world).closed) return false;
    for (size_t i = 0; i < seated->queue->due.count; i++)
        if (seated->queue->due.items[i].command.type == ORR_CMD_NEW_ROUND) return false;
    return true;
}

/* Nobody is late for a round that only bots are playing: it begins again. A player who is away still counts. */
bool admission_is_closed(const players *seated) {
    if (!is_round_under_way(seated)) return false;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(seated->room->world, ORR_SHIP, slot, &ship); slot++)
        if (!ship.ship.bot) return true;
    return client_list_count(&seated->room->clients, ROLE_JOINING) > 0;
}

static void admit_latecomer(room *self, session *client, const arrival *arrived) {
    room_client *watcher = client_list_add(&self->clients, ROLE_SPECTATOR, client, arrived->hello.name, arrived->user);
    watcher->latecomer = mem_copy(arrived, 1, sizeof *arrived);
    watcher->arrival_number = arrived->number;
    room_publish(self);
    client_list_welcome(&self->clients, watcher, &arrived->hello, NULL);
    logger_info(self->name, "client %" PRIu64 " (%s) waits for the next round", client->id, client->peer);
}

/* ---- Players ---- */

static orr_command join_command(const orr_world *world, applicant who) {
    const arrival *arrived = who.arrived;
    uint32_t revision = orr_config_revision(orr_world_config(world));
    orr_command command = orr_command_new(ORR_CMD_JOIN);
    if (player_name_is_blank(arrived->hello.name))
        snprintf(command.join.name, sizeof command.join.name, "pilot %" PRIu64, who.client->id);
    else
        snprintf(command.join.name, sizeof command.join.name, "%s", arrived->hello.name);
    memcpy(command.join.user, arrived->user, sizeof command.join.user);
    if (revision >= 2) command.join.team = arrived->team;
    if (revision >= 3) command.join.identity = who.identity;
    command.join.connected = revision >= 3;
    return command;
}

static void give_ship(live_room *self, applicant who) {
    if (is_round_under_way(&self->players))
        command_queue_add(&self->queue, (queued_command){.command = orr_command_new(ORR_CMD_NEW_ROUND)});
    orr_command join = join_command(self->room.world, who);
    room_client *player = players_add(&self->players, ROLE_JOINING, who.client, join.join.name, join.join.user);
    player->hello = mem_copy(&who.arrived->hello, 1, sizeof *player->hello);
    player->on_standby = who.arrived->place == PLACE_SPARE;
    if (who.key)
        saves_join(&self->saves, who.key, player, &join);
    else
        players_queue_join(&self->players, player, (queued_command){.command = join});
}

static void join(live_room *self, applicant who, bool over_limit) {
    session *client = who.client;
    int64_t most = self->room.host->settings.address_seats_max;
    bool late = admission_is_closed(&self->players);
    if (who.arrived->place == PLACE_NONE) {
        SESSION_FAIL(client, "room_full", "your place is no longer held, and the rest are; ask for another match");
    } else if (over_limit && !remove_unused_ship_of(&self->room, client->address)) {
        SESSION_FAIL(client, "too_many", "one address may have %" PRId64 " ships (server.address_seats_max)", most);
    } else if (late && !strcmp(orr_config_get(orr_world_config(self->room.world), "world.late_join").text, "refuse")) {
        SESSION_FAIL(client, "round_in_progress", "a round is under way, and nobody can join until it is over");
    } else if (!late && self->room.clients.playback.paused && self->queue.due.count >= COMMAND_QUEUE_MAX) {
        SESSION_FAIL(client, "room_full", "the room is paused with %d commands waiting", COMMAND_QUEUE_MAX);
    } else {
        if (!late && who.arrived->place == PLACE_OWN && who.arrived->user[0]) bump_last_on_standby(&self->players);
        /* The world would refuse the join, but only after a wait, or once loading had ended a ship elsewhere. */
        if ((late || who.key) && players_fill_room(&self->players)) {
            wire_error full = players_no_room(&self->players);
            session_fail(client, &full);
        } else if (late) {
            admit_latecomer(&self->room, client, who.arrived);
        } else {
            give_ship(self, who);
        }
    }
}

/* A user who has one seat was vouched for by the backend, and may share an address with any number of others. */
static bool counts_against_address(const room *self, const session *client, const char *user) {
    return !client->local && !(user[0] && self->host->settings.one_seat_per_user);
}

/* A token shows that its holder has been admitted, though the ticket that did it may have expired since. The seat is
 * counted before it is granted, because other rooms are admitting players at the same time. */
static void admit_player(live_room *self, session *client, arrival *arrived) {
    address_tally *tally = &client->hub->totals->address_seats;
    int64_t count = address_tally_add(tally, client->address, 1), most = self->room.host->settings.address_seats_max;
    bool over_limit = most > 0 && count > most;
    const uint8_t *secret = store_secret(self->saves.store);
    char token[WIRE_TOKEN_SIZE], guest[GUEST_ID_SIZE];
    memcpy(token, arrived->hello.guest, sizeof token);
    guest_identify(secret, token, guest);
    if (!players_reclaim(&self->players, client, &arrived->hello)) {
        /* Not on a reclaim, where a new token would make the client forget the guest whose ship this is. */
        if (!arrived->user[0]) memcpy(arrived->hello.guest, token, sizeof token);
        save_key key;
        bool saves = saves_identify(&self->saves, &self->mode, self->config.game, arrived->user, guest, &key);
        applicant who = {client, arrived, saves ? &key : NULL,
                         guest_speaker(secret, self->room.name, arrived->user[0] ? arrived->user : guest)};
        if (!arrived->admitted)
            session_fail(client, &arrived->refusal);
        else if (!take_own_ship(self, who))
            join(self, who, over_limit && counts_against_address(&self->room, client, arrived->user));
    }
    room_client *player = client->owner;
    if (player && !player->user[0] && !player->guest[0]) memcpy(player->guest, guest, sizeof guest);
    if (player)
        player->speaker = guest_speaker(secret, self->room.name, player->user[0] ? player->user : player->guest);
    bool counts = player && counts_against_address(&self->room, client, player->user);
    /* A seat moves only to an address that has a place for it, or two addresses could pass on seats without end. */
    bool stays = counts && player->seat_tally && over_limit;
    if (!counts || stays) address_tally_add(tally, client->address, -1);
    if (!player || stays) return;
    if (player->seat_tally) address_tally_add(tally, player->address, -1);
    if (player->role == ROLE_JOINING) player->arrival_number = arrived->number;
    player->seat_tally = counts ? tally : NULL;
    player->address = client->address;
    players_note_origin(&self->players, player);
}

static room_client *first_latecomer(const client_list *people) {
    for (size_t i = 0; i < people->count; i++)
        if (people->items[i]->latecomer) return people->items[i];
    return NULL;
}

/* Each arrives again, on the connection that it has. */
void admission_seat_latecomers(live_room *self) {
    client_list *people = &self->room.clients;
    if (self->room.closing) return; /* Loading their data would end their ships elsewhere, for nothing. */
    for (room_client *watcher; (watcher = first_latecomer(people)) && !admission_is_closed(&self->players);) {
        arrival arrived = *watcher->latecomer;
        session *client = watcher->session;
        client_list_remove(people, watcher, NULL);
        admit_player(self, client, &arrived);
    }
}

void admission_take_arrival(room *self, void *data) {
    arrival *arrived = data;
    self->stirred = true;
    session *client = hub_adopt(self->host->hub, arrived->transfer);
    if (arrived->hello.spectate)
        admit_spectator(self, client, arrived);
    else
        admit_player((live_room *)self, client, arrived);
    self->arrivals++; /* Last, so that no summary shows it as arrived and not yet present. */
}
