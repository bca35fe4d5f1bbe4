/* Commands that have been acknowledged and wait for their tick, in a paused room or because they are scheduled. They
 * are in no log yet, so they are kept in the room's notes, from which a restart takes them up again. */
#pragma once

#include "proto/json/reader.h"
#include "server/daemon/seats/players.h"

/* Writes the member "waiting". `tick` is the world's. */
void waiting_write(json_writer *json, const command_queue *queue, int64_t tick);
/* Queues those in `notes` whose ticks have not been played. `refused` is told the results, with the room as asker. */
void waiting_restore(const char *notes, players *seated, command_reply *refused);
