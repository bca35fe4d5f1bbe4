/* Reading the config again while serving: all of it takes effect, or none. */
#pragma once

#include "server/daemon/service.h"

/* Counts the `set` commands that it ordered, or adds to `found` why not. Either way it says so in the log. */
bool reload(service *self, size_t *set_count, problems *found);
/* Starts the logger, or changes its level and format. */
void reload_logger(const server_settings *server);
