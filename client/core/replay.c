/* Drives a served replay. The server answers requests once their outcome has been sent. Until
 * then, the client remembers what it asked for, so that the next request can build on it. */
#include "client/core/client.h"

orrc_playback client_playback(const orrc_client *self) {
    const mirror_state *state = mirror_read(self->mirror);
    const wire_playback *told = &state->playback;
    double tick = self->playhead.started ? self->playhead.tick : (double)state->tick;
    return (orrc_playback){told->replay,     told->paused,    told->speed,    tick,
                           told->first_tick, told->last_tick, told->draining, told->stops_in_s};
}

orrc_playback orrc_asked_playback(const orrc_client *client) {
    orrc_playback playback = client_playback(client);
    if (client->asked.has_seek) playback.tick = (double)client->asked.seek;
    if (client->asked.has_speed) playback.speed = client->asked.speed;
    if (client->asked.has_paused) playback.paused = client->asked.paused;
    return playback;
}

void client_hear_of_playback(orrc_client *self, wire_type type) {
    if (type == WIRE_WELCOME) self->unanswered = 0;
    if (type == WIRE_PLAYBACK)
        self->unanswered -= least_int(self->unanswered, mirror_read(self->mirror)->playback.answers);
    if (self->unanswered == 0) self->asked = (wire_control){0};
}

static bool request(orrc_client *self, wire_control control) {
    if (!self->joined || !client_playback(self).replay) return false;
    wire_write_control(&self->unsent, &control);
    self->unanswered++;
    return true;
}

static int64_t within_log(const orrc_client *self, int64_t tick) {
    orrc_playback playback = client_playback(self);
    return most_int(playback.first_tick, least_int(tick, playback.last_tick));
}

void orrc_seek(orrc_client *client, int64_t tick) {
    client->asked.seek = within_log(client, tick);
    client->asked.has_seek = request(client, (wire_control){.has_seek = true, .seek = client->asked.seek});
}

void orrc_set_speed(orrc_client *client, double speed) {
    client->asked.speed = fmin(fmax(speed, WIRE_SPEED_MIN), WIRE_SPEED_MAX);
    client->asked.has_speed = request(client, (wire_control){.has_speed = true, .speed = client->asked.speed});
}

void orrc_set_paused(orrc_client *client, bool paused) {
    client->asked.paused = paused;
    client->asked.has_paused = request(client, (wire_control){.has_paused = true, .paused = paused});
}

void orrc_step(orrc_client *client, int64_t ticks) {
    ticks = most_int(-ORR_INT_MAX, least_int(ticks, ORR_INT_MAX));
    if (ticks == 0 || !request(client, (wire_control){.step = ticks})) return;
    client->asked.has_paused = client->asked.paused = true;
    client->asked.seek = within_log(client, client->asked.seek + ticks);
}
