/* Getting there alive: turns the velocity that a pilot would like into a position of the stick. */
#pragma once

#include "server/game/bots/sight.h"

#define HAZARDS_MAX 16

/* Relative to the ship's place. `radius` includes the ship's own. */
typedef struct hazard {
    vec2 offset, velocity;
    double radius, gap;
} hazard;

/* Nearest first. Starts as {0}. */
typedef struct hazards {
    hazard items[HAZARDS_MAX];
    size_t count;
} hazards;

/* Keeps it if it is among the nearest. `radius` is how far its harm reaches. */
void hazards_add(hazards *near, const sight *sight, const orr_entity *entity, double radius);

/* The worst of them for a ship at this velocity: 0 if none is met within `foresight_s`, and up to 1. */
double steering_threat(const hazards *near, vec2 velocity, double foresight_s);
/* The velocity most like `wish` that meets no terrain or hazard within `foresight_s`. It adds rocks and roids to
 * `near`. A wish that is `on_path` turns before it meets terrain. */
vec2 steering_choose_velocity(sight *sight, vec2 wish, bool on_path, double foresight_s, hazards *near);
/* The direction of the safest dash, or of equally safe ones that nearest to `course`. */
vec2 steering_choose_dash(const sight *sight, vec2 course, const orr_ability *dash, const hazards *near);
/* Sets `move_x` and `move_y` so that the ship takes on `velocity`. */
void steering_apply(const sight *sight, vec2 velocity, orr_input *input);
/* The same for a position of the stick, no further out than 1. */
void steering_push_stick(vec2 share, orr_input *input);
