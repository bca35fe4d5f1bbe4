/* The control socket: JSON Lines in, one reply for each in the same order, and events for those who subscribe.
 * All but control_start accept NULL, for a server without one. */
#pragma once

#include "server/daemon/service.h"

#define CONTROL_LINE_BYTES_MAX ((size_t)1 << 20)

typedef struct control control;

control *control_start(service *owner, orr_error *error);
void control_stop(control *self);
/* After the rooms' turn: takes up the requests that were waiting, and sends what has gathered. */
void control_turn(control *self);
/* Answers those who wait for this reload, which was accepted if `refusal` is empty. */
void control_reloaded(control *self, uint64_t number, size_t set_count, const problems *refusal);

void control_publish_events(control *self, const room *source);
void control_publish_message(control *self, const member *sender, const char *text);
/* Of a scheduled command. `ref` is JSON, or empty. */
void control_publish_refusal(control *self, const room *source, int64_t tick, const char *ref, const char *reason);
void control_room_opened(control *self, const room *opened);
void control_room_closing(control *self, const room *closing);
