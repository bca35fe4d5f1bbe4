/* The uses of abilities that are on screen. Each is shown once, whether it was predicted or heard of first. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "client/core/predict/predictor.h"

#define USES_MAX 256

/* Starts, and is emptied, as {0}. */
typedef struct uses {
    struct use {
        int64_t ability, ship;
        int64_t tick; /* Of its step. */
        orr_point place;
        double heading;
        bool unconfirmed; /* It was predicted, and its event has yet to come. */
        bool foreseen;    /* This frame's prediction has it. */
        bool shown;       /* Since the view of `shown_tick`. */
        double shown_tick;
    } items[USES_MAX]; /* Oldest first. */
    size_t count;
    buffer flat; /* The view's array. */
} uses;

/* Takes the `use` events of the mirror's newest snapshot. */
void uses_hear(uses *self, const mirror_state *state);
/* Takes the uses that this frame's prediction made of the ship's abilities. */
void uses_foresee(uses *self, int64_t ship, const prediction *drawn);
/* For a view whose ticks and entities are set. */
void uses_show(uses *self, const wire_types *types, orrc_view *view);
void uses_clear(uses *self);
