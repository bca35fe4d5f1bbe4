/* Says which of a mode's commands differs from the recorded one, and where in the Lua each was given. */
#pragma once

#include "server/game/replay/mode_compare.h"
#include "server/tools/logs/verdict.h"

void explain_mode_difference(replay_verdict *verdict, const replay_log *log, const orrlog_tick *step,
                             const mode_difference *found, const mode_code *code);
/* Compares the report of `now`, which has just played the step of that tick, with the recorded mode's. */
bool explain_if_report_differs(replay_verdict *verdict, const replay_log *log, int64_t step_tick, const mode *now);
