#include "server/room/room.h"

#include <stdio.h>
#include <uv.h>

void room_init(room *self, const room_methods *methods, const char *name, orr_world *world, room_observer observer) {
    *self = (room){.methods = methods, .world = world, .observer = observer};
    snprintf(self->name, sizeof self->name, "%s", name);
    self->clients =
        (client_list){.room = self, .room_name = self->name, .publisher = publisher_create(world), .playback.speed = 1};
    self->clock = tick_clock_start(orr_config_number(orr_world_config(world), "world.tick_rate"), uv_hrtime());
}

void room_close(room *self, const wire_error *reason, bool for_good) {
    client_list_free(&self->clients, reason);
    self->methods->close(self, for_good);
}

void room_step(room *self) {
    if (self->methods->step(self) && self->observer.stepped) self->observer.stepped(self->observer.context, self);
}

static void run_owed_steps(room *self, uint64_t until_ns) {
    while (self->steps_owed > 0 && uv_hrtime() < until_ns) {
        self->steps_owed--;
        room_step(self);
    }
}

void room_turn(room *self, uint64_t now_ns) {
    ticks_due due = tick_clock_take(&self->clock, now_ns);
    if (due.ticks == 0) return;
    uint64_t began_ns = uv_hrtime();
    bool paused = self->clients.playback.paused;

    if (self->methods->begin_turn) self->methods->begin_turn(self);
    if (self->steps_owed > 0)
        run_owed_steps(self, uv_hrtime() + ROOM_HURRY_NS);
    else if (!paused)
        began_ns = self->methods->run(self, due, began_ns);
    else if (self->methods->idle)
        self->methods->idle(self);

    client_list_broadcast(&self->clients);
    if (!paused) metrics_observe_tick(&self->tick_time, uv_hrtime() - began_ns);
}

void room_pause_or_step(room *self, const wire_control *control) {
    if (control->has_paused) {
        self->clients.playback.paused = control->paused;
        self->steps_owed = 0;
    }
    if (control->step != 0) self->clients.playback.paused = true;
    if (control->step > 0 && self->steps_owed <= ORR_INT_MAX) self->steps_owed += control->step;
    client_list_announce_playback(&self->clients);
}

bool room_busy(const room *self) {
    return self->seeking || self->steps_owed > 0;
}

room_metrics room_read_metrics(const room *self) {
    const orr_world *world = self->world;
    room_metrics metrics = {.name = self->name,
                            .tick_time = self->tick_time,
                            .tick = (uint64_t)orr_world_tick(world),
                            .lost_ns = self->lost_ns,
                            .players = client_list_count(&self->clients, ROLE_PLAYER),
                            .spectators = client_list_count(&self->clients, ROLE_SPECTATOR),
                            .snapshots_sent = self->clients.snapshots_sent,
                            .snapshots_skipped = self->clients.snapshots_skipped};
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++) metrics.bots += ship.ship.bot;
    if (self->methods->add_metrics) self->methods->add_metrics(self, &metrics);
    return metrics;
}
