/* A player's inputs, and the ship that they will make. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "client/core/predict/input_clock.h"
#include "client/core/predict/solids.h"
#include "proto/wire/own.h"

#define PREDICTOR_INPUTS_MAX 512
#define PREDICTOR_USES_MAX 128

typedef struct sent_input {
    wire_input input;
    double sent_s;
    bool timed;    /* Its lead is still to come, and will tell the clock something. */
    bool on_clock; /* It was stamped by a running clock, and so is expected to be in time. */
} sent_input;

/* It was made from `place` in the step from `tick`. */
typedef struct predicted_use {
    int64_t tick;
    orr_point place;
    double heading;
    int64_t ability;
    int64_t count; /* Of that ability's uses, with this one. It seeds the scatter. */
} predicted_use;

typedef struct prediction {
    orr_motion ship;
    orr_flight flight;                      /* At the end of the step that the drawn tick is in… */
    int64_t flight_tick;                    /* …which is this tick. */
    predicted_use uses[PREDICTOR_USES_MAX]; /* Those that the newest snapshot is too early to hold. */
    size_t use_count;
    orr_solids solids; /* At the drawn tick. */
} prediction;

/* Starts as {0}. */
typedef struct predictor {
    bool enabled, paused;
    double tick_rate;
    input_clock clock;

    /* The ship at the newest snapshot, exactly as the server has it, and the input that it then held. */
    bool has_own;
    int64_t own_tick;
    orr_flight own;
    orr_solids solids; /* Those near it, just as exactly. */
    orr_input held;
    orr_flight_rules rules; /* It owns their lists. */
    orr_entity *terrain;
    size_t terrain_count;
    orr_shapes *shapes;

    double work, work_s; /* Owed for steps taken, and when some was last written off. */
    bool overworked;     /* It has given up until the next restart. */

    orr_input wanted;
    sent_input last;       /* Its seq is 0 before the first. */
    unsigned toggled;      /* The buttons that the inputs with its stamp have pressed or released. */
    sent_input *unapplied; /* Oldest first. */
    size_t count, capacity;

    bool predicting; /* As of the last predictor_advance, like the next three. */
    double tick;     /* To draw. */
    orr_point error; /* What is left to fade of the corrections. */
    double heading_error;
    solid_errors solid_errors;
    double lookahead; /* Ticks from the newest snapshot to the clock when it came. */

    int64_t lead;
    uint64_t inputs_timed, inputs_late, snapshots_checked;
    double correction;      /* How far the last snapshot checked moved the predicted ship. */
    double ball_correction; /* The same for the balls, or -1 if it had none. */
} predictor;

/* For a welcome or a reset. Keeps what the player wants, the last seq and the counts. */
void predictor_restart(predictor *self, double tick_rate);
void predictor_free(predictor *self);
void predictor_set_paused(predictor *self, bool paused);
/* Takes the state of the snapshot that the mirror has just read. */
bool predictor_hear(predictor *self, const mirror_state *mirrored, const msgpack_object *state, double now_s,
                    orr_error *error);
/* Moves the clock on, and appends the wanted input to `out` if it is due. */
void predictor_advance(predictor *self, double now_s, buffer *out);
/* Appends the wanted input at once and without a stamp. `out` may be NULL while there is no connection. */
void predictor_send(predictor *self, double now_s, buffer *out);
/* The ship to draw, while `predicting`. */
void predictor_draw(predictor *self, prediction *drawn);
