#include "client/link/room_query.h"

#include <stdio.h>

#include "base/memory.h"

static wire_rooms copy_of(const orrc_rooms *list) {
    wire_rooms rooms = {mem_alloc(list->room_count, sizeof *rooms.items),
                        list->room_count,
                        list->private_rooms,
                        list->replay,
                        list->draining,
                        list->takes_password,
                        list->takes_ticket,
                        list->locked};
    for (size_t i = 0; i < rooms.count; i++) {
        const orrc_room *from = &list->rooms[i];
        wire_room *room = &rooms.items[i];
        *room = (wire_room){.players = from->players, from->capacity, from->bots, from->spectators, from->copies};
        snprintf(room->name, sizeof room->name, "%s", from->name);
        snprintf(room->mode, sizeof room->mode, "%s", from->mode);
        snprintf(room->title, sizeof room->title, "%s", from->title);
        snprintf(room->help, sizeof room->help, "%s", from->help);
        snprintf(room->late_join, sizeof room->late_join, "%s", from->late_join);
        room->closed = from->closed;
        snprintf(room->copy_of, sizeof room->copy_of, "%s", from->copy_of);
    }
    return rooms;
}

bool room_query(const link_options *options, wire_rooms *rooms, wire_error *problem) {
    char place[ADDRESS_TEXT_SIZE];
    address_format(&options->address, place);
    orr_error error;
    client_link *link = link_open(&(link_options){options->address, options->hello, .lists_rooms = true}, &error);
    if (!link) {
        *problem = wire_error_new("unreachable", "cannot connect to %s: %s", place, error.message);
        return false;
    }
    const orrc_client *client = link_client(link);
    while (!orrc_read_rooms(client) && link_read(link)->phase != LINK_CLOSED) {
        link_wait(link, 1);
        link_update(link);
    }
    const orrc_rooms *list = orrc_read_rooms(client);
    if (list) *rooms = copy_of(list);
    *problem = link_read(link)->problem;
    if (!*client->problem.code && strcmp(problem->code, "unreachable") != 0)
        *problem = wire_error_new("bad_server", "%s gave no list of rooms; is that the game port?", place);
    link_close(link);
    return list != NULL;
}
