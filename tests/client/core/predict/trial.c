#include "tests/client/core/predict/trial.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/vector.h"
#include "host/file.h"
#include "proto/json/config.h"

#define STEP_S 0.001
#define STALL_S 0.15

typedef struct packet {
    double due_s;
    size_t size;
} packet;

static void must(bool done, const char *why) {
    if (done) return;
    fprintf(stderr, "trial: %s\n", why);
    abort();
}

static trial *create(orr_config *config, uint16_t seed, const trial_setting *settings) {
    orr_error error;
    must(orr_config_set(config, "world.seed", (orr_value){ORR_BITS, .bits = seed}, &error), error.message);
    for (; settings && settings->key; settings++) {
        orr_value value = {ORR_REAL, .real = settings->value};
        if (orr_tunable(settings->key)->type == ORR_BOOL)
            value = (orr_value){ORR_BOOL, .boolean = settings->value != 0};
        must(orr_config_set(config, settings->key, value, &error), error.message);
    }
    trial *self = mem_alloc(1, sizeof *self);
    self->world = orr_world_create(config, &error);
    must(self->world, error.message);
    self->publisher = publisher_create(self->world);
    self->random[1] = seed;
    orr_config_destroy(config);
    return self;
}

trial *trial_create(uint16_t seed, const trial_setting *settings) {
    return create(orr_config_create(), seed, settings);
}

trial *trial_create_game(uint16_t seed, const char *body, const trial_setting *settings) {
    orr_config *config = orr_config_create();
    buffer text = {0};
    overrides game = {0};
    problems problems = {0};
    orr_error error;
    must(file_read(TRIAL_GAME, 1 << 16, &text, &error), error.message);
    const json_node *object = json_parse(text.data, text.size, TRIAL_GAME, &game.arena, &problems);
    must(object && json_read_config(object, NULL, &game, &problems) && overrides_apply(&game, config, &problems),
         "game.json is not a config");
    must(orr_config_set(config, "ship.body", (orr_value){ORR_TEXT, .text = body}, &error), error.message);
    overrides_free(&game);
    buffer_free(&text);
    return create(config, seed, settings);
}

static void hang_up(seat *seat) {
    subscriber_destroy(seat->subscriber);
    seat->subscriber = NULL;
    input_schedule_clear(&seat->schedule);
    input_queue_release(&seat->inputs);
    seat->schedule.seq = seat->seq_applied = 0;
    buffer_free(&seat->up.packets);
    buffer_free(&seat->down.packets);
}

void trial_destroy(trial *self) {
    for (seat *seat = self->seats; seat < self->seats + self->seat_count; seat++) {
        hang_up(seat);
        subscriber_destroy(seat->twin);
        orrc_destroy(seat->client);
    }
    publisher_destroy(self->publisher);
    orr_world_destroy(self->world);
    free(self);
}

void trial_command(trial *self, orr_command command) {
    assert(self->command_count < COUNT_OF(self->commands));
    self->commands[self->command_count++] = command;
}

seat *trial_join(trial *self, line line, trial_pilot *pilot, orrc_options options) {
    assert(self->seat_count < TRIAL_SEATS_MAX);
    seat *added = &self->seats[self->seat_count++];
    /* A display that is not quite at the tick rate meets every phase of a tick. */
    *added = (seat){line,
                    pilot,
                    .frame_s = 1 / 60.5,
                    .clock_rate = 1,
                    .ship = (int64_t)self->seat_count,
                    .client = orrc_create(&options),
                    .next_frame_s = self->now_s};
    orr_command join = orr_command_new(ORR_CMD_JOIN);
    join.ship = added->ship;
    trial_command(self, join);
    orrc_connect(added->client);
    return added;
}

void trial_reconnect(trial *self, seat *seat) {
    (void)self;
    hang_up(seat);
    orrc_connect(seat->client);
}

void trial_restart(trial *self) {
    orr_error error;
    orr_state *state = orr_world_save(self->world);
    orr_world *restored = orr_world_restore(orr_world_config(self->world), state, &error);
    must(restored, error.message);
    for (size_t i = 0; i < self->seat_count; i++) trial_reconnect(self, &self->seats[i]);
    publisher_destroy(self->publisher);
    orr_world_destroy(self->world);
    orr_state_destroy(state);
    self->world = restored;
    self->publisher = publisher_create(restored);
}

static void post(trial *self, const line *line, delay_pipe *pipe, const void *bytes, size_t size) {
    if (size == 0) return;
    double delay_s = line->round_trip_s / 2 + line->jitter_s * (erand48(self->random) - 0.5);
    if (erand48(self->random) < line->loss) delay_s += STALL_S;
    pipe->last_due_s = fmax(pipe->last_due_s, self->now_s + delay_s);
    buffer_append(&pipe->packets, &(packet){pipe->last_due_s, size}, sizeof(packet));
    buffer_append(&pipe->packets, bytes, size);
}

/* Drop it from the pipe afterwards. */
static bool peek(const delay_pipe *pipe, double now_s, byte_span *bytes) {
    packet first;
    if (pipe->packets.size == 0) return false;
    memcpy(&first, pipe->packets.data, sizeof first);
    *bytes = (byte_span){pipe->packets.data + sizeof first, first.size};
    return first.due_s <= now_s;
}

/* ---- The room ---- */

static double tick_rate(const trial *self) {
    return orr_config_number(orr_world_config(self->world), "world.tick_rate");
}

static void hear(trial *self, seat *seat, byte_span bytes) {
    unpacker unpacker = {0};
    buffer out = {0};
    for (byte_span body; frame_next(&bytes, &body);) {
        wire_request request;
        wire_error error;
        must(wire_read_request(&unpacker, body, &request, &error), error.message);
        if (request.type == WIRE_PING) wire_write_ping(&out, request.ping);
        if (request.type == WIRE_INPUT)
            input_schedule_add(&seat->schedule, &request.input, orr_world_tick(self->world), 60, &seat->inputs);
        if (request.type != WIRE_HELLO) continue;
        seat->subscriber = subscriber_create(self->publisher, &request.hello, seat->ship);
        subscriber_welcome(seat->subscriber, "main", "token", "", &out);
    }
    post(self, &seat->line, &seat->down, out.data, out.size);
    buffer_free(&out);
    unpacker_free(&unpacker);
}

void trial_pause(trial *self, bool paused) {
    self->paused = paused;
    buffer out = {0};
    wire_write_playback(&out, &(wire_playback){.paused = paused, .speed = 1});
    for (seat *seat = self->seats; seat < self->seats + self->seat_count; seat++)
        post(self, &seat->line, &seat->down, out.data, out.size);
    buffer_free(&out);
}

static void count_events(trial *self) {
    orr_events events = orr_world_events(self->world);
    for (const orr_event *event = events.items; event < events.items + events.count; event++) {
        if (event->ship < 1 || event->ship > (int64_t)self->seat_count) continue;
        tally *tally = &self->seats[event->ship - 1].tally;
        tally->bounces += event->type == ORR_EVENT_BOUNCE;
        tally->rock_deaths += event->type == ORR_EVENT_DEATH && event->cause == ORR_CAUSE_ASTEROID;
        tally->rock_hits += event->type == ORR_EVENT_HIT && event->part == ORR_ASTEROID;
        tally->ship_hits += event->type == ORR_EVENT_HIT && event->part == ORR_SHIP;
    }
}

static void step(trial *self) {
    for (seat *seat = self->seats; seat < self->seats + self->seat_count; seat++) {
        orr_command command = orr_command_new(ORR_CMD_INPUT);
        command.ship = seat->ship;
        input_schedule_feed(&seat->schedule, orr_world_tick(self->world), &seat->inputs);
        if (!input_queue_take(&seat->inputs, &command.input)) continue;
        seat->seq_applied = seat->schedule.seq;
        trial_command(self, command);
    }
    must(orr_world_step(self->world, self->commands, self->command_count, NULL) == 0, "a command was refused");
    self->command_count = 0;
    publisher_update(self->publisher);
    count_events(self);
    buffer out = {0};
    for (seat *seat = self->seats; seat < self->seats + self->seat_count; seat++) {
        if (!seat->subscriber) continue;
        wire_input_report report = input_schedule_report(&seat->schedule, &seat->inputs);
        subscriber_report_inputs(seat->subscriber, &report);
        if (!subscriber_due(seat->subscriber)) continue;
        out.size = 0;
        subscriber_write(seat->subscriber, seat->seq_applied, &out);
        post(self, &seat->line, &seat->down, out.data, out.size);
        seat->tally.bytes += out.size;
        seat->tally.snapshots++;
        out.size = 0;
        if (seat->twin) subscriber_write(seat->twin, seat->seq_applied, &out);
        seat->tally.twin_bytes += out.size;
    }
    buffer_free(&out);
}

/* ---- The players ---- */

/* In whole microseconds, so that a conformance file holds it briefly. */
static double local_s(const trial *self, const seat *seat) {
    return round((100 + self->now_s * seat->clock_rate) * 1e6) / 1e6;
}

static void record_bytes(FILE *file, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) fprintf(file, "%02x", bytes[i]);
}

void count_ball_correction(tally *tally, const predictor *predictor) {
    tally->balls_checked += predictor->ball_correction >= 0;
    tally->balls_jolted += predictor->ball_correction >= 1;
}

double median_latency_ms(const tally *tally) {
    size_t total = 0, ms = 0;
    for (size_t i = 0; i <= LATENCY_MAX_MS; i++) total += tally->latencies[i];
    for (size_t passed = tally->latencies[0]; 2 * passed < total;) passed += tally->latencies[++ms];
    return (double)ms;
}

static void receive(const trial *self, seat *seat, byte_span bytes) {
    const predictor *predictor = &seat->client->predictor;
    uint64_t checked = predictor->snapshots_checked, timed = predictor->inputs_timed, late = predictor->inputs_late;
    double sent_s[PREDICTOR_INPUTS_MAX];
    size_t waiting = predictor->count;
    for (size_t i = 0; i < waiting; i++) sent_s[i] = predictor->unapplied[i].sent_s;
    must(orrc_receive(seat->client, bytes.data, bytes.size, local_s(self, seat)), seat->client->problem.message);
    seat->tally.checked += predictor->snapshots_checked - checked;
    seat->tally.corrected += predictor->snapshots_checked > checked && predictor->correction >= 0.1;
    if (predictor->snapshots_checked > checked) count_ball_correction(&seat->tally, predictor);
    seat->tally.jolted += predictor->snapshots_checked > checked && predictor->correction >= 1;
    for (size_t i = 0; i + predictor->count < waiting; i++)
        seat->tally.latencies[least_int(round_int(1000 * (local_s(self, seat) - sent_s[i])), LATENCY_MAX_MS)]++;
    seat->tally.timed += predictor->inputs_timed - timed;
    seat->tally.late += predictor->inputs_late - late;
    if (!seat->record) return;
    fprintf(seat->record, "{\"at\":%.6f,\"receive\":\"", local_s(self, seat));
    record_bytes(seat->record, bytes.data, bytes.size);
    fputs("\"}\n", seat->record);
}

static void record_inputs(FILE *file, orrc_bytes sent) {
    unpacker unpacker = {0};
    const char *comma = "";
    for (byte_span frames = {sent.data, sent.size}, body; frame_next(&frames, &body);) {
        wire_request request;
        if (!wire_read_request(&unpacker, body, &request, &(wire_error){0}) || request.type != WIRE_INPUT) continue;
        const wire_input *input = &request.input;
        fprintf(file, "%s[%u,%d,%d,%d,%u", comma, input->seq, (int)input->input.move_x, (int)input->input.move_y,
                (int)input->input.aim, wire_buttons(&input->input));
        if (input->stamped) fprintf(file, ",%" PRId64, input->tick);
        fputc(']', file);
        comma = ",";
    }
    unpacker_free(&unpacker);
}

static void record_abilities(FILE *file, const orrc_view *view) {
    fputs(",\"uses\":[", file);
    for (size_t i = 0; i < view->use_count; i++) {
        const orrc_use *use = &view->uses[i];
        fprintf(file, "%s[%" PRId64 ",%.3f,%.3f,%.3f,%g,%.3f]", i ? "," : "", use->ship, use->x, use->y, use->heading,
                use->reach, use->progress);
    }
    fputs("],\"buttons\":[", file);
    for (size_t i = 0; i < view->button_count; i++) {
        const orrc_button *button = &view->buttons[i];
        fprintf(file, "%s[%u,%.3f,%" PRId64 ",%.3f]", i ? "," : "", button->button, button->wait_s, button->loaded,
                button->reload_wait_s);
    }
    fputc(']', file);
}

static void record_frame(const seat *seat, double now_s) {
    enum { FRAMES_PER_VIEW = 6 };
    FILE *file = seat->record;
    const orrc_view *view = seat->view;
    const orr_flight *own = &seat->client->predictor.own;
    fprintf(file, "{\"at\":%.6f,\"steer\":[%g,%g,%g,%u],\"sent\":[", now_s, seat->input.move_x, seat->input.move_y,
            seat->input.aim, seat->input.buttons);
    record_inputs(file, orrc_output(seat->client));
    fprintf(file, "],\"tick\":%.4f,\"centre\":[%.4f,%.4f]", view->tick, view->centre_x, view->centre_y);
    if (view->predicted)
        fprintf(file, ",\"own\":[%.17g,%.17g,%.17g,%.17g,%.17g]", own->x, own->y, own->vx, own->vy, own->heading);
    if (seat->tally.frames % FRAMES_PER_VIEW == 0) {
        fputs(",\"view\":[", file);
        for (const orrc_entity *one = view->entities; one < view->entities + view->entity_count; one++)
            fprintf(file, "%s[%u,%" PRId64 ",%.3f,%.3f,%.3f]", one == view->entities ? "" : ",", one->kind, one->id,
                    one->x, one->y, one->heading);
        fputc(']', file);
        if (mirror_read(seat->client->mirror)->types.ability_count > 0) record_abilities(file, view);
    }
    fputs("}\n", file);
}

static double hundredths(double value) {
    return round(value * 100) / 100;
}

/* A volley is known by its tick. So a shot that is drawn twice, or at the wrong tick, counts twice. */
static void count_shots(seat *seat, const orrc_view *view) {
    size_t drawn[VOLLEYS_KEPT] = {0};
    for (const orrc_entity *one = view->entities; one < view->entities + view->entity_count; one++) {
        if (one->kind != ORRC_BULLET || one->ship != view->own) continue;
        size_t slot = (size_t)one->entered_tick % VOLLEYS_KEPT;
        struct volley *volley = &seat->volleys[slot];
        if (volley->tick != one->entered_tick) *volley = (struct volley){one->entered_tick};
        if (++drawn[slot] <= volley->shots) continue;
        volley->shots++;
        seat->tally.shots_shown++;
    }
}

static void count_uses(seat *seat, const orrc_view *view) {
    tally *tally = &seat->tally;
    const wire_types *types = &mirror_read(seat->client->mirror)->types;
    for (size_t i = 0; i < view->use_count; i++) {
        const orrc_use *use = &view->uses[i];
        tally->uses_shown += use->began && use->ship == view->own;
        *(use->ship == view->own ? &tally->strikes_shown : &tally->strikes_seen) += use->began && use->reach > 0;
    }
    for (size_t i = 0; i < view->event_count; i++) {
        const orrc_event *event = &view->events[i];
        if (event->ship != view->own || strcmp(event->name, "use") != 0) continue;
        const orr_ability *ability = types->abilities;
        while (strcmp(ability->name, orrc_event_text(event, "ability")) != 0) ability++;
        tally->uses_made++;
        tally->strikes_made += ability->reach > 0;
        tally->shots_made += (size_t)ability->shots;
    }
}

/* The pilot has seen the last frame, and its answer goes in with this one. */
void seat_frame(seat *seat, double now_s, double pilot_s) {
    orrc_view before = seat->view ? *seat->view : (orrc_view){0};
    if (!seat->view && !mirror_read(seat->client->mirror)->has_snapshot) return;
    orrc_steer(seat->client, &seat->input, now_s);
    const orrc_view *view = seat->view = orrc_frame(seat->client, now_s);
    if (!view) return;
    if (seat->record) record_frame(seat, now_s);
    count_shots(seat, view);
    count_uses(seat, view);
    seat->tally.frames++;
    seat->tally.frozen_frames += view->tick <= before.tick;
    seat->tally.step_max =
        fmax(seat->tally.step_max, hypot(view->centre_x - before.centre_x, view->centre_y - before.centre_y));
    if (!seat->pilot || !view->ship) return;
    orrc_input wanted = seat->pilot(seat, view, pilot_s);
    seat->input = (orrc_input){hundredths(wanted.move_x), hundredths(wanted.move_y), round(wanted.aim * 1000) / 1000,
                               wanted.buttons};
}

static void serve(trial *self, seat *seat) {
    for (byte_span bytes; peek(&seat->down, self->now_s, &bytes);) {
        receive(self, seat, bytes);
        buffer_consume(&seat->down.packets, sizeof(packet) + bytes.size);
    }
    if (self->now_s >= seat->next_frame_s) {
        seat->next_frame_s += seat->frame_s;
        if (!seat->hidden) seat_frame(seat, local_s(self, seat), self->now_s);
    }
    orrc_bytes sent = orrc_output(seat->client);
    post(self, &seat->line, &seat->up, sent.data, sent.size);
    orrc_sent(seat->client, sent.size);
    for (byte_span bytes; peek(&seat->up, self->now_s, &bytes);) {
        hear(self, seat, bytes);
        buffer_consume(&seat->up.packets, sizeof(packet) + bytes.size);
    }
}

void trial_run(trial *self, double seconds) {
    for (int64_t steps = round_int(seconds / STEP_S); steps > 0; steps--) {
        if (self->now_s >= self->next_tick_s) {
            self->next_tick_s += 1 / tick_rate(self);
            if (!self->paused) step(self);
        }
        for (size_t i = 0; i < self->seat_count; i++) serve(self, &self->seats[i]);
        self->now_s += STEP_S;
    }
}

void trial_frame(trial *self, seat *seat) {
    for (size_t frames = seat->tally.frames; seat->tally.frames == frames;) trial_run(self, STEP_S);
}
