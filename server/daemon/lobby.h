/* What game clients ask for: which room a hello leads to, and the few things that a member may do there.
 * No request becomes any command but a join, or an input for the sender's own ship. */
#pragma once

#include "server/daemon/service.h"

hub_handlers lobby_handlers(service *self);
/* Reads the secrets that the settings call for. */
gate *lobby_create_gate(const server_settings *server, orr_error *error);
