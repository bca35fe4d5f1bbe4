/* One line from the control socket: a world command, or an order to the server. */
#pragma once

#include "server/daemon/caller.h"

/* Such a line gets no reply. As in a script, it may hold a comment or a byte order mark. */
bool request_is_blank(const uint8_t *line, size_t size);
/* Carries out or refuses the line. False if it must be offered again after a tick, so that its reply follows those
 * still owed. */
bool request_take(caller *self, const uint8_t *line, size_t size);
/* Replies to the `step` or `seek` that the caller's room has now done. */
void request_finish_steps(caller *self);
/* Replies to its `reload`, which was accepted if `refusal` is empty. */
void request_finish_reload(caller *self, size_t set_count, const problems *refusal);
