/* Tells subscribers what happens. A room's thread writes each line once, and only if somebody wants it; the main thread
 * copies it to each subscriber. */
#pragma once

#include "server/daemon/control/client.h"

/* On the main thread, where the subscribers are the context of the rooms' observer. */
void publish_room_opened(void *subscribers, room_handle *opened);
void publish_room_closed(room_handle *closed);
/* After a subscription has changed: tells each room which events are wanted of it. */
void events_update_rooms(const control_clients *subscribers, const room_set *rooms);

/* On the room's thread. */
void publish_events(room *source);
void publish_effects(room *source, effect_kind kind, const char *objects);
void publish_message(room_client *sender, const char *text);
/* Of a scheduled command. `ref` is JSON, or empty. */
void publish_refusal(room *source, int64_t tick, const char *ref, const char *reason);
