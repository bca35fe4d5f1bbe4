/* The view at the predicted tick: the mirror's records moved on, with what a straight line gets wrong put right. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "client/core/predict/predictor.h"

#define FORECAST_ARRIVALS 128

/* Starts as {0}. */
typedef struct forecast {
    mirror_entity *items;
    size_t count, capacity;
    prediction drawn;
    double tick;    /* Of the last view. */
    uint64_t views; /* How many there have been. */
    struct forecast_arrival {
        int64_t snapshot_tick;
        double drawn_tick;
    } arrivals[FORECAST_ARRIVALS]; /* When each recent snapshot was first drawn, by its tick modulo their number. */
    int64_t newest_tick;
    struct trail *trails; /* By handle. */
    size_t trail_capacity;
} forecast;

/* Fills in `items` and `drawn`. The predictor must be predicting. */
void forecast_update(forecast *self, mirror *mirror, predictor *predictor);
void forecast_free(forecast *self);
