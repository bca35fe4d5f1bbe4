/* The screen that comes before the game, on a server with several rooms. */
#pragma once

#include "client/view/viewer.h"
#include "proto/wire/rooms.h"

typedef struct room_picker {
    viewer *viewer;   /* Open, and not yet updated. */
    wire_rooms rooms; /* At least one. The owner frees them. */
    size_t marked;
} room_picker;

/* Hears the player. False once they have left, or have chosen, which sends the viewer to that room. */
bool room_picker_update(room_picker *self);
void room_picker_draw(const room_picker *self);
/* Where a room is shown, in pixels. It is empty for one on another page. */
orr_box room_picker_row(const room_picker *self, size_t index);
