/* Tells subscribers what happens. A room's thread writes each line once, and only if somebody wants it; the main thread
 * copies it to each subscriber. */
#pragma once

#include "server/daemon/control/client.h"

/* Events of the server's own, numbered after any that a world can have. */
typedef enum notice {
    NOTICE_SAVED = 58,
    NOTICE_RESULT,
    NOTICE_REFUSED,
    NOTICE_MESSAGE,
    NOTICE_ROOM_OPENED,
    NOTICE_ROOM_CLOSED
} notice;

/* Of an orr_event_type or a notice; NULL for any other number. */
const char *control_event_name(unsigned event);

/* On the main thread, where the subscribers are the context of the rooms' observer. */
void publish_room_opened(void *subscribers, room_handle *opened);
void publish_room_closed(room_handle *closed);
/* After a subscription has changed: tells each room which events are wanted of it. */
void events_update_rooms(const control_clients *subscribers, const room_set *rooms);
/* Once it has caught up, says how many events it missed. */
void events_report_dropped(control_client *self);

/* On the room's thread. */
void publish_events(room *source);
void publish_effects(room *source, effect_kind kind, const char *objects);
void publish_message(room_client *sender, const char *text);
/* Of a scheduled command. `ref` is JSON, or empty. */
void publish_refusal(room *source, int64_t tick, const char *ref, const char *reason);
