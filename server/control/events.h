/* Tells subscribers what happens. Each function accepts NULL, for a server without a control socket. */
#pragma once

#include "server/control/client.h"

void publish_events(const control_clients *self, const room *source);
void publish_message(const control_clients *self, const room_client *sender, const char *text);
/* Of a scheduled command. `ref` is JSON, or empty. */
void publish_refusal(const control_clients *self, const room *source, int64_t tick, const char *ref,
                     const char *reason);
void publish_room_opened(const control_clients *self, const room *opened);
/* Also refuses the requests that wait for that room. */
void publish_room_closing(const control_clients *self, const room *closing);
