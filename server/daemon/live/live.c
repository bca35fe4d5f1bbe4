#include "server/daemon/live/live.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/error.h"
#include "host/watch.h"
#include "server/daemon/live/admission.h"
#include "server/daemon/live/upgrade.h"
#include "server/daemon/live/waiting.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/kept_files.h"
#include "server/game/files/restore.h"
#include "server/game/maps/maps.h"

/* How long a paused room holds its replies for a disk that is slow to keep their commands. */
#define SAVING_MAX_NS 500000000
/* So that players who come and go cannot play a paused match on. */
#define TICKS_LENT_MAX 60

room_parts rooms_parts(const char *name, room_origin origin) {
    room_parts parts = {.config = {.origin = origin, .own_bots = -1}};
    snprintf(parts.name, sizeof parts.name, "%s", name);
    return parts;
}

void room_parts_free(room_parts *parts) {
    if (parts->world) orr_world_destroy(parts->world);
    room_config_free(&parts->config);
    config_change_free(&parts->plan);
    resumed_room_free(&parts->saved);
    *parts = (room_parts){0};
}

static recorder_options recording_options(const server_settings *server) {
    return (recorder_options){.keyframe_interval_s = server->keyframe_interval_s,
                              .rotate_bytes = (uint64_t)server->rotate_bytes,
                              .rotate_s = server->rotate_s,
                              .keep_files = (uint64_t)server->keep_files,
                              .keep_bytes = (uint64_t)server->keep_bytes,
                              .keep_s = server->keep_s};
}

static void save_config(live_room *self) {
    buffer notes = {0};
    json_writer json = {.out = &notes};
    json_begin_object(&json, NULL);
    room_config_write_notes(&self->config, (int64_t)bots_wanted(self->bots), &json);
    waiting_write(&json, &self->queue, orr_world_tick(self->room.world));
    json_end_object(&json);
    recorder_keep_settings(self->recorder, self->config.resolved, buffer_text(&notes));
    buffer_free(&notes);
    self->config_unsaved = self->waiting_unsaved = false;
}

/* One save at a time, so that a stream of commands cannot bury the disk. */
static void save_waiting_commands(live_room *self) {
    if (self->waiting_unsaved && !recorder_read_stats(self->recorder).writing) save_config(self);
}

/* A config saved before its sets are logged would, after a crash, hide them from the next start. */
static void save_config_when_applied(live_room *self) {
    self->config_unsaved = true;
    if (self->queue.due.count == 0) save_config(self);
}

void live_log_refusal(void *asker, const orr_result *result, int64_t tick) {
    if (!result->accepted)
        logger_warn(((room *)asker)->name, "a command for tick %" PRId64 " was refused: %s", tick,
                    result->error.message);
}

static void queue_set(live_room *self, const override *change) {
    queued_command item = {.command = orr_command_new(ORR_CMD_SET), .answer = live_log_refusal, .asker = &self->room};
    snprintf(item.command.set.key, sizeof item.command.set.key, "%s", change->key);
    item.command.set.value = value_copy(&item.memory, change->value);
    command_queue_add(&self->queue, item);
    logger_info(self->room.name, "setting %s at tick %" PRId64, change->key, orr_world_tick(self->match.world));
}

bool live_plan(live_room *self, const settings *wanted, orr_error *error) {
    config_change_free(&self->plan);
    orr_config *running = command_queue_coming_config(&self->queue, self->room.world);
    bool sound = room_config_plan(&self->config, wanted, self->room.name, running, &self->plan, error);
    orr_config_destroy(running);
    if (sound) return room_mode_check(&self->mode, self->plan.mode, error);
    orr_error cause = *error;
    const char *advice = "; change it back, or restart the server, which sets this match aside";
    return FAIL(error, "room '%s': %s%s", self->room.name, cause.message, self->plan.needs_new_match ? advice : "");
}

/* All of the plan but its mode, which is held for the caller. */
static mode_code *follow_plan(live_room *self) {
    config_change *plan = &self->plan;
    mode_code *mode = mode_code_hold(plan->mode);
    recorder_options recording = recording_options(&self->room.host->settings);
    recorder_configure(self->recorder, &recording);
    for (size_t i = 0; i < plan->sets.count; i++) queue_set(self, &plan->sets.items[i]);
    if (plan->bots != self->config.bots) bots_resize(self->bots, (size_t)plan->bots);
    self->config.bots = plan->bots;
    self->config.was_configured |= self->config.origin == ROOM_CONFIGURED;
    room_config_name_game(plan->coming ? plan->coming : plan->config, mode, self->config.game);
    config_change outdated = {self->config.resolved, self->config.coming, .manifest = self->config.manifest};
    self->config.manifest = blob_hold(plan->manifest);
    self->config.resolved = plan->config;
    self->config.coming = plan->coming;
    plan->config = plan->coming = NULL;
    config_change_free(&outdated);
    config_change_free(plan);
    upgrade_announce(&self->room, self->config.coming);
    return mode;
}

/* Under --watch, whoever saves a map wants to see it. Later rounds go on as they would have. Call it once the plan's
 * sets are queued. */
static void start_round_on(live_room *self, const char *map) {
    orr_config *coming = command_queue_coming_config(&self->queue, self->room.world);
    bool several = orr_config_get(coming, "map.levels").count > 1;
    if (several) queue_set(self, &(override){"map.file", {ORR_TEXT, .text = map}});
    command_queue_add(&self->queue, (queued_command){.command = orr_command_new(ORR_CMD_NEW_ROUND),
                                                     .answer = live_log_refusal,
                                                     .asker = &self->room});
    if (several) queue_set(self, &(override){"map.file", orr_config_get(coming, "map.file")});
    orr_config_destroy(coming);
}

void live_reconfigure(live_room *self) {
    const override *levels = watch_is_on() ? overrides_find(&self->plan.sets, "map.levels") : NULL;
    char *saved =
        levels ? maps_first_changed(levels->value, orr_config_get(self->config.resolved, "map.levels")) : NULL;
    mode_code *mode = follow_plan(self);
    if (saved) start_round_on(self, saved);
    free(saved);
    room_mode_change(&self->mode, mode);
    mode_code_release(mode);
    save_config_when_applied(self);
}

void live_take_files(live_room *self, const override *own, overrides *loaded) {
    room_config *config = &self->config;
    overrides_put(&config->own, own->key, own->value, own->place);
    orr_config_set(config->resolved, own->key, own->value, &(orr_error){0});
    for (size_t i = 0; i < loaded->count; i++) {
        const override *item = &loaded->items[i];
        if (orr_value_equal(item->value, orr_config_get(config->resolved, item->key))) continue;
        if (strcmp(item->key, own->key) != 0) queue_set(self, item);
        orr_config_set(config->resolved, item->key, item->value, &(orr_error){0});
    }
    blob_release(config->manifest);
    config->manifest = manifest_of(config->resolved);
    overrides_free(&config->own_content);
    config->own_content = *loaded;
    *loaded = (overrides){0};
    save_config_when_applied(self);
}

void live_set_bots(live_room *self, int64_t count) {
    bots_resize(self->bots, (size_t)count);
    room_stay_awake(&self->room);
    save_config_when_applied(self);
}

/* Ahead of the queue's answers, because a welcome reads the publisher. */
static void publish(void *context, const match *match, const orr_result *results) {
    (void)match;
    (void)results;
    publisher_update(context);
}

static bool write_log(void *context, const match *match, orr_error *error) {
    (void)error;
    live_room *self = context;
    players_save(&self->players, match);
    result_origin origin = {self->room.name, self->mode.running};
    round_results_after_step(&self->results, match, origin, self->recorder);
    saves_after_step(&self->saves, match);
    recorder_step(self->recorder, match);
    return true;
}

static void announce_effects(live_room *self) {
    const room_observer *observer = &self->room.host->observer;
    for (effect_kind kind = 0; kind < EFFECT_KINDS; kind++) {
        buffer lines = {0};
        recorder_take_news(self->recorder, kind, &lines);
        if (lines.size > 0 && observer->effects) observer->effects(&self->room, kind, buffer_text(&lines));
        buffer_free(&lines);
    }
}

static bool step(room *base) {
    live_room *self = (live_room *)base;
    saves_tend(&self->saves);
    announce_effects(self);
    round_results_before_step(&self->results, base->world);
    match_step(&self->match, &(orr_error){0});
    bool upgraded = upgrade_if_due(base, &self->mode, &self->config);
    command_queue_advance(&self->queue, orr_world_tick(base->world));
    room_mode_after_step(&self->mode);
    admission_seat_latecomers(self);
    if (self->config_unsaved) save_config(self);
    self->config_unsaved |= upgraded; /* A tick later, so that they cannot be taken for the old log's. */
    return true;
}

/* Every tick is timed, the last with the snapshots that follow it. */
static uint64_t run(room *self, ticks_due due, uint64_t began_ns) {
    ((live_room *)self)->ticks_lent = 0;
    self->lost_ns += due.lost_ns;
    for (uint64_t i = 1; i < due.ticks; i++) {
        room_step(self);
        uint64_t now_ns = uv_hrtime();
        metrics_observe_tick(&self->tick_time, now_ns - began_ns);
        began_ns = now_ns;
    }
    room_step(self);
    return began_ns;
}

static void hold_replies_until_saved(live_room *self) {
    if (self->waiting_unsaved && self->saving_ends_ns == 0) self->saving_ends_ns = uv_hrtime() + SAVING_MAX_NS;
}

static void answer_queue(room *base) {
    live_room *self = (live_room *)base;
    self->waiting_unsaved |= self->config_unsaved || self->queue.settled < self->queue.due.count;
    command_queue_dry_run(&self->queue, &self->match);
    hold_replies_until_saved(self);
}

static bool saving(room *base) {
    live_room *self = (live_room *)base;
    if (self->saving_ends_ns == 0) return false;
    save_waiting_commands(self);
    bool saved = !self->waiting_unsaved && !recorder_read_stats(self->recorder).writing;
    if (saved || uv_hrtime() > self->saving_ends_ns) self->saving_ends_ns = 0;
    return self->saving_ends_ns > 0;
}

static void obey(room *base, const wire_control *control) {
    assert(!control->has_seek && !control->has_speed && control->step >= 0);
    live_room *self = (live_room *)base;
    room_pause_or_step(base, control);
    room_stay_awake(base);
    if (self->config.paused == base->clients.playback.paused) return;
    self->config.paused = base->clients.playback.paused;
    self->waiting_unsaved = true;
    hold_replies_until_saved(self);
}

static bool may_sleep(const room *base) {
    const live_room *self = (const live_room *)base;
    return self->queue.due.count == 0 && self->queue.scheduled.count == 0 && !saves_need_tick(&self->saves);
}

static void show_mistakes(live_room *self) {
    if (!watch_is_on() || self->mistakes_shown == self->mode.mistakes) return;
    self->mistakes_shown = self->mode.mistakes;
    client_list_show_mistake(&self->room.clients, self->mode.last_mistake.message);
}

static void offer_buttons(live_room *self) {
    bool by_mode = self->mode.running && mode_handles(self->mode.running, ORR_EVENT_BUTTON);
    publisher_set_buttons_heard(self->room.clients.publisher,
                                by_mode || self->room.events_wanted >> ORR_EVENT_BUTTON & 1);
}

/* A user's join elsewhere waits for what on.leave saves here, and only ticks can run that. */
static void lend_ticks(live_room *self) {
    while (self->room.clients.playback.paused && self->ticks_lent < TICKS_LENT_MAX && saves_are_wanted(&self->saves)) {
        self->ticks_lent++;
        room_step(&self->room);
    }
}

static bool tend(room *base, double elapsed_s) {
    live_room *self = (live_room *)base;
    offer_buttons(self);
    lend_ticks(self);
    bool owes_saves = saves_tend(&self->saves);
    recorder_poll(self->recorder);
    save_waiting_commands(self);
    players_expire(&self->players, base->clients.playback.paused ? 0 : elapsed_s, base->host->settings.grace_s);
    show_mistakes(self);
    announce_effects(self);
    recorder_stats log = recorder_read_stats(self->recorder);
    return owes_saves || self->waiting_unsaved || !log.recording || !log.settled;
}

/* Some of the commands that are waiting may have been answered already. */
static void finish(room *base, const room_closure *closure) {
    live_room *self = (live_room *)base;
    if (self->queue.due.count > 0) room_step(base);
    if (closure->ends_stays) saves_dismiss_all(&self->saves, &closure->reason);
    if (closure->ends_stays && self->saves.count > 0 && self->queue.due.count > 0) room_step(base);
    if (saves_need_tick(&self->saves)) room_step(base);
    if (self->waiting_unsaved) save_config(self);
    saves_flush(&self->saves);
    recorder_await_effects(self->recorder);
    announce_effects(self);
}

static void summarise(const room *base, room_summary *summary) {
    const live_room *self = (const live_room *)base;
    room_metrics *metrics = &summary->metrics;
    recorder_stats log = recorder_read_stats(self->recorder);
    const mode *running = self->mode.running;
    if (running) memcpy(summary->mode, mode_code_name(mode_code_of(running)), sizeof summary->mode);
    metrics->mode_errors = self->mode.mistakes;
    metrics->recording = log.recording;
    metrics->log_bytes = log.bytes;
    metrics->log_errors = log.errors;
    metrics->log_lost_ticks = log.lost_ticks;
    summary->was_configured = self->config.was_configured;
    summary->closed = admission_is_closed(&self->players);
    summary->clients += saves_leaving_count(&self->saves);
    summary->places_taken = players_places_taken(&self->players);
}

static void close_match(room *base, bool for_good) {
    live_room *self = (live_room *)base;
    saves_close(&self->saves, for_good);
    recorder_close(self->recorder, for_good);
    room_mode_close(&self->mode);
    leavers_free(&self->results.leavers);
    seats_destroy(self->players.seats);
    bots_destroy(self->bots);
    bans_free(&self->mutes);
    command_queue_free(&self->queue);
    match_free(&self->match);
    orr_world_destroy(base->world);
    room_config_free(&self->config);
    config_change_free(&self->plan);
    free(self);
}

static const room_methods methods = {
    step,
    run,
    obey,
    close_match,
    .idle = answer_queue,
    .saving = saving,
    .may_sleep = may_sleep,
    .tend = tend,
    .finish = finish,
    .summarise = summarise,
};

live_room *live_room_of(room *any) {
    return any && any->methods == &methods ? (live_room *)any : NULL;
}

live_room *live_open(room_parts *parts, store *folder, room_host *host) {
    orr_world *world = parts->world;
    const resumed_room *saved = &parts->saved;
    live_room *self = mem_alloc(1, sizeof *self);
    room_init(&self->room, &methods, parts->name, world, host);
    recorder_options recording = recording_options(&host->settings);
    self->recorder = recorder_create(folder, parts->name, world, &recording, &saved->origin);
    self->bots = bots_create((size_t)parts->live_bots, orr_config_get(orr_world_config(world), "world.seed").bits);
    self->config = parts->config;
    self->room.clients.playback.paused = parts->paused || self->config.paused;
    if (self->config.paused) logger_warn(parts->name, "still paused, until `orrery ctl --room %s resume`", parts->name);
    leavers_restore(&self->results.leavers, saved->origin.memos.texts[MEMO_LEAVERS]);
    players_init(&self->players, &self->room, &self->queue,
                 seats_create(store_secret(folder), self->room.name, self->recorder,
                              saved->origin.memos.texts[MEMO_SEATS], world));

    self->match = (match){.world = world, .log = {write_log, self}};
    match_add_source(&self->match, (command_source){.stepped = publish, .context = self->room.clients.publisher});
    /* Inputs go before the queue, so that none can land on a ship whose id changes hands within the tick. */
    match_add_source(&self->match, players_source(&self->players));
    match_add_source(&self->match, room_mode_removals(&self->mode));
    match_add_source(&self->match, command_queue_source(&self->queue));
    match_add_source(&self->match, bot_source(self->bots));
    match_add_source(&self->match, leavers_source(&self->results.leavers));

    if (saved->settings.notes) waiting_restore(saved->settings.notes, &self->players, live_log_refusal);
    players_resume(&self->players, self->config.directed_unlisted);
    saves_open(&self->saves, &self->players, self->recorder, folder, saved->origin.memos.texts[MEMO_SAVES]);
    self->plan = parts->plan;
    /* A resumed match may name art that has since changed or gone. */
    const blob *logged = kept_files_restore(store_folder(folder), orr_world_config(world));
    if (!self->plan.manifest) self->plan.manifest = kept_files_restore(store_folder(folder), self->plan.config);
    mode_code *mode = follow_plan(self);
    self->mode = (room_mode){self->room.name, &self->match, &self->queue, self->recorder};
    room_mode_open(&self->mode, mode, &saved->mode_saved, saved->mode);
    mode_code_release(mode);
    save_config_when_applied(self);
    recorder_begin(self->recorder);
    blob_release(logged);
    resumed_room_free(&parts->saved);
    *parts = (room_parts){0};
    return self;
}
