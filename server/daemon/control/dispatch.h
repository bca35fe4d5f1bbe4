/* One line from the control socket: a world command, or an admin command. */
#pragma once

#include "server/daemon/control/request.h"

/* Such a line gets no reply. As in a script, it may hold a comment or a byte order mark. */
bool request_is_blank(const uint8_t *line, size_t size);
/* Sets the line going, or refuses it. False if it must be offered again, once earlier requests have been answered. */
bool request_take(control_client *self, const uint8_t *line, size_t size);
