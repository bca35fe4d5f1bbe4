/* A player's answer to a question, which waits for the next tick and then becomes a `choose` for their own ship. */
#pragma once

#include "proto/wire/message.h"
#include "server/game/match/match.h"

/* Keeps `answer` in `waiting`, which starts as {0}, or says why not. The world would refuse the same things, but only
 * at its next step, which a paused room may never take. `ship` is 0 for a spectator. */
bool answer_accept(wire_answer *waiting, const wire_answer *answer, const orr_world *world, int64_t ship,
                   orr_error *error);
/* Does nothing if none is waiting. */
void answer_submit(wire_answer *waiting, match *match);
