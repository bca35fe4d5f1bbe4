/* A match played flat out, with no network and no clock: from settings, a script and bots. */
#pragma once

#include "host/flags.h"
#include "proto/json/script.h"
#include "server/daemon/settings/settings.h"
#include "server/game/mode/mode.h"

/* Reads a script file, where "-" is standard input. Call script_free whatever the outcome. */
bool run_load_script(const char *path, script *script, problems *problems);

/* The mode that --mode, the script or the settings choose, in that order. It is held for the caller, and is NULL for
 * none. `script` and `room` may be NULL. Reads the mode that a script names. */
bool run_choose_mode(const settings *settings, const char *room, const script *script, mode_code **mode,
                     problems *problems);

/* The config's ranks are: defaults < the mode < the script's state < the settings' file < the script's config < flags.
 */
typedef struct run_plan {
    const settings *settings; /* They need not have been checked as a whole. */
    const char *room;         /* Whose entry in the settings applies; or NULL. */
    const script *script;     /* Or NULL. */
    mode_code *mode;          /* Or NULL. */
    bool paranoid;            /* About the mode. */
    const uint64_t *seed;     /* Outranks everything; or NULL. */
    int64_t ticks;            /* To simulate. */
    const char *record_path;  /* Or NULL. */
    /* Sees the world after every step, and ends the match early by returning false. Or NULL. */
    bool (*watch)(const orr_world *world, void *context);
    void *context;
} run_plan;

typedef struct run_result {
    /* EXIT_DIFFERENT if an expectation failed, which does not stop the match. Anything worse does. */
    exit_code outcome;
    orr_world *world; /* As it ended; NULL if it never began. */
    mode *mode;       /* Likewise; NULL without one. */
    int64_t ticks;
    size_t expectations; /* How many were checked. */
    problems faults;     /* The reasons for the outcome. */
    problems notes;      /* What the user may not have meant. */
} run_result;

/* How many ticks a script asks for, or else needs to reach its last line. */
int64_t run_script_ticks(const script *script);

/* How many bots it asks for, by the same ranks. */
int64_t run_bots(const run_plan *plan);

/* Matches may run on separate threads. */
run_result run_play(const run_plan *plan);
void run_result_free(run_result *result);
