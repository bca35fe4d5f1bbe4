/* Bots as a source of commands. */
#pragma once

#include "server/game/bots/bots.h"
#include "server/game/match/match.h"

/* Add it last, so that people get the last places in a room. */
command_source bot_source(bots *bots);
