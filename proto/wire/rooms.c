#include "proto/wire/rooms.h"

#include "base/memory.h"

void wire_ask_for_rooms(buffer *out) {
    frame_end(out, wire_begin(out, WIRE_ROOMS, 0));
}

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
    wire_write_map(out, WIRE_ROOMS, &map);
}

static void read_room(const msgpack_object *map, wire_room *room) {
    unpack_text(unpack_key(map, "name"), room->name, sizeof room->name);
    unpack_text(unpack_key(map, "mode"), room->mode, sizeof room->mode);
    unpack_int(unpack_key(map, "players"), 0, ORR_INT_MAX, &room->players);
    unpack_int(unpack_key(map, "capacity"), 0, ORR_INT_MAX, &room->capacity);
    unpack_int(unpack_key(map, "bots"), 0, ORR_INT_MAX, &room->bots);
    unpack_int(unpack_key(map, "spectators"), 0, ORR_INT_MAX, &room->spectators);
    unpack_text(unpack_key(map, "copy_of"), room->copy_of, sizeof room->copy_of);
    unpack_int(unpack_key(map, "copies"), 1, ORR_INT_MAX, &room->copies);
}

wire_rooms wire_read_rooms(const msgpack_object *message) {
    enum { ROOMS_MAX = 4096 }; /* As many as a server can have. */
    const msgpack_object *map = unpack_item(message, 1), *list = unpack_key(map, "rooms");
    wire_rooms rooms = {.count = unpack_count(list) < ROOMS_MAX ? unpack_count(list) : ROOMS_MAX};
    rooms.items = mem_alloc(rooms.count, sizeof *rooms.items);
    for (size_t i = 0; i < rooms.count; i++) read_room(unpack_item(list, i), &rooms.items[i]);
    unpack_bool(unpack_key(map, "private_rooms"), &rooms.private_rooms);
    unpack_bool(unpack_key(map, "replay"), &rooms.replay);
    unpack_bool(unpack_key(map, "draining"), &rooms.draining);
    return rooms;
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
        json_end_object(&json);
    }
    json_end_array(&json);
    json_bool(&json, "private_rooms", rooms->private_rooms);
    json_bool(&json, "replay", rooms->replay);
    json_bool(&json, "draining", rooms->draining);
    json_end_object(&json);
    json_end_line(&json);
}
