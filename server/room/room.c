#include "server/room/room.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "server/ops/logger.h"
#include "server/room/players.h"

/* How long one turn may spend on ticks that are not due by the clock: ordered steps, and a fast replay. */
#define HURRY_NS 4000000

void room_parts_free(room_parts *parts) {
    if (parts->world) orr_world_destroy(parts->world);
    recipe_free(&parts->recipe);
    retuning_free(&parts->plan);
    free(parts->seats);
    *parts = (room_parts){0};
}

static room *room_create(const char *name, const orr_world *world, room_observer observer) {
    room *self = mem_alloc(1, sizeof *self);
    snprintf(self->name, sizeof self->name, "%s", name);
    self->observer = observer;
    self->audience =
        (audience){.room = self, .room_name = self->name, .publisher = publisher_create(world), .playback.speed = 1};
    self->pace = pace_start(orr_config_number(orr_world_config(world), "world.tick_rate"), uv_hrtime());
    return self;
}

static void save_recipe(room *self) {
    buffer notes = {0};
    recipe_write_notes(&self->recipe, (int64_t)crew_size(self->match.crew), &notes);
    recorder_keep_settings(self->match.recorder, self->recipe.config, buffer_text(&notes));
    buffer_free(&notes);
    self->recipe_unsaved = false;
}

/* A recipe saved before its sets are logged would, after a crash, hide them from the next start. */
static void save_recipe_when_applied(room *self) {
    self->recipe_unsaved = true;
    if (self->match.agenda.count == 0) save_recipe(self);
}

void room_log_refusal(void *asker, const orr_result *result, int64_t tick) {
    if (!result->accepted)
        logger_warn(((room *)asker)->name, "a command for tick %" PRId64 " was refused: %s", tick,
                    result->error.message);
}

static void order_set(room *self, const override *change) {
    agenda_item item = {.command = orr_command_new(ORR_CMD_SET), .answer = room_log_refusal, .asker = self};
    snprintf(item.command.set.key, sizeof item.command.set.key, "%s", change->key);
    item.command.set.value = value_copy(&item.memory, change->value);
    agenda_add(&self->match.agenda, item);
    logger_info(self->name, "setting %s at tick %" PRId64, change->key, orr_world_tick(self->match.world));
}

void room_retune(room *self, retuning *plan) {
    for (size_t i = 0; i < plan->sets.count; i++) order_set(self, &plan->sets.items[i]);
    if (plan->bots != self->recipe.bots) crew_resize(self->match.crew, (size_t)plan->bots);
    self->recipe.bots = plan->bots;
    orr_config *outdated = self->recipe.config;
    self->recipe.config = plan->config;
    plan->config = outdated;
    retuning_free(plan);
    save_recipe_when_applied(self);
}

void room_set_bots(room *self, int64_t count) {
    crew_resize(self->match.crew, (size_t)count);
    save_recipe_when_applied(self);
}

room *room_open(room_parts *parts, store *folder, const recorder_options *recording, room_observer observer) {
    orr_world *world = parts->world;
    room *self = room_create(parts->name, world, observer);
    recorder *log = recorder_create(folder, self->name, world, recording);
    self->match = (match){
        .world = world,
        .audience = &self->audience,
        .crew = crew_create((size_t)parts->live_bots, orr_config_get(orr_world_config(world), "world.seed").bits),
        .recorder = log,
        .seats = seats_create(store_secret(folder), self->name, log, parts->seats, world),
    };
    self->recipe = parts->recipe;
    players_await(&self->match);
    room_retune(self, &parts->plan);
    recorder_begin(log);
    free(parts->seats);
    *parts = (room_parts){0};
    return self;
}

room *room_open_replay(const char *name, replay_player *log, room_observer observer) {
    room *self = room_create(name, replay_world(log), observer);
    self->replay = log;
    self->awaiting_viewer = true;
    self->audience.playback = (wire_playback){.replay = true,
                                              .paused = true,
                                              .speed = 1,
                                              .first_tick = replay_first_tick(log),
                                              .last_tick = replay_last_tick(log)};
    return self;
}

orr_world *room_world(const room *self) {
    return self->replay ? replay_world(self->replay) : self->match.world;
}

static void halt(room *self) {
    self->steps_owed = 0;
    self->ticks_earned = 0;
    if (self->audience.playback.paused) return;
    self->audience.playback.paused = true;
    audience_announce_playback(&self->audience);
}

/* Whether the replay reached the tick that it was sent to. */
static bool note_replay_status(room *self, replay_status status, const orr_error *error) {
    if (status == REPLAY_FAILED) logger_error(self->name, "%s", error->message);
    if (status == REPLAY_DIVERGED && !self->diverged) {
        logger_warn(self->name, "%s; what is shown from here is not what was recorded", error->message);
        self->diverged = true;
    }
    if (status == REPLAY_OK || status == REPLAY_DIVERGED) return true;
    halt(self);
    return false;
}

static void step(room *self) {
    if (self->replay) {
        orr_error error;
        if (!note_replay_status(self, replay_step(self->replay, &error), &error)) return;
        publisher_update(self->audience.publisher);
    } else {
        match_step(&self->match);
        if (self->recipe_unsaved) save_recipe(self);
    }
    self->observer.stepped(self->observer.context, self);
}

static void seek(room *self) {
    self->seeking = false;
    orr_error error;
    note_replay_status(self, replay_seek(self->replay, self->seek_tick, &error), &error);
    publisher_reset(self->audience.publisher, replay_world(self->replay));
}

static void run_owed_steps(room *self, uint64_t until_ns) {
    while (self->steps_owed > 0 && uv_hrtime() < until_ns) {
        self->steps_owed--;
        step(self);
    }
}

static void run_replay(room *self, uint64_t ticks_due, uint64_t until_ns) {
    self->ticks_earned += (double)ticks_due * self->audience.playback.speed;
    while (self->ticks_earned >= 1) {
        self->ticks_earned--;
        step(self);
        if (uv_hrtime() > until_ns && self->audience.playback.speed > 1) self->ticks_earned = 0;
    }
}

/* Every tick is timed, the last with the snapshots that follow it. Returns when that one began. */
static uint64_t run_live(room *self, pace_due due, uint64_t began_ns) {
    self->lost_ns += due.lost_ns;
    for (uint64_t i = 1; i < due.ticks; i++) {
        step(self);
        uint64_t now_ns = uv_hrtime();
        metrics_observe_tick(&self->tick_time, now_ns - began_ns);
        began_ns = now_ns;
    }
    step(self);
    return began_ns;
}

void room_turn(room *self, uint64_t now_ns) {
    pace_due due = pace_take(&self->pace, now_ns);
    if (due.ticks == 0) return;
    uint64_t began_ns = uv_hrtime();
    bool paused = self->audience.playback.paused;
    if (self->seeking) seek(self);
    if (self->steps_owed > 0)
        run_owed_steps(self, uv_hrtime() + HURRY_NS);
    else if (self->replay && !paused)
        run_replay(self, due.ticks, began_ns + HURRY_NS);
    else if (!paused)
        began_ns = run_live(self, due, began_ns);
    else if (!self->replay)
        match_rehearse(&self->match);
    audience_broadcast(&self->audience);
    if (!paused) metrics_observe_tick(&self->tick_time, uv_hrtime() - began_ns);
}

/* Seeks wait for the next turn, so that dragging a timeline costs one for each turn at most. */
static void order_seek(room *self, int64_t tick) {
    const wire_playback *log = &self->audience.playback;
    self->seek_tick = tick < log->first_tick ? log->first_tick : tick > log->last_tick ? log->last_tick : tick;
    self->seeking = true;
    self->steps_owed = 0;
}

static int64_t coming_tick(const room *self) {
    return (self->seeking ? self->seek_tick : orr_world_tick(room_world(self))) + self->steps_owed;
}

void room_control(room *self, const wire_control *control) {
    assert(self->replay || (!control->has_seek && !control->has_speed && control->step >= 0));
    wire_playback *playback = &self->audience.playback;
    if (control->has_seek) order_seek(self, control->seek);
    if (control->has_speed) playback->speed = control->speed;
    if (control->has_paused) {
        bool replay_is_over = self->replay && coming_tick(self) >= playback->last_tick;
        if (replay_is_over && !control->paused && !control->has_seek) order_seek(self, playback->first_tick);
        playback->paused = control->paused;
        self->steps_owed = 0;
    }
    if (control->step != 0) playback->paused = true;
    if (control->step > 0 && self->steps_owed <= ORR_INT_MAX) self->steps_owed += control->step;
    if (control->step < 0) order_seek(self, coming_tick(self) + control->step);
    if (control->has_paused || control->step != 0) self->awaiting_viewer = false;
    audience_announce_playback(&self->audience);
}

bool room_busy(const room *self) {
    return self->seeking || self->steps_owed > 0;
}

room_metrics room_read_metrics(const room *self) {
    const orr_world *world = room_world(self);
    room_metrics metrics = {.name = self->name,
                            .tick_time = self->tick_time,
                            .tick = (uint64_t)orr_world_tick(world),
                            .lost_ns = self->lost_ns,
                            .players = audience_count(&self->audience, MEMBER_PLAYER),
                            .spectators = audience_count(&self->audience, MEMBER_SPECTATOR),
                            .snapshots_sent = self->audience.snapshots_sent,
                            .snapshots_skipped = self->audience.snapshots_skipped};
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(world, ORR_SHIP, slot, &ship); slot++) metrics.bots += ship.ship.bot;
    if (self->replay) return metrics;
    recorder_stats log = recorder_read_stats(self->match.recorder);
    metrics.recording = log.recording;
    metrics.log_bytes = log.bytes;
    metrics.log_errors = log.errors;
    metrics.log_lost_ticks = log.lost_ticks;
    return metrics;
}

void room_finish(room *self) {
    if (self->match.agenda.count > 0) step(self);
}

void room_close(room *self, const wire_error *reason, bool for_good) {
    audience_free(&self->audience, reason);
    if (self->replay)
        replay_close(self->replay);
    else
        match_free(&self->match, for_good);
    recipe_free(&self->recipe);
    free(self);
}
