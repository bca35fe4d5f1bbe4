/* The built-in game's words and sounds. They are in no room's config, so logs and dumps do not grow, and a log of an
 * earlier release sounds too. */
#pragma once

#include "sim/orrery.h"

/* Reads the sounds' files. Call it once, before any room opens. After a failure the game has only its words. */
bool stock_load(orr_error *error);
/* What stands in for the words and sounds that a game with a ring leaves out. For any other game it is `config`. */
const orr_config *stock_under(const orr_config *config);
