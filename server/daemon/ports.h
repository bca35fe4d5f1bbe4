/* Where the daemon listens: the game port, the web page, metrics and the control socket. */
#pragma once

#include "server/daemon/service.h"

/* Takes all the descriptors that the system allows, and returns how many of them game clients may have. */
size_t ports_raise_descriptor_limit(const server_settings *server);

exit_code ports_open(service *self, orr_error *error);
/* Prints how to join. */
void ports_announce(const service *self);
/* Writes "listen", "http" and "metrics" with their real ports; null for one that is off. */
void ports_write(const service *self, json_writer *json);
void ports_close(service *self);
