/* Brings a room back from its newest log. This reads the disk and simulates, so it belongs before the loop starts. */
#pragma once

#include "server/daemon/store/store.h"
#include "server/game/mode/code.h"

typedef struct resumed_room {
    orr_world *world;     /* NULL if there is nothing to resume: a new room, or one that was closed. */
    orr_config *settings; /* From recorder_keep_settings; both NULL if none were kept. */
    char *notes;
    char *seats;       /* For seats_create; may be NULL. */
    mode_code *mode;   /* As its log has it; NULL for none. */
    buffer mode_saved; /* At the world's tick; empty if that could not be reached. */
} resumed_room;

/* Plays from the last keyframe, checking every tick, and logs what it resumed. On failure no file has changed, and
 * the error tells the operator what to do. For --fresh, do not call it. */
bool resume_room(store *store, const char *room, resumed_room *resumed, orr_error *error);
/* Frees every member; set to NULL those that you have taken. */
void resumed_room_free(resumed_room *resumed);
