#include "server/daemon/control/moderation.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/error.h"
#include "server/daemon/access/gate.h"
#include "server/daemon/live/live.h"
#include "server/daemon/ops/logger.h"

static bool names_client(const request *asked) {
    return request_integer(asked, "ship", 0) || request_integer(asked, "client", 0);
}

static bool go_to_room(request *asked, request_step *run) {
    if (request_names_every_room(asked)) return request_fail(asked, "a ship or a client is in one room, so name that");
    if (asked->rooms->stopping) return request_fail(asked, "the server is shutting down");
    if (!request_check_room(asked)) return false;
    request_run_in_room(asked, run);
    return true;
}

static room_client *find_client(request *asked) {
    const client_list *people = &asked->room->clients;
    int64_t ship = request_integer(asked, "ship", 0), client = request_integer(asked, "client", 0);
    if (!ship == !client) {
        (void)request_fail(asked, "name either a ship or a client");
        return NULL;
    }
    for (size_t i = 0; i < people->count; i++) {
        room_client *person = people->items[i];
        if (ship ? person->ship == ship : person->session && person->session->id == (uint64_t)client) return person;
    }
    if (ship)
        (void)request_fail(asked, "no client flies ship %" PRId64 " in room '%s'", ship, asked->room->name);
    else
        (void)request_fail(asked, "there is no client %" PRId64 " in room '%s'", client, asked->room->name);
    return NULL;
}

/* Whom a room is to put out. */
typedef struct removal {
    ban whom;
    wire_error reason;
    ban_list *bans; /* To be told where a banned user was, or NULL. Only the main thread may use it. */
} removal;

typedef struct sighting {
    ban_list *bans;
    char user[ORR_USER_SIZE];
    ip_address address;
} sighting;

static void note_sighting(room_handle *sender, void *data) {
    const sighting *seen = data;
    orr_error error;
    bans_note_sighting(seen->bans, seen->user, seen->address);
    if (!bans_save(seen->bans, &error)) logger_error(sender->name, "%s", error.message);
}

static int64_t remove_covered(room *self, const void *order) {
    const removal *wanted = order;
    int64_t count = 0;
    for (size_t i = self->clients.count; i-- > 0;) {
        room_client *person = self->clients.items[i];
        sighting seen = {wanted->bans, .address = person->session ? person->session->address : person->address};
        if (!ban_covers(&wanted->whom, person->user, seen.address)) continue;
        memcpy(seen.user, wanted->whom.user, sizeof seen.user);
        if (seen.bans && seen.user[0] && !ip_is_loopback(seen.address))
            room_tell_main(self, note_sighting, &seen, sizeof seen);
        admission_remove(person, &wanted->reason);
        count++;
    }
    return count;
}

/* ---- Kicking ---- */

static wire_error kick_reason(const request *asked) {
    const char *why = request_text(asked, "reason");
    return wire_error_new("kicked", "%s", why ? why : "the operator removed you");
}

static bool kick_client(request *asked) {
    room_client *person = find_client(asked);
    wire_error reason = kick_reason(asked);
    if (person) admission_remove(person, &reason);
    return person != NULL;
}

static removal kick_of_user(const request *asked) {
    removal kick = {.reason = kick_reason(asked)};
    snprintf(kick.whom.user, sizeof kick.whom.user, "%s", request_text(asked, "user"));
    return kick;
}

static bool report_kicked(request *asked, int64_t count) {
    json_int(&asked->json, "kicked", count);
    bool may_be_in_stuck_room = asked->notes.count > 0;
    return count > 0 || may_be_in_stuck_room ||
           request_fail(asked, "user '%s' is not %s", request_text(asked, "user"),
                        asked->room ? "in that room" : "in any room");
}

static bool kick_user_here(request *asked) {
    removal kick = kick_of_user(asked);
    return report_kicked(asked, remove_covered(asked->room, &kick));
}

static bool conclude_kick(request *asked) {
    return report_kicked(asked, asked->swept);
}

bool moderation_kick(request *asked) {
    const char *user = request_text(asked, "user");
    if (user ? names_client(asked) || !user[0] : !names_client(asked))
        return request_fail(asked, "name either a ship or a client, or else a user");
    if (!user) return go_to_room(asked, kick_client);
    if (asked->room_name && !request_names_every_room(asked)) return go_to_room(asked, kick_user_here);
    removal kick = kick_of_user(asked);
    return request_run_everywhere(asked, remove_covered, &kick, sizeof kick, conclude_kick);
}

/* ---- Messages ---- */

static int64_t tell_all(room *self, const void *text) {
    int64_t sent = 0;
    for (size_t i = 0; i < self->clients.count; i++)
        sent += client_list_tell(&self->clients, self->clients.items[i], text);
    return sent;
}

static bool tell_here(request *asked) {
    const char *text = json_member(asked->object, "text")->text;
    room_client *person = names_client(asked) ? find_client(asked) : NULL;
    if (names_client(asked) && !person) return false;
    json_int(&asked->json, "sent",
             person ? client_list_tell(&asked->room->clients, person, text) : tell_all(asked->room, text));
    return true;
}

static bool conclude_message(request *asked) {
    json_int(&asked->json, "sent", asked->swept);
    return true;
}

bool moderation_message(request *asked) {
    const json_node *text = json_member(asked->object, "text");
    if (!json_expect(text, JSON_TEXT, "text", &asked->problems)) return false;
    if (strlen(text->text) >= WIRE_TEXT_SIZE) return request_fail(asked, "text is over %d bytes", WIRE_TEXT_SIZE - 1);
    if (request_names_every_room(asked) && !names_client(asked))
        return request_run_everywhere(asked, tell_all, text->text, strlen(text->text) + 1, conclude_message);
    return go_to_room(asked, tell_here);
}

/* ---- Bans ---- */

static const char *kind_of_target(const request *asked) {
    return request_text(asked, "guest") ? "guest" : request_text(asked, "user") ? "user" : "address";
}

static const char *target_of(const request *asked) {
    return request_text(asked, kind_of_target(asked));
}

/* From the fields user, guest, address, reason and seconds. */
static bool read_ban(const request *asked, ban *whom, orr_error *error) {
    const char *user = request_text(asked, "user"), *guest = request_text(asked, "guest"),
               *address = request_text(asked, "address");
    const char *why = request_text(asked, "reason");
    int64_t seconds = request_integer(asked, "seconds", 0);
    *whom = (ban){.guest = guest != NULL, .expires = seconds ? time(NULL) + seconds : 0};
    if (guest && (user || address)) return FAIL(error, "name a guest, a user or an address, and only one");
    if (guest && (strlen(guest) != GUEST_ID_SIZE - 1 || guest[strspn(guest, "0123456789abcdef")]))
        return FAIL(error, "'%s' is not a guest's id; `players` shows those", guest);
    if (guest) user = guest;
    if (user ? address || !user[0] : !address) return FAIL(error, "name either a user or an address");
    snprintf(whom->user, sizeof whom->user, "%s", user ? user : "");
    snprintf(whom->reason, sizeof whom->reason, "%s", why ? why : "");
    return user || ip_range_parse(address, &whom->addresses, error);
}

/* A customer has a whole IPv6 /64, and moves about in it, so that is what an address without a length stands for. */
static void widen_to_customer(const request *asked, ban *whom) {
    if (!whom->user[0] && !strchr(request_text(asked, "address"), '/'))
        whom->addresses = ip_customer(whom->addresses.first);
}

/* A ban that can match nobody would seem to work. */
static bool check_can_match(request *asked, const ban *whom) {
    if (!whom->user[0])
        return ip_range_can_connect(whom->addresses) ||
               request_fail(asked, "no client can come from %s", request_text(asked, "address"));
    if (ip_range_parse(whom->user, &(ip_range){0}, &(orr_error){0}))
        return request_fail(asked, "'%s' is not a user; write address=%s", whom->user, whom->user);
    return whom->guest || gate_reads_tickets(&asked->rooms->settings->server) ||
           request_fail(asked,
                        "a user comes from a ticket, and this server takes none; give the address that "
                        "`players` shows for '%s'",
                        whom->user);
}

static removal removal_of(const ban *whom) {
    orr_error explanation = ban_explain(whom, "banned from this server");
    return (removal){*whom, wire_error_new("banned", "%s", explanation.message)};
}

static void remove_all_banned(room *self, void *data) {
    ban_list *bans = data;
    for (size_t i = self->clients.count; i-- > 0;) {
        room_client *person = self->clients.items[i];
        const ban *banned = bans_find(bans, person->user, person->address);
        if (!banned) continue;
        removal order = removal_of(banned);
        admission_remove(person, &order.reason);
    }
    bans_free(bans);
}

void moderation_apply_bans(const ban_list *bans, room_handle *opened) {
    if (bans->count == 0 || rooms_summary(opened).clients == 0) return;
    ban_list copy = bans_copy(bans);
    rooms_send(opened, remove_all_banned, &copy, sizeof copy);
}

static bool save_list(request *asked, ban_list *list) {
    orr_error error;
    return bans_save(list, &error) ||
           request_fail(asked, "that is in force, but a restart will undo it: %s", error.message);
}

static bool conclude_ban(request *asked) {
    json_int(&asked->json, "kicked", asked->swept);
    return request_conclude(asked);
}

/* Says whether it is in force, as it is even if the list could not be saved. */
static bool impose(request *asked, ban_list *list, const char *verb, ban *added) {
    orr_error error;
    if (!read_ban(asked, added, &error)) return request_fail(asked, "%s", error.message);
    widen_to_customer(asked, added);
    if (!check_can_match(asked, added)) return false;
    if (!bans_add(list, added, &error)) return request_fail(asked, "%s", error.message);
    logger_info(NULL, "%s %s", verb, target_of(asked));
    save_list(asked, list);
    return true;
}

bool moderation_ban(request *asked) {
    ban added;
    if (!impose(asked, asked->client->host.bans, "banned", &added)) return false;
    removal order = removal_of(&added);
    order.bans = asked->client->host.bans;
    return request_run_everywhere(asked, remove_covered, &order, sizeof order, conclude_ban);
}

static bool lift(request *asked, ban_list *list, const char *noun) {
    ban lifted;
    orr_error error;
    if (!read_ban(asked, &lifted, &error)) return request_fail(asked, "%s", error.message);
    bool removed = bans_remove(list, &lifted);
    widen_to_customer(asked, &lifted);
    if (!removed && !bans_remove(list, &lifted))
        return request_fail(asked, "there is no %s of %s '%s'; `%s` lists them", noun, kind_of_target(asked),
                            target_of(asked), list->name);
    logger_info(NULL, "lifted the %s of %s", noun, target_of(asked));
    return save_list(asked, list);
}

bool moderation_unban(request *asked) {
    return lift(asked, asked->client->host.bans, "ban");
}

bool moderation_list_bans(request *asked) {
    bans_write(asked->client->host.bans, &asked->json);
    return true;
}

/* ---- Mutes ---- */

static void take_mutes(room *self, void *data) {
    live_room *live = live_room_of(self);
    bans_free(live ? &live->mutes : data);
    if (live) live->mutes = *(ban_list *)data;
}

void moderation_send_mutes(const ban_list *mutes, room_handle *room) {
    ban_list copy = bans_copy(mutes);
    rooms_send(room, take_mutes, &copy, sizeof copy);
}

/* The reply follows the lists through every room, so that it means that they are in force. */
static bool spread_mutes(request *asked) {
    for (size_t i = 0; i < asked->rooms->open.count; i++)
        moderation_send_mutes(asked->client->host.mutes, asked->rooms->open.items[i]);
    return request_run_everywhere(asked, NULL, "", 1, request_conclude);
}

bool moderation_mute(request *asked) {
    return impose(asked, asked->client->host.mutes, "muted", &(ban){0}) && spread_mutes(asked);
}

bool moderation_unmute(request *asked) {
    lift(asked, asked->client->host.mutes, "mute");
    return spread_mutes(asked);
}

bool moderation_list_mutes(request *asked) {
    bans_write(asked->client->host.mutes, &asked->json);
    return true;
}
