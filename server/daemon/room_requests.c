#include "server/daemon/room_requests.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <strings.h>

#include "base/maths.h"
#include "base/nearest.h"
#include "server/daemon/directory.h"

/* A shorter name is one slip from too many others. */
#define SLIP_LENGTH_MIN 4

/* Whether `typed` would be `known`, or a private room of it, but for one wrong letter or one dash too few. */
static bool is_slip_of(const char *typed, const char *known) {
    size_t length = strlen(known);
    if (strncasecmp(typed, known, length) == 0 && (typed[length] == '-' || typed[length] == '_')) return true;
    const char *dashes = strstr(typed, "--");
    char game[ORR_NAME_SIZE];
    snprintf(game, sizeof game, "%.*s", (int)(dashes ? (size_t)(dashes - typed) : strlen(typed)), typed);
    nearest search = {.wanted = game};
    nearest_offer(&search, known);
    return length >= SLIP_LENGTH_MIN && search.hint[0] && search.distance <= 2;
}

/* The listed room that a name was probably meant for. Opening it would start some other game beside that one. */
static const char *probably_meant(const settings *config, const char *name) {
    if (settings_room(config, name) && strstr(name, "--")) return NULL;
    for (size_t i = 0; i < config->room_count; i++)
        if (config->rooms[i].listed && is_slip_of(name, config->rooms[i].name)) return config->rooms[i].name;
    return NULL;
}

/* Stands for the user, or else the address. It is saved with the room, so it is keyed, and gives neither away. */
static room_opener opener_of(const room_set *rooms, const session *client, const char *user) {
    char address[IP_TEXT_SIZE], who[ORR_USER_SIZE + IP_TEXT_SIZE];
    snprintf(who, sizeof who, "opener %s %s", user[0] ? "user" : "address",
             user[0] ? user : ip_range_format(ip_customer(client->address), address));
    uint8_t hash[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(hash, (const uint8_t *)who, strlen(who), store_secret(rooms->store));
    room_opener opener;
    sodium_bin2hex(opener.hash, sizeof opener.hash, hash, sizeof opener.hash / 2);
    return opener;
}

/* At the limit, a room of theirs that stands empty gives way. */
static bool check_share(room_set *rooms, session *client, const char *user, const room_opener *asker) {
    const server_settings *server = &rooms->settings->server;
    int64_t most = least_int(server->address_rooms_max, most_int(server->rooms_on_join / 2, 1)), count = 0;
    if (most == 0 || (client->local && !user[0])) return true;
    room_handle *empty = NULL;
    for (size_t i = 0; i < rooms->open.count; i++) {
        room_handle *open = rooms->open.items[i];
        if (open->origin != ROOM_JOINED || strcmp(open->opener.hash, asker->hash) != 0) continue;
        count++;
        room_summary summary = rooms_summary(open);
        if (!empty && summary.clients == 0 && summary.arrivals == open->arrivals && !summary.playback.paused)
            empty = open;
    }
    if (count < most) return true;
    wire_error reason = wire_error_new("room_closed", "it was empty, and whoever opened it has opened another");
    if (empty)
        rooms_close(empty, &reason, true);
    else
        SESSION_FAIL(client, "too_many", "one %s may open %" PRId64 " rooms (server.address_rooms_max)",
                     user[0] ? "user" : "address", most);
    return empty != NULL;
}

static bool check_total(const room_set *rooms, session *client) {
    int64_t most = rooms->settings->server.rooms_on_join, made = 0;
    for (size_t i = 0; i < rooms->open.count; i++) made += rooms->open.items[i]->origin == ROOM_JOINED;
    if (made >= most)
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    return made < most;
}

static room_handle *open_room(room_set *rooms, session *client, room_parts parts) {
    orr_error error;
    room_handle *created = rooms_create(rooms, &parts, &error);
    if (!created) session_refuse(client, "server_full", error.message);
    return created;
}

static room_handle *open_private_room(room_set *rooms, session *client, const arrival *arrived) {
    room_opener asker = opener_of(rooms, client, arrived->user);
    if (!check_share(rooms, client, arrived->user, &asker) || !check_total(rooms, client)) return NULL;
    room_parts parts = rooms_parts(arrived->hello.room, ROOM_JOINED);
    parts.config.listed = arrived->hello.listed;
    parts.config.opener = asker;
    return open_room(rooms, client, parts);
}

room_handle *room_requests_open(room_set *rooms, session *client, const arrival *arrived, bool vouched_for) {
    const wire_hello *hello = &arrived->hello;
    const char *name = hello->room;
    const room_settings *original = settings_original(rooms->settings, name);
    const char *meant = original || vouched_for ? NULL : probably_meant(rooms->settings, name);
    bool may_create = rooms->settings->server.rooms_on_join > 0 && (!hello->existing || vouched_for);
    orr_error error;
    if (rooms_kept_shut(rooms, name))
        SESSION_FAIL(client, "no_room", "room '%s' is closed", name);
    else if (meant && directory_is_public(&rooms->settings->server))
        SESSION_FAIL(client, "no_room", "there is no room '%s'; did you mean '%s'?", name, meant);
    else if (meant || hello->spectate || (!original && !may_create))
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    else if (!settings_check_room_name(name, &error))
        session_refuse(client, "no_room", error.message);
    else
        return original ? open_room(rooms, client, rooms_parts(name, ROOM_COPY))
                        : open_private_room(rooms, client, arrived);
    return NULL;
}
