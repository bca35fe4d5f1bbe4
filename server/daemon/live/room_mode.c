#include "server/daemon/live/room_mode.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "server/daemon/ops/logger.h"

#define MESSAGE_BURST 200
#define MESSAGES_A_SECOND 20
#define REPEAT_MISTAKE_S 10

/* ---- Messages ---- */

static double seconds_since(const room_mode *self, int64_t tick) {
    const orr_world *world = self->match->world;
    return (double)(orr_world_tick(world) - tick) / orr_config_number(orr_world_config(world), "world.tick_rate");
}

static void log_within(room_mode *self, message_limit *limit, logger_level level, const char *message) {
    limit->owed = fmax(0, limit->owed - MESSAGES_A_SECOND * seconds_since(self, limit->tick));
    limit->tick = orr_world_tick(self->match->world);
    if (limit->owed >= MESSAGE_BURST) {
        limit->dropped++;
        return;
    }
    limit->owed++;
    if (limit->dropped > 0)
        logger_write(level, self->room, "%s (after %" PRIu64 " messages that were left out)", message, limit->dropped);
    else
        logger_write(level, self->room, "%s", message);
    limit->dropped = 0;
}

static void hear(void *context, mode_message kind, const char *message) {
    room_mode *self = context;
    if (kind == MODE_PRINTED) {
        log_within(self, &self->print_limit, LOGGER_INFO, message);
        return;
    }
    self->mistakes++;
    bool repeats = strcmp(message, self->last_mistake.message) == 0;
    if (repeats && seconds_since(self, self->last_mistake_tick) < REPEAT_MISTAKE_S) return;
    error_set(&self->last_mistake, "%s", message);
    self->last_mistake_tick = orr_world_tick(self->match->world);
    orr_error line;
    error_set(&line, "%s (tick %" PRId64 "; the handler is undone)", message, self->last_mistake_tick - 1);
    log_within(self, &self->mistake_limit, LOGGER_ERROR, line.message);
}

/* ---- Changing the code ---- */

static void save_for_log(const void *context, buffer *source, buffer *saved) {
    orrlog_mode_saver saver = mode_saver(((const room_mode *)context)->running);
    if (saver.save) saver.save(saver.context, source, saved);
}

static void gather(void *context, match *match) {
    const command_source *own = &((room_mode *)context)->own;
    own->gather(own->context, match);
}

static void stepped(void *context, const match *match, const orr_result *results) {
    room_mode *self = context;
    if (self->waiting && orr_world_status(match->world).phase_start_tick == orr_world_tick(match->world) - 1) {
        self->before_round.size = 0;
        mode_save(self->running, &self->before_round);
    }
    self->own.stepped(self->own.context, match, results);
}

static void replace(room_mode *self, mode *next) {
    if (self->recording) recorder_end(self->recorder);
    mode_close(self->running);
    self->running = next;
    mode_attach(next, self->match);
    self->own = self->match->mode.source;
    self->match->mode.source = (command_source){gather, stepped, self};
    if (self->recording) recorder_begin(self->recorder);
}

/* `old` is the code that `saved` is from. Both are NULL for a new state. */
static bool start(room_mode *self, mode_code *code, const buffer *saved, const mode_code *old) {
    orr_error error;
    mode_listener listener = {hear, self};
    mode *next = old && !mode_code_equal(old, code)
                     ? mode_take_over(code, old, self->match->world, saved, listener, &error)
                     : mode_open(code, self->match->world, saved, listener, &error);
    if (!next) {
        logger_error(self->room, "%s cannot %s: %s", code->path, saved ? "carry on" : "start", error.message);
        return false;
    }
    replace(self, next);
    logger_info(self->room, "playing the mode %s from tick %" PRId64, code->path, orr_world_tick(self->match->world));
    return true;
}

/* The new code is loaded beside the old, so a failure changes nothing. */
static void carry_on_with(room_mode *self, mode_code *code) {
    buffer saved = {0};
    mode_save(self->running, &saved);
    start(self, code, &saved, mode_code_of(self->running));
    buffer_free(&saved);
}

static bool has_old_rules(const room_mode *self) {
    return orr_config_revision(orr_world_config(self->match->world)) < orr_rules_revision();
}

/* Its round must begin after the sets that are queued, and under the newest rules, which a new round brings. */
static void start_anew(room_mode *self, mode_code *code) {
    if (orr_world_tick(self->match->world) == 0 && self->queue->due.count == 0 && !has_old_rules(self)) {
        start(self, code, NULL, NULL);
        return;
    }
    logger_info(self->room, "%s starts with a new round", code->path);
    self->waiting = mode_code_hold(code);
    if (has_old_rules(self))
        command_queue_add(self->queue, (queued_command){.command = orr_command_new(ORR_CMD_NEW_ROUND)});
}

/* Today's code may give commands that the old rules lack, and leave to the rules what the old code did itself. */
static void wait_for_new_rules(room_mode *self, mode_code *code) {
    if (!code || mode_code_equal(mode_code_of(self->running), code)) return;
    logger_info(self->room, "%s has changed, and takes over with the next round", code->path);
    self->waiting = mode_code_hold(code);
}

/* The new round ends them, so the new code need not have their functions. */
static void drop_timers(buffer *saved, const char *name) {
    mode_data data = {0};
    if (mode_data_restore(&data, saved, &(orr_error){0})) {
        for (size_t i = 0; i < data.timer_count; i++) data.timers[i].status = MODE_TIMER_OVER;
        mode_timers_remove_over(&data);
        saved->size = 0;
        mode_data_save(&data, name, saved);
    }
    mode_data_free(&data);
}

/* The new code hears the last step in place of the old, so the round is wholly its own and begins only once. */
void room_mode_follow_upgrade(room_mode *self) {
    if (!self->waiting || !self->running) return;
    const mode_code *old = mode_code_of(self->running);
    drop_timers(&self->before_round, mode_code_name(old));
    self->recording = false;
    if (start(self, self->waiting, &self->before_round, old)) mode_observe(self->running, self->match->world);
    self->recording = true;
    mode_code_release(self->waiting);
    self->waiting = NULL;
}

void room_mode_open(room_mode *self, mode_code *code, const buffer *saved, mode_code *logged) {
    recorder_save_mode_with(self->recorder, (orrlog_mode_saver){save_for_log, self});
    if (!code && logged) logger_warn(self->room, "it goes on with %s, the mode that its log holds", logged->path);
    bool under_way = saved->size > 0 && (orr_world_tick(self->match->world) > 0 || !code);
    if (under_way && logged && has_old_rules(self) && start(self, logged, saved, logged))
        wait_for_new_rules(self, code);
    if (under_way && !self->running && code) start(self, code, saved, logged);
    /* Code that cannot take over the state must not cost the match that state. */
    if (under_way && !self->running && logged) start(self, logged, saved, logged);
    if (!self->running && code) start_anew(self, code);
    self->recording = true;
}

bool room_mode_check(const room_mode *self, mode_code *code, orr_error *error) {
    if (!self->running || !code || has_old_rules(self) || mode_code_equal(mode_code_of(self->running), code))
        return true;
    buffer saved = {0};
    mode_save(self->running, &saved);
    mode *trial =
        mode_take_over(code, mode_code_of(self->running), self->match->world, &saved, (mode_listener){0}, error);
    bool fit = trial != NULL;
    mode_close(trial);
    buffer_free(&saved);
    return fit;
}

void room_mode_change(room_mode *self, mode_code *code) {
    const mode_code *present = self->running ? mode_code_of(self->running) : NULL;
    if (!code) return; /* The config names the game and has dropped its mode, whose state is worth more. */
    mode_code_release(self->waiting);
    self->waiting = NULL;
    if (mode_code_equal(present, code)) return;
    if (!present)
        start_anew(self, code);
    else if (has_old_rules(self))
        wait_for_new_rules(self, code);
    else if (orr_world_tick(self->match->world) == 0)
        start(self, code, NULL, NULL);
    else
        carry_on_with(self, code);
}

void room_mode_after_step(room_mode *self) {
    if (!self->waiting || has_old_rules(self)) return;
    start(self, self->waiting, NULL, NULL);
    mode_code_release(self->waiting);
    self->waiting = NULL;
}

void room_mode_close(room_mode *self) {
    mode_close(self->running);
    mode_code_release(self->waiting);
    buffer_free(&self->before_round);
}

static void free_seats(void *context, const match *match, const orr_result *results) {
    (void)results;
    const command_queue *queue = ((room_mode *)context)->queue;
    for (size_t i = 0; i < match->mode_commands; i++) {
        int64_t ship = command_removes_ship(&match->commands[i]);
        if (ship && match->results[i].accepted) queue->ship_removed(queue->context, &match->commands[i]);
    }
}

command_source room_mode_removals(room_mode *self) {
    return (command_source){.stepped = free_seats, .context = self};
}

const mode_code *room_mode_code(const room_mode *self) {
    return self->waiting ? self->waiting : self->running ? mode_code_of(self->running) : NULL;
}
