#include "proto/wire/rooms.h"

static void pack_room(buffer *out, const wire_room *room) {
    pack_list map = {0};
    pack_text(pack_key(&map, "name"), room->name);
    pack_text(pack_key(&map, "mode"), room->mode);
    pack_int(pack_key(&map, "players"), room->players);
    pack_int(pack_key(&map, "capacity"), room->capacity);
    pack_int(pack_key(&map, "bots"), room->bots);
    pack_int(pack_key(&map, "spectators"), room->spectators);
    pack_text(pack_key(&map, "copy_of"), room->copy_of);
    pack_int(pack_key(&map, "copies"), room->copies);
    pack_text(pack_key(&map, "late_join"), room->late_join);
    pack_bool(pack_key(&map, "closed"), room->closed);
    if (*room->title) pack_text(pack_key(&map, "title"), room->title);
    if (*room->help) pack_text(pack_key(&map, "help"), room->help);
    pack_list_as_map(out, &map);
    pack_list_free(&map);
}

void wire_write_rooms(buffer *out, const wire_rooms *rooms) {
    pack_list map = {0};
    buffer *list = pack_key(&map, "rooms");
    pack_array(list, rooms->count);
    for (size_t i = 0; i < rooms->count; i++) pack_room(list, &rooms->items[i]);
    pack_bool(pack_key(&map, "private_rooms"), rooms->private_rooms);
    pack_bool(pack_key(&map, "replay"), rooms->replay);
    pack_bool(pack_key(&map, "draining"), rooms->draining);
    pack_bool(pack_key(&map, "takes_password"), rooms->takes_password);
    pack_bool(pack_key(&map, "takes_ticket"), rooms->takes_ticket);
    pack_bool(pack_key(&map, "locked"), rooms->locked);
    wire_write_map(out, WIRE_ROOMS, &map);
}

void wire_rooms_to_json(buffer *out, const wire_rooms *rooms) {
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "rooms");
    for (size_t i = 0; i < rooms->count; i++) {
        const wire_room *room = &rooms->items[i];
        json_begin_object(&json, NULL);
        json_text(&json, "name", room->name);
        json_text(&json, "mode", room->mode);
        json_int(&json, "players", room->players);
        json_int(&json, "capacity", room->capacity);
        json_int(&json, "bots", room->bots);
        json_int(&json, "spectators", room->spectators);
        json_text(&json, "copy_of", room->copy_of);
        json_int(&json, "copies", room->copies);
        json_text(&json, "late_join", room->late_join);
        json_bool(&json, "closed", room->closed);
        if (*room->title) json_text(&json, "title", room->title);
        if (*room->help) json_text(&json, "help", room->help);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_bool(&json, "private_rooms", rooms->private_rooms);
    json_bool(&json, "replay", rooms->replay);
    json_bool(&json, "draining", rooms->draining);
    json_bool(&json, "takes_password", rooms->takes_password);
    json_bool(&json, "takes_ticket", rooms->takes_ticket);
    json_bool(&json, "locked", rooms->locked);
    json_end_object(&json);
    json_end_line(&json);
}
