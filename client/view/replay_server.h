/* A private `orrery serve --replay`, for watching a log. The viewer holds no rules and reads no logs: it stays a client
 * of the protocol, and so draws a replay exactly as it draws a match. */
#pragma once

#include <sys/types.h>

#include "client/link/link.h"
#include "host/flags.h"

/* Starts one, paused, and points `link` at it. It reports its own complaints about the log, and ends if this process
 * does. Call it before there are threads. */
exit_code replay_server_start(const arguments *arguments, const char *log, link_options *link, pid_t *server);
/* Accepts 0. */
void replay_server_stop(pid_t server);
