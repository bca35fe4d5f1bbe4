/* Finds state that the tables forgot: a world that was saved and restored must be, and do, the same. */
#pragma once

#include "server/tools/logs/verdict.h"

/* replay_step, beside a copy restored just before it. If the two part, it fills in the verdict. */
replay_status paranoid_step(replayer *replayer, replay_verdict *verdict);
