/* Modes for tests, in a world that is nearly empty and so quick. */
#pragma once

#include <criterion/criterion.h>

#include "tests/support/daemon.h"

/* Writes a mode whose first line empties the world, so `body` starts on line 2. Returns its path. */
const char *mode_file_with(const char *name, const char *body);
/* Waves of orbs from a timer, with random places, a param, and a reaction to each pickup. */
extern const char WAVES[];
/* A copy of `text` with its first `old` replaced. */
const char *replaced(const char *text, const char *old, const char *new);
/* Expects success, and parses the output. */
const json_node *json_from(outcome result);

#define assert_exits(result, wanted)                                                        \
    do {                                                                                    \
        outcome ended_ = (result);                                                          \
        cr_assert_eq(ended_.code, wanted, "%d: %s%s", ended_.code, ended_.out, ended_.err); \
    } while (0)
