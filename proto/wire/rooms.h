/* The list of rooms, which is the same map over TCP as it is at /rooms. */
#pragma once

#include "proto/json/writer.h"
#include "proto/wire/message.h"

#define WIRE_MODE_SIZE 129
#define WIRE_HELP_SIZE 201
#define WIRE_LATE_JOIN_SIZE 8

typedef struct wire_room {
    char name[ORR_NAME_SIZE];
    char mode[WIRE_MODE_SIZE];   /* Empty for none. */
    char title[ORR_TEXT_SIZE];   /* game.title. */
    char help[WIRE_HELP_SIZE];   /* The first sentence of game.help. */
    char copy_of[ORR_NAME_SIZE]; /* The config's room that it is, or is a copy of; or empty. */
    int64_t players, capacity, bots, spectators;
    int64_t copies; /* How many there may be. */
    char late_join[WIRE_LATE_JOIN_SIZE];
    bool closed; /* A player who came now would be late. */
} wire_room;

/* Starts as {0}. The owner frees `items`. */
typedef struct wire_rooms {
    wire_room *items; /* The default room is first, if it is listed. */
    size_t count;
    bool private_rooms; /* A hello may open a room with a new name. */
    bool replay, draining;
    bool takes_password, takes_ticket; /* A player must show one of those that are true. */
    bool locked;                       /* The rooms are left out, and a secret would show them. */
} wire_rooms;

void wire_write_rooms(buffer *out, const wire_rooms *rooms);
/* As one line of JSON. */
void wire_rooms_to_json(buffer *out, const wire_rooms *rooms);
