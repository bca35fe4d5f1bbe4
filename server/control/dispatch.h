/* One line from the control socket: a world command, or an admin command. */
#pragma once

#include "server/control/client.h"

/* Such a line gets no reply. As in a script, it may hold a comment or a byte order mark. */
bool request_is_blank(const uint8_t *line, size_t size);
/* Carries out or refuses the line. False if it must be offered again after a tick, so that its reply follows those
 * still owed. */
bool request_take(control_client *self, const uint8_t *line, size_t size);
/* Replies to the `step` or `seek` that the client's room has now done. */
void request_finish_steps(control_client *self);
/* Replies to its `reload`, which was accepted if `refusal` is empty. */
void request_finish_reload(control_client *self, size_t set_count, const problems *refusal);
