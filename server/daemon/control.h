/* The control socket: JSON Lines in, one reply for each in the same order, and events for those who subscribe.
 * All but control_start accept NULL, for a server without one. */
#pragma once

#include "server/daemon/service.h"

#define CONTROL_LINE_BYTES_MAX ((size_t)1 << 20)

typedef struct control control;

control *control_start(service *service, orr_error *error);
void control_stop(control *control);
/* After the rooms' turn: takes up the requests that were waiting, and sends what has gathered. */
void control_turn(control *control);

void control_publish_events(control *control, const room *room);
void control_publish_message(control *control, const member *sender, const char *text);
void control_room_opened(control *control, const room *room);
void control_room_closing(control *control, const room *room);
