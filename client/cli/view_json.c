#include "client/cli/view_json.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "proto/json/value.h"

/* Finer than anything on the wire, and short enough to read. */
static void write_rounded(json_writer *json, const char *key, double value) {
    json_real(json, key, round(value * 1e4) / 1e4 + 0.0);
}

static void write_place(json_writer *json, double x, double y) {
    write_rounded(json, "x", x);
    write_rounded(json, "y", y);
}

static void write_row(json_writer *json, const double *numbers, size_t count) {
    json_begin_array(json, NULL);
    for (size_t i = 0; i < count; i++) write_rounded(json, NULL, numbers[i]);
    json_end_array(json);
}

static void write_points(json_writer *json, const char *key, const orr_points *points) {
    json_begin_array(json, key);
    for (size_t i = 0; i < points->count; i++) write_row(json, (double[]){points->items[i].x, points->items[i].y}, 2);
    json_end_array(json);
}

static void write_ripples(json_writer *json, const char *key, const struct wire_ripples *ripples) {
    json_begin_array(json, key);
    for (size_t i = 0; i < ripples->count; i++) {
        const orr_ripple *ripple = &ripples->items[i];
        json_begin_object(json, NULL);
        json_int(json, "tick", ripple->tick);
        write_rounded(json, "amplitude", ripple->amplitude);
        write_rounded(json, "nx", ripple->nx);
        write_rounded(json, "ny", ripple->ny);
        write_rounded(json, "nz", ripple->nz);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_fields(json_writer *json, const orr_wire_layout *layout, const void *record) {
    for (const orr_wire_field *field = layout->fields; field < layout->fields + layout->count; field++) {
        const void *member = (const char *)record + field->offset;
        switch (field->form) {
        case ORR_WIRE_REAL:
            write_rounded(json, field->name, *(const double *)member);
            break;
        case ORR_WIRE_INT:
            json_int(json, field->name, *(const int64_t *)member);
            break;
        case ORR_WIRE_FLAG:
            json_bool(json, field->name, *(const bool *)member);
            break;
        case ORR_WIRE_ENUM:
            json_int(json, field->name, *(const unsigned *)member);
            break;
        case ORR_WIRE_TEXT:
            json_text(json, field->name, *(const char *const *)member);
            break;
        case ORR_WIRE_POINTS:
            write_points(json, field->name, member);
            break;
        case ORR_WIRE_RIPPLES:
            write_ripples(json, field->name, member);
            break;
        }
    }
}

static int by_kind_and_id(const void *left, const void *right) {
    const mirror_entity *a = *(const mirror_entity *const *)left, *b = *(const mirror_entity *const *)right;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->handle > b->handle) - (a->handle < b->handle);
}

/* Leaves out the kinds and fields that the stream does not have. */
static void write_entities(json_writer *json, mirror_entities entities, const size_t *status_fields) {
    const mirror_entity **sorted = mem_alloc(entities.count, sizeof *sorted);
    for (size_t i = 0; i < entities.count; i++) sorted[i] = &entities.items[i];
    qsort(sorted, entities.count, sizeof *sorted, by_kind_and_id);

    size_t next = 0;
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT && status_fields[kind] > 0; kind++) {
        orr_wire_layout status = orr_kind_describe(kind)->status;
        if (status.count > status_fields[kind]) status.count = status_fields[kind];
        json_begin_array(json, orr_kind_describe(kind)->plural);
        for (; next < entities.count && sorted[next]->kind == kind; next++) {
            json_begin_object(json, NULL);
            json_int(json, "id", sorted[next]->id);
            json_int(json, "handle", sorted[next]->handle);
            write_fields(json, &orr_kind_describe(kind)->motion, &sorted[next]->motion);
            write_fields(json, &status, &sorted[next]->status);
            json_end_object(json);
        }
        json_end_array(json);
    }
    free(sorted);
}

static void write_event(json_writer *json, const orrc_event *event) {
    json_begin_object(json, NULL);
    json_int(json, "tick", event->tick);
    json_text(json, "event", event->name);
    for (const orrc_field *field = event->fields; field < event->fields + event->field_count; field++) {
        if (field->is_text)
            json_text(json, field->key, field->text);
        else
            json_real(json, field->key, field->number);
    }
    _Static_assert(sizeof(orrc_score) == sizeof(orr_score), "They are written alike.");
    if (event->scores)
        json_write_value(json, "scores",
                         (orr_value){ORR_SCORES, event->score_count, .scores = (const void *)event->scores});
    json_end_object(json);
}

static void write_burst(json_writer *json, const orrc_burst *burst) {
    json_begin_object(json, NULL);
    json_int(json, "tick", burst->tick);
    json_text(json, "emitter", burst->emitter);
    write_place(json, burst->x, burst->y);
    write_rounded(json, "z", burst->z);
    json_int(json, "rgb", burst->rgb);
    write_rounded(json, "alpha", burst->alpha);
    json_bool(json, "flat", burst->flat);
    json_begin_array(json, "particles");
    for (const orrc_particle *particle = burst->particles; particle < burst->particles + burst->particle_count;
         particle++) {
        const double row[] = {particle->vx, particle->vy, particle->vz, particle->size, particle->life_s};
        write_row(json, row, COUNT_OF(row));
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_player(json_writer *json, const orrc_player *player, const char *user) {
    json_begin_object(json, NULL);
    json_int(json, "ship", player->ship);
    json_text(json, "name", player->name);
    json_text(json, "user", user);
    json_bool(json, "bot", player->bot);
    if (player->team != 0) json_int(json, "team", player->team);
    json_int(json, "score", player->score);
    json_int(json, "level", player->level);
    json_int(json, "talents", player->talents);
    json_int(json, "deaths", player->deaths);
    if (player->hidden) json_bool(json, "hidden", true);
    write_place(json, player->x, player->y);
    json_end_object(json);
}

static void write_teams(json_writer *json, const orrc_view *view) {
    json_begin_array(json, "teams");
    for (size_t i = 0; i < view->team_count; i++) {
        json_begin_object(json, NULL);
        json_int(json, "team", view->teams[i].team);
        json_int(json, "score", view->teams[i].score);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_looks(json_writer *json, const mirror_state *state) {
    json_begin_array(json, "actor_types");
    for (const mirror_look *look = state->looks; look < state->looks + state->look_count; look++) {
        json_begin_object(json, NULL);
        json_text(json, "name", look->name);
        json_text(json, "shape", look->shape);
        json_int(json, "color", look->rgb);
        json_bool(json, "moves", look->moves);
        json_bool(json, "health_bar", look->health_bar);
        json_bool(json, "collectable", look->collectable);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_result(json_writer *json, const orrc_result *result) {
    json_begin_object(json, "result");
    json_text(json, "reason", result->reason);
    json_int(json, "team", result->team);
    json_int(json, "ship", result->ship);
    json_text(json, "text", result->text);
    json_text(json, "name", result->name);
    if (result->draw) json_bool(json, "draw", true);
    if (result->has_score) json_int(json, "score", result->score);
    json_end_object(json);
}

static void write_labels(json_writer *json, const orrc_view *view) {
    json_begin_array(json, "labels");
    for (const orrc_label *label = view->labels; label < view->labels + view->label_count; label++) {
        json_begin_object(json, NULL);
        json_text(json, "key", label->key);
        json_text(json, "text", label->text);
        write_rounded(json, "value", label->value);
        write_rounded(json, "max", label->max);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_texts(json_writer *json, const char *key, const char *const *texts, size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) json_text(json, NULL, texts[i]);
    json_end_array(json);
}

static void write_question(json_writer *json, const orrc_view *view, const char *key) {
    json_begin_object(json, "question");
    json_int(json, "id", view->question_id);
    json_text(json, "key", key);
    json_text(json, "text", view->question);
    write_texts(json, "choices", view->choices, view->choice_count);
    json_int(json, "end_tick", view->question_end_tick);
    json_int(json, "waiting", view->questions_waiting);
    json_end_object(json);
}

static void write_overview(json_writer *json, const mirror_state *state) {
    const orrc_view *view = &state->view;
    json_begin_object(json, "overview");
    json_int(json, "round", view->round);
    json_text(json, "phase", view->intermission ? "intermission" : "playing");
    json_int(json, "phase_start_tick", view->phase_start_tick);
    json_int(json, "phase_end_tick", view->phase_end_tick);
    json_int(json, "roids", view->ring.roids);
    json_int(json, "talents", view->ring.talents);
    write_rounded(json, "integrity", view->ring.integrity);
    write_rounded(json, "ring_multiplier", view->ring.multiplier);
    write_rounded(json, "compression_yield", view->ring.yield);
    json_int(json, "compress_ready_tick", view->ring.compress_ready_tick);
    json_begin_object(json, "arena");
    write_place(json, view->arena.x, view->arena.y);
    write_rounded(json, "half", view->arena.half);
    json_end_object(json);
    json_begin_array(json, "players");
    for (size_t i = 0; i < view->player_count; i++) write_player(json, &view->players[i], state->names[i].user);
    json_end_array(json);
    if (view->team_count > 0) write_teams(json, view);
    if (state->look_count > 0) write_looks(json, state);
    if (*view->result.reason) write_result(json, &view->result);
    json_end_object(json);
}

void view_json_write(mirror *mirror, bool with_overview, buffer *out) {
    const mirror_state *state = mirror_read(mirror);
    const orrc_view *view = &state->view;
    orr_point camera = mirror_camera(mirror, (double)state->tick);
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_int(&json, "tick", state->tick);
    json_int(&json, "ship", state->ship);
    json_int(&json, "input_seq", state->input_seq);
    json_int(&json, "follow", state->follow);
    json_begin_object(&json, "camera");
    write_place(&json, camera.x, camera.y);
    json_end_object(&json);
    json_int(&json, "pending", state->pending);
    json_begin_object(&json, "hud");
    write_fields(&json, wire_hud_layout(), &state->hud);
    json_end_object(&json);
    if (view->label_count > 0) write_labels(&json, view);
    if (view->banner_count > 0) write_texts(&json, "banners", view->banners, view->banner_count);
    if (view->choice_count > 0) write_question(&json, view, state->question_key);
    write_entities(&json, mirror_sample(mirror, (double)state->tick), state->status_fields);

    json_begin_array(&json, "events");
    for (size_t i = 0; i < state->event_count; i++) write_event(&json, &state->events[i]);
    json_end_array(&json);
    json_begin_array(&json, "bursts");
    for (size_t i = 0; i < state->burst_count; i++) write_burst(&json, &state->bursts[i]);
    json_end_array(&json);
    if (with_overview) write_overview(&json, state);
    json_end_object(&json);
    json_end_line(&json);
}
