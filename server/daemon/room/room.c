#include "server/daemon/room/room.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "server/daemon/ops/logger.h"
#include "server/game/stream/stock.h"

/* A script of `orrery ctl` commands has no connection between them, and is directing all the same. */
#define DIRECTED_NS UINT64_C(60000000000)

static tick_clock start_clock(const orr_world *world, uint64_t now_ns) {
    return tick_clock_start(orr_config_number(orr_world_config(world), "world.tick_rate"), now_ns);
}

void room_init(room *self, const room_methods *methods, const char *name, orr_world *world, room_host *host) {
    *self = (room){.methods = methods, .world = world, .host = host, .clock = start_clock(world, uv_hrtime())};
    snprintf(self->name, sizeof self->name, "%s", name);
    self->clients =
        (client_list){.room = self, .room_name = self->name, .publisher = publisher_create(world), .playback.speed = 1};
}

void room_tell_main(room *self, main_job *job, const void *data, size_t size) {
    mail *sent = mail_add(&self->host->outbox, data, size);
    sent->for_main = job;
    sent->sender = self->host->link.handle;
}

void room_stay_awake(room *self) {
    self->awake_until_ns = uv_hrtime() + DIRECTED_NS;
}

static bool asleep(const room *self) {
    bool unwanted = self->clients.count == 0 && !self->followed && !self->clients.playback.paused;
    return self->host->settings.sleep_empty && unwanted && self->methods->may_sleep && self->methods->may_sleep(self) &&
           uv_hrtime() >= self->awake_until_ns;
}

static bool running(const room *self) {
    return !self->clients.playback.paused && !asleep(self);
}

static bool busy(const room *self) {
    return self->seeking || self->steps_owed > 0;
}

/* Or the first line, if that ends sooner. One that is too long is cut after a whole character. */
static void copy_first_sentence(char out[WIRE_HELP_SIZE], const char *text) {
    size_t size = 0;
    while (text[size] && text[size] != '\n' && !(size > 0 && text[size] == ' ' && strchr(".!?", text[size - 1])))
        size++;
    bool cut = size >= WIRE_HELP_SIZE;
    if (cut) size = WIRE_HELP_SIZE - sizeof "…";
    while (!utf8_valid((const uint8_t *)text, size)) size--;
    snprintf(out, WIRE_HELP_SIZE, "%.*s%s", (int)size, text, cut ? "…" : "");
}

static void publish_words(room *self) {
    const orr_config *config = orr_world_config(self->world);
    if (!*orr_config_get(config, "game.title").text && !*orr_config_get(config, "game.help").text)
        config = stock_under(config);
    room_words words = {0};
    snprintf(words.title, sizeof words.title, "%s", orr_config_get(config, "game.title").text);
    copy_first_sentence(words.help, orr_config_get(config, "game.help").text);
    room_link_write_words(&self->host->link, &words);
}

void room_publish(room *self) {
    orr_status status = orr_world_status(self->world);
    room_summary summary = {.metrics = {.tick_time = self->tick_time,
                                        .tick = (uint64_t)orr_world_tick(self->world),
                                        .lost_ns = self->lost_ns,
                                        .asleep = asleep(self),
                                        .snapshots_sent = self->clients.snapshots_sent,
                                        .snapshots_skipped = self->clients.snapshots_skipped},
                            .playback = self->clients.playback,
                            .round = status.round,
                            .awake_until_ns = self->awake_until_ns,
                            .intermission = status.phase == ORR_INTERMISSION,
                            .capacity = (uint64_t)orr_config_number(orr_world_config(self->world), "ship.capacity"),
                            .clients = self->clients.count,
                            .arrivals = self->arrivals};
    if (status.config_edits != self->config_edits) publish_words(self);
    self->config_edits = status.config_edits;
    summary.metrics.players = client_list_count(&self->clients, ROLE_PLAYER);
    summary.metrics.spectators = client_list_count(&self->clients, ROLE_SPECTATOR);
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(self->world, ORR_SHIP, slot, &ship); slot++)
        summary.metrics.bots += ship.ship.bot;
    snprintf(summary.late_join, sizeof summary.late_join, "%s",
             orr_config_get(orr_world_config(self->world), "world.late_join").text);
    if (self->methods->summarise) self->methods->summarise(self, &summary);
    room_link_write_summary(&self->host->link, &summary);
}

void room_show_life(room *self) {
    room_link *link = &self->host->link;
    uint64_t now_ns = uv_hrtime();
    double stalled_s = room_link_stalled_s(link, now_ns);
    if (stalled_s > self->host->settings.health_timeout_s) {
        link->stall_ended_ns = now_ns;
        logger_warn(self->name, "no tick ran for %.1f s; that time is lost", stalled_s);
    }
    link->due_ns = now_ns;
}

void room_step(room *self) {
    if (self->methods->step(self)) {
        client_list_pass_chat(&self->clients, self->world);
        if (self->host->observer.stepped) self->host->observer.stepped(self);
    }
    room_show_life(self);
}

static void run_owed_steps(room *self, uint64_t until_ns) {
    while (self->steps_owed > 0 && !self->seeking && uv_hrtime() < until_ns) {
        self->steps_owed--;
        room_step(self);
    }
}

uint64_t room_deadline_ns(const room *self) {
    if (self->hurried) return 0;
    bool wanted = self->ticking || self->stirred || busy(self) || running(self);
    return wanted ? tick_clock_deadline_ns(&self->clock) : ROOM_NEVER;
}

static void send_snapshots(room *self) {
    uint64_t sent_before = self->clients.snapshots_sent;
    room_publish(self);
    client_list_broadcast(&self->clients);
    if (self->clients.playback.replay && !busy(self)) client_list_answer_controls(&self->clients);
    self->stirred = self->clients.snapshots_sent > sent_before; /* An overfull view takes several. */
}

void room_turn(room *self, uint64_t now_ns) {
    bool runs = running(self);
    if (runs && !self->ticking) self->clock = start_clock(self->world, now_ns); /* Time at rest is not owed. */
    self->ticking = runs;
    ticks_due due = tick_clock_take(&self->clock, now_ns);
    if (due.ticks == 0 && !self->hurried) return;
    uint64_t began_ns = uv_hrtime();

    if (self->methods->begin_turn) self->methods->begin_turn(self);
    if (busy(self))
        run_owed_steps(self, uv_hrtime() + ROOM_HURRY_NS);
    else if (runs && due.ticks > 0)
        began_ns = self->methods->run(self, due, began_ns);
    else if (self->clients.playback.paused && self->methods->idle)
        self->methods->idle(self);

    self->hurried = self->hurried && busy(self);
    if (due.ticks > 0 || !self->hurried) send_snapshots(self);
    if (runs && due.ticks > 0) metrics_observe_tick(&self->tick_time, uv_hrtime() - began_ns);
    if (!busy(self)) mail_deliver(&self->waiters, self);
    self->ticking = running(self);
}

void room_pause_or_step(room *self, const wire_control *control) {
    if (control->has_paused) {
        self->clients.playback.paused = control->paused;
        self->steps_owed = 0;
    }
    if (control->step != 0) self->clients.playback.paused = true;
    if (control->step > 0 && self->steps_owed <= ORR_INT_MAX) self->steps_owed += control->step;
    self->stirred = true;
}

void room_when_done(room *self, room_job *job, const void *data, size_t size) {
    mail_add(&self->waiters, data, size)->for_room = job;
    if (!busy(self)) mail_deliver(&self->waiters, self);
}

void room_close(room *self, const room_closure *closure) {
    const wire_error *reason = &closure->reason;
    self->closing = true;
    if (self->methods->finish) self->methods->finish(self, closure);
    mail_deliver(&self->waiters, self);
    logger_info(self->name, "closed at tick %" PRId64 ": %s", orr_world_tick(self->world), reason->message);
    room_publish(self);
    client_list_free(&self->clients, reason);
    self->methods->close(self, closure->for_good);
}
