/* A mode played in this process, where a mistake does not end the match and a restart is quick. */
#pragma once

#include "server/game/mode/mode.h"
#include "tests/server/game/mode/game.h"

typedef struct played {
    match match;
    mode *mode;
    size_t mistakes;
    orr_error last_mistake;
    buffer printed;
} played;

/* `body` is as for mode_file_with. */
void played_open(played *self, const char *body);
void played_close(played *self);
void played_step(played *self, int ticks);
/* Saves the mode, takes that through JSON as a dump does, and opens it again with `body`, or the same code for NULL. */
void played_restart(played *self, const char *body);
/* Its saved form as JSON, whole or one member. */
const char *played_saved(const played *self, const char *member);

/* Plays it twice, once with a restart at every tick. The two must agree, and make no mistake. Returns the state. */
const char *state_despite_restarts(const char *body, int ticks);
