/* How the solids that the predictor steps are drawn: between two ticks, and with their corrections fading. */
#pragma once

#include "proto/wire/solids.h"

/* What is left to fade, for each of the predictor's solids in turn. */
typedef struct solid_errors {
    orr_point items[ORR_SOLIDS_MAX];
} solid_errors;

/* Moves `after` back to a share of the way from `before`. */
void solids_interpolate(orr_solids *after, const orr_solids *before, double share);
void solids_add_errors(orr_solids *drawn, const solid_errors *errors);
void solids_fade(solid_errors *errors, double kept);
/* For a snapshot that has changed what is drawn from `before` to `after`. Returns the furthest that it moved a ball, or
 * -1 if there is none in both. */
double solids_correct(solid_errors *errors, const orr_solids *before, const orr_solids *after);
