#include "server/daemon/control/moderation.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/error.h"
#include "server/daemon/ops/logger.h"

static bool given(orr_value value) {
    return value.type != ORR_NONE;
}

/* NULL if it was left out. Its type has been checked. */
static const char *text_of(const request *asked, const char *key) {
    const json_node *node = json_member(asked->object, key);
    return node ? node->text : NULL;
}

static bool names_client(const request *asked) {
    return given(asked->values[0]) || given(asked->values[1]);
}

static bool names_every_room(const request *asked) {
    return asked->room_name && strcmp(asked->room_name, "*") == 0;
}

static bool go_to_room(request *asked, request_step *run) {
    if (names_every_room(asked)) return request_fail(asked, "a ship or a client is in one room, so name that");
    if (asked->rooms->stopping) return request_fail(asked, "the server is shutting down");
    if (!asked->handle)
        return request_fail(asked, "there is no room '%s'",
                            asked->room_name ? asked->room_name : asked->rooms->default_room);
    request_run_in_room(asked, run);
    return true;
}

/* By the first two fields: a ship, or a client. */
static room_client *find_client(request *asked) {
    const client_list *people = &asked->room->clients;
    orr_value ship = asked->values[0], client = asked->values[1];
    if (given(ship) == given(client)) {
        (void)request_fail(asked, "name either a ship or a client");
        return NULL;
    }
    for (size_t i = 0; i < people->count; i++) {
        room_client *person = people->items[i];
        if (given(ship) ? person->ship == ship.integer
                        : person->session && person->session->id == (uint64_t)client.integer)
            return person;
    }
    if (given(ship))
        (void)request_fail(asked, "no client flies ship %" PRId64 " in room '%s'", ship.integer, asked->room->name);
    else
        (void)request_fail(asked, "there is no client %" PRId64 " in room '%s'", client.integer, asked->room->name);
    return NULL;
}

static int64_t remove_covered(room *self, const ban *whom, const wire_error *reason) {
    int64_t count = 0;
    for (size_t i = self->clients.count; i-- > 0;) {
        room_client *person = self->clients.items[i];
        if (!ban_covers(whom, person->user, person->session ? person->session->address : person->address)) continue;
        admission_remove(person, reason);
        count++;
    }
    return count;
}

/* ---- Kicking ---- */

static wire_error kick_reason(const request *asked) {
    const char *why = text_of(asked, "reason");
    return wire_error_new("kicked", "%s", why ? why : "the operator removed you");
}

static bool kick_client(request *asked) {
    room_client *person = find_client(asked);
    wire_error reason = kick_reason(asked);
    if (person) admission_remove(person, &reason);
    return person != NULL;
}

static int64_t kick_user(const request *asked, room *self) {
    ban whom = {0};
    snprintf(whom.user, sizeof whom.user, "%s", text_of(asked, "user"));
    wire_error reason = kick_reason(asked);
    return remove_covered(self, &whom, &reason);
}

static bool report_kicked(request *asked, int64_t count) {
    json_int(&asked->json, "kicked", count);
    return count > 0 || request_fail(asked, "user '%s' is not %s", text_of(asked, "user"),
                                     asked->room ? "in that room" : "in any room");
}

static bool kick_user_here(request *asked) {
    return report_kicked(asked, kick_user(asked, asked->room));
}

static bool conclude_kick(request *asked) {
    return report_kicked(asked, asked->swept);
}

bool moderation_kick(request *asked) {
    const char *user = text_of(asked, "user");
    if (user ? names_client(asked) || !user[0] : !names_client(asked))
        return request_fail(asked, "name either a ship or a client, or else a user");
    if (!user) return go_to_room(asked, kick_client);
    if (asked->room_name && !names_every_room(asked)) return go_to_room(asked, kick_user_here);
    return request_run_everywhere(asked, kick_user, conclude_kick);
}

/* ---- Messages ---- */

static int64_t tell_all(const request *asked, room *self) {
    int64_t sent = 0;
    for (size_t i = 0; i < self->clients.count; i++)
        sent += client_list_tell(&self->clients, self->clients.items[i], text_of(asked, "text"));
    return sent;
}

static bool tell_here(request *asked) {
    room_client *person = names_client(asked) ? find_client(asked) : NULL;
    if (names_client(asked) && !person) return false;
    json_int(&asked->json, "sent",
             person ? client_list_tell(&asked->room->clients, person, text_of(asked, "text"))
                    : tell_all(asked, asked->room));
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
    if (names_every_room(asked) && !names_client(asked))
        return request_run_everywhere(asked, tell_all, conclude_message);
    return go_to_room(asked, tell_here);
}

/* ---- Bans ---- */

/* From the fields user, address, reason and seconds. */
static bool read_ban(const request *asked, ban *whom, orr_error *error) {
    const char *user = text_of(asked, "user"), *address = text_of(asked, "address"), *why = text_of(asked, "reason");
    *whom = (ban){.expires = given(asked->values[3]) ? time(NULL) + asked->values[3].integer : 0};
    if (user ? address || !user[0] : !address) return FAIL(error, "name either a user or an address");
    snprintf(whom->user, sizeof whom->user, "%s", user ? user : "");
    snprintf(whom->reason, sizeof whom->reason, "%s", why ? why : "");
    return user || ip_range_parse(address, &whom->addresses, error);
}

static const char *target_of(const request *asked) {
    return text_of(asked, "user") ? text_of(asked, "user") : text_of(asked, "address");
}

static int64_t remove_banned(const request *asked, room *self) {
    orr_error explanation = ban_explain(asked->ban);
    wire_error reason = wire_error_new("banned", "%s", explanation.message);
    return remove_covered(self, asked->ban, &reason);
}

static bool save_bans(request *asked) {
    orr_error error;
    return bans_save(asked->client->host.bans, &error) ||
           request_fail(asked, "that is in force, but a restart will undo it: %s", error.message);
}

static bool conclude_ban(request *asked) {
    json_int(&asked->json, "kicked", asked->swept);
    return asked->problems.count == 0;
}

bool moderation_ban(request *asked) {
    ban *added = arena_alloc(&asked->memory, 1, sizeof *added);
    orr_error error;
    if (!read_ban(asked, added, &error)) return request_fail(asked, "%s", error.message);
    /* `ban 192.0.2.7` names a user, and would seem to work. */
    if (added->user[0] && ip_range_parse(added->user, &(ip_range){0}, &error))
        return request_fail(asked, "'%s' is not a user; write address=%s", added->user, added->user);
    if (!bans_add(asked->client->host.bans, added, &error)) return request_fail(asked, "%s", error.message);
    logger_info(NULL, "banned %s", target_of(asked));
    save_bans(asked);
    asked->ban = added;
    return request_run_everywhere(asked, remove_banned, conclude_ban);
}

bool moderation_unban(request *asked) {
    ban lifted;
    orr_error error;
    if (!read_ban(asked, &lifted, &error)) return request_fail(asked, "%s", error.message);
    if (!bans_remove(asked->client->host.bans, &lifted))
        return request_fail(asked, "there is no ban of %s '%s'; `bans` lists them", lifted.user[0] ? "user" : "address",
                            target_of(asked));
    logger_info(NULL, "lifted the ban of %s", target_of(asked));
    return save_bans(asked);
}

bool moderation_list_bans(request *asked) {
    bans_write(asked->client->host.bans, &asked->json);
    return true;
}
