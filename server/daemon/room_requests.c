#include "server/daemon/room_requests.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/maths.h"
#include "base/nearest.h"
#include "server/daemon/directory.h"
#include "server/daemon/threads/room_names.h"

/* A shorter name is one slip from too many others. */
#define SLIP_LENGTH_MIN 4

/* The user, or else the address. */
typedef struct room_opener {
    char room[ORR_NAME_SIZE], user[ORR_USER_SIZE];
    ip_address address;
} room_opener;

void room_openers_free(room_openers *openers) {
    free(openers->items);
}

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

static void forget_closed(room_openers *openers, const room_set *rooms) {
    size_t kept = 0;
    for (size_t i = 0; i < openers->count; i++) {
        const room_handle *open = rooms_find(rooms, openers->items[i].room);
        if (open && open->origin == ROOM_JOINED) openers->items[kept++] = openers->items[i];
    }
    openers->count = kept;
}

/* At the limit, a room of theirs that stands empty gives way. Its name would open it again. */
static bool check_share(const room_openers *openers, room_set *rooms, const room_opener *asker, session *client) {
    const server_settings *server = &rooms->settings->server;
    int64_t most = least_int(server->address_rooms_max, most_int(server->rooms_on_join / 2, 1)), count = 0;
    if (most == 0 || (client->local && !asker->user[0])) return true;
    room_handle *empty = NULL;
    for (const room_opener *other = openers->items; other < openers->items + openers->count; other++) {
        if (strcmp(other->user, asker->user) != 0 ||
            (!asker->user[0] && !ip_range_holds(ip_customer(asker->address), other->address)))
            continue;
        count++;
        room_handle *open = rooms_find(rooms, other->room);
        room_summary summary = rooms_summary(open);
        if (!empty && summary.clients == 0 && summary.arrivals == open->arrivals) empty = open;
    }
    if (count < most) return true;
    wire_error reason = wire_error_new("room_closed", "it was empty, and whoever opened it has opened another");
    if (empty)
        rooms_close(empty, &reason, true);
    else
        SESSION_FAIL(client, "too_many", "one %s may open %" PRId64 " rooms (server.address_rooms_max)",
                     asker->user[0] ? "user" : "address", most);
    return empty != NULL;
}

static bool check_total(const room_set *rooms, session *client) {
    int64_t most = rooms->settings->server.rooms_on_join, made = 0;
    for (size_t i = 0; i < rooms->open.count; i++) made += rooms->open.items[i]->origin == ROOM_JOINED;
    if (made >= most)
        SESSION_FAIL(client, "server_full", "players may open only %" PRId64 " rooms (server.rooms_on_join)", most);
    return made < most;
}

static room_handle *open_room(room_set *rooms, session *client, const char *name, room_origin origin, bool listed) {
    room_parts parts = rooms_parts(name, origin);
    parts.config.listed = listed;
    orr_error error;
    room_handle *created = rooms_create(rooms, &parts, &error);
    if (!created) session_refuse(client, "server_full", error.message);
    return created;
}

static room_handle *open_private_room(room_openers *openers, room_set *rooms, session *client, const arrival *arrived) {
    room_opener asker = {.address = client->address};
    memcpy(asker.room, arrived->hello.room, sizeof asker.room);
    memcpy(asker.user, arrived->user, sizeof asker.user);
    forget_closed(openers, rooms);
    if (!check_share(openers, rooms, &asker, client) || !check_total(rooms, client)) return NULL;
    room_handle *created = open_room(rooms, client, asker.room, ROOM_JOINED, arrived->hello.listed);
    if (!created) return NULL;
    openers->items = mem_grow(openers->items, &openers->capacity, openers->count + 1, sizeof *openers->items);
    openers->items[openers->count++] = asker;
    return created;
}

room_handle *room_requests_open(room_openers *openers, room_set *rooms, session *client, const arrival *arrived,
                                bool vouched_for) {
    const char *name = arrived->hello.room;
    const room_settings *original = settings_original(rooms->settings, name);
    const char *meant = original || vouched_for ? NULL : probably_meant(rooms->settings, name);
    orr_error error;
    if (rooms_kept_shut(rooms, name))
        SESSION_FAIL(client, "no_room", "room '%s' is closed", name);
    else if (meant && directory_is_public(&rooms->settings->server))
        SESSION_FAIL(client, "no_room", "there is no room '%s'; did you mean '%s'?", name, meant);
    else if (meant || arrived->hello.spectate || (!original && rooms->settings->server.rooms_on_join == 0))
        SESSION_FAIL(client, "no_room", "there is no room '%s'", name);
    else if (!settings_check_room_name(name, &error))
        session_refuse(client, "no_room", error.message);
    else
        return original ? open_room(rooms, client, name, ROOM_COPY, false)
                        : open_private_room(openers, rooms, client, arrived);
    return NULL;
}
