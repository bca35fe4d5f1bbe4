/* Finds which of a room's matches the settings ask for: its latest, one that was set aside, or none. A match fits
 * settings that have its game and its fixed tunables. Nothing here changes a room's files, and different rooms may be
 * done on different threads at once. */
#pragma once

#include "server/daemon/live/live.h"

typedef enum resuming_outcome {
    RESUMING_FOUND,  /* The parts are ready for live_open. */
    RESUMING_NONE,   /* The parts are ready to be built, which sets any other match aside. */
    RESUMING_REFUSED /* The settings are at fault, and the error says how. */
} resuming_outcome;

/* Reads the latest match into new parts. Says so and returns false if it is damaged. */
bool resuming_read(store *folder, room_parts *parts);
/* If the room's mode did not load, lets the code in its log stand in. This changes the settings, so one at a time. */
void resuming_adopt_mode(settings *all, const problems *mode_problems, const room_parts *parts);
/* The same for its maps. */
void resuming_adopt_content(settings *all, const problems *content_problems, const room_parts *parts);
/* For --fresh, in place of all these: the latest match's ships leave, and their saves outlast it. */
void resuming_keep_only_saves(store *folder, const char *room);
/* Follows resuming_read, once every mode is known. */
resuming_outcome resuming_choose(store *folder, const settings *all, room_parts *parts, orr_error *error);
