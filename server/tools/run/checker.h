/* Checks a script's expectations against a running world. Paths are followed through the very JSON that a dump and
 * --events print, so whatever a user can see there can be expected. */
#pragma once

#include "proto/json/script.h"
#include "server/game/mode/mode.h"

typedef struct checker {
    int64_t events_needed_until; /* The tick of the last expectation that looks at events. */
    buffer event_text;           /* A JSON list, left open. */
    arena arena;
    const json_node *dump, *events; /* Parsed when first needed at a tick. */
} checker;

checker checker_start(const script *script);
/* Call after every step. */
void checker_note_events(checker *checker, const orr_world *world);
verdict checker_check(checker *checker, orr_world *world, const mode *mode, const expectation *expectation,
                      orr_error *error);
void checker_free(checker *checker);
