#include "server/daemon/directory.h"

#include <stdio.h>
#include <strings.h>

#include "base/maths.h"
#include "host/clock.h"
#include "host/file.h"
#include "server/daemon/access/gate.h"

/* Long enough for those who were put out to stop trying, and short enough for a backend to use the name again. */
#define SHUT_S 600

/* Only a config, or an earlier release, can have made two names that differ just in case. The exact one then wins. */
void rooms_respell(const room_set *rooms, char name[ORR_NAME_SIZE]) {
    const settings *config = rooms->settings;
    if (!name[0] || rooms_find(rooms, name) || rooms_configured(rooms, name)) return;
    for (size_t i = 0; i < rooms->open.count; i++) {
        if (strcasecmp(rooms->open.items[i]->name, name) != 0) continue;
        memcpy(name, rooms->open.items[i]->name, ORR_NAME_SIZE);
        return;
    }
    if (strcasecmp(name, rooms->default_room) == 0) memcpy(name, rooms->default_room, ORR_NAME_SIZE);
    for (size_t i = 0; i < config->room_count && !settings_room(config, name); i++) {
        size_t length = strlen(config->rooms[i].name);
        if (strncasecmp(name, config->rooms[i].name, length) == 0 && (!name[length] || name[length] == '-'))
            memcpy(name, config->rooms[i].name, length);
    }
}

void rooms_keep_shut(room_set *rooms, const char *name) {
    struct shut_room *oldest = &rooms->shut[rooms->shut_count++ % COUNT_OF(rooms->shut)];
    oldest->until_s = clock_now_s() + SHUT_S;
    memcpy(oldest->name, name, strlen(name) + 1);
}

bool rooms_kept_shut(const room_set *rooms, const char *name) {
    const room_settings *original = settings_original(rooms->settings, name);
    const char *first = original ? original->name : name;
    if (rooms_configured(rooms, first) && !rooms_find(rooms, first)) return true;
    for (size_t i = 0; i < rooms->damaged.count; i++)
        if (strcasecmp(rooms->damaged.items[i], name) == 0) return true;
    for (size_t i = 0; i < COUNT_OF(rooms->shut); i++)
        if (strcasecmp(rooms->shut[i].name, name) == 0 && clock_now_s() < rooms->shut[i].until_s) return true;
    return false;
}

bool directory_is_public(const server_settings *server) {
    if (strcmp(server->list_rooms, "auto") == 0) return gate_is_open(server, true);
    return strcmp(server->list_rooms, "always") == 0;
}

static bool is_listed(const room_handle *room) {
    const room_settings *entry = settings_original(room->set->settings, room->name);
    return room->listed || (entry ? entry->listed : strcmp(room->name, room->set->default_room) == 0);
}

static wire_room describe(const room_handle *room) {
    room_summary summary = rooms_summary(room);
    /* Ships that would give way to a newcomer must not make the room look full. */
    wire_room described = {.players = least_int((int64_t)summary.metrics.players, (int64_t)summary.places_taken),
                           .capacity = (int64_t)summary.capacity,
                           .bots = (int64_t)summary.metrics.bots,
                           .spectators = (int64_t)summary.metrics.spectators};
    memcpy(described.late_join, summary.late_join, sizeof described.late_join);
    described.closed = summary.closed;
    memcpy(described.name, room->name, sizeof described.name);
    size_t length = strlen(summary.mode) - (path_ends_with(summary.mode, ".lua") ? strlen(".lua") : 0);
    snprintf(described.mode, sizeof described.mode, "%.*s", (int)length, summary.mode);
    room_words words = room_link_read_words(room->link);
    memcpy(described.title, words.title, sizeof described.title);
    memcpy(described.help, words.help, sizeof described.help);
    const room_settings *entry = settings_original(room->set->settings, room->name);
    if (entry || room->origin == ROOM_CONFIGURED)
        memcpy(described.copy_of, entry ? entry->name : room->name, sizeof described.copy_of);
    described.copies = entry ? entry->copies : 1;
    return described;
}

wire_rooms directory_list(const room_set *rooms, bool trusted) {
    const server_settings *server = &rooms->settings->server;
    wire_rooms list = {.items = mem_alloc(rooms->open.count, sizeof *list.items),
                       .private_rooms = server->rooms_on_join > 0 && !rooms->replay_only,
                       .replay = rooms->replay_only,
                       .draining = rooms->draining,
                       .takes_password = gate_takes_password(server),
                       .takes_ticket = gate_takes_ticket(server)};
    if (strcmp(server->list_rooms, "never") == 0) return list;
    list.locked = !trusted && !directory_is_public(server);
    if (list.locked) return list;
    const room_handle *first = rooms_find(rooms, NULL);
    if (first && is_listed(first)) list.items[list.count++] = describe(first);
    for (size_t i = 0; i < rooms->open.count; i++) {
        const room_handle *room = rooms->open.items[i];
        if (room != first && is_listed(room)) list.items[list.count++] = describe(room);
    }
    return list;
}

typedef struct occupancy {
    const room_handle *room;
    int64_t taken, free; /* None is free in a round that it is too late for. */
} occupancy;

/* Those who are still on their way to the room count, or a crowd that came together would all be sent to one place. */
static occupancy occupancy_of(const room_handle *room) {
    room_summary summary = rooms_summary(room);
    int64_t taken = (int64_t)(summary.places_taken + room->arrivals - summary.arrivals);
    return (occupancy){room, taken, summary.closed ? 0 : (int64_t)summary.capacity - taken};
}

static bool name_unopened_copy(const room_set *rooms, const room_settings *entry, char name[WIRE_ROOM_SIZE]) {
    orr_error ignored;
    if (!rooms_check_count(&rooms->settings->server, rooms->affordable, rooms->open.count + 1, &ignored)) return false;
    for (int64_t number = 1; number <= entry->copies; number++) {
        settings_name_copy(entry, number, name, WIRE_ROOM_SIZE);
        if (settings_original(rooms->settings, name) == entry && rooms_check_name_free(rooms, name, &ignored) &&
            !rooms_kept_shut(rooms, name))
            return true;
    }
    return false;
}

void directory_choose_copy(const room_set *rooms, bool spectate, char name[WIRE_ROOM_SIZE]) {
    const room_settings *entry = settings_original(rooms->settings, name);
    if (!entry || entry->copies == 1) return;
    occupancy fullest = {0}, emptiest = {0};
    for (size_t i = 0; i < rooms->open.count; i++) {
        if (settings_original(rooms->settings, rooms->open.items[i]->name) != entry) continue;
        occupancy copy = occupancy_of(rooms->open.items[i]);
        if ((spectate || copy.free > 0) && (!fullest.room || copy.taken > fullest.taken)) fullest = copy;
        if (!emptiest.room || copy.free > emptiest.free) emptiest = copy;
    }
    if (!fullest.room && name_unopened_copy(rooms, entry, name)) return;
    /* Only a room can say for certain that it is full. */
    const room_handle *chosen = fullest.room ? fullest.room : emptiest.room;
    snprintf(name, WIRE_ROOM_SIZE, "%s", chosen ? chosen->name : entry->name);
}

size_t directory_capacity(const room_set *rooms) {
    size_t total = 0;
    for (size_t i = 0; i < rooms->open.count; i++) {
        const room_handle *room = rooms->open.items[i];
        const room_settings *entry = settings_original(rooms->settings, room->name);
        if (entry && strcmp(entry->name, room->name) != 0) continue; /* The first copy counts for all. */
        total += rooms_summary(room).capacity * (entry ? (size_t)entry->copies : 1);
    }
    return total;
}

size_t directory_people(const room_set *rooms) {
    size_t total = 0;
    for (size_t i = 0; i < rooms->open.count; i++) {
        const room_handle *room = rooms->open.items[i];
        room_summary summary = rooms_summary(room);
        total += summary.clients - summary.metrics.spectators + room->arrivals - summary.arrivals;
    }
    return total;
}
