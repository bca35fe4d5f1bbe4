#include "server/daemon/control/client.h"

const char *control_event_name(unsigned event) {
    static const char *const notices[] = {"saved", "result", "refused", "message", "room_opened", "room_closed"};
    if (event >= NOTICE_SAVED) return event <= NOTICE_ROOM_CLOSED ? notices[event - NOTICE_SAVED] : NULL;
    const orr_schema *schema = orr_event_schema((orr_event_type)event);
    return schema ? schema->name : NULL;
}

uint64_t subscription_events(const subscription *self, const char *room) {
    return !self->room[0] || strcmp(self->room, room) == 0 ? self->events : 0;
}

bool control_client_behind(const control_client *self, double share) {
    size_t unread_bytes = self->out.size + channel_backlog_bytes(&self->channel);
    return (double)unread_bytes > share * (double)self->host.rooms->settings->server.control_backlog_bytes_max;
}

static void report_dropped(control_client *self) {
    if (self->events_dropped == 0) return;
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "event", "dropped");
    json_int(&self->json, "count", self->events_dropped);
    json_end_object(&self->json);
    json_end_line(&self->json);
    self->events_dropped = 0;
}

/* Not before it has read all else, or the reports of a flood would themselves fill the backlog. */
void control_client_report_dropped(control_client *self) {
    if (!control_client_behind(self, 0)) report_dropped(self);
}

void control_client_offer_event(control_client *self, const char *room, unsigned event, byte_span line, double share) {
    if (self->closing || !(subscription_events(&self->subscribed, room) >> event & 1)) return;
    if (control_client_behind(self, share)) {
        self->events_dropped++;
        return;
    }
    report_dropped(self);
    buffer_append(&self->out, line.data, line.size);
}
