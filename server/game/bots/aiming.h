/* Choosing what to shoot, and where to point so as to hit it. */
#pragma once

#include "server/game/bots/sight.h"

#define AIM_TURN 65536
/* The target that it already has counts as being nearer, by this factor. */
#define CURRENT_TARGET_FACTOR 0.6

/* How far a bullet flies. */
double aiming_range(const sight *sight);
/* The most inviting roid, asteroid or rival ship in range. The `current` one is favoured, so that it gets finished. */
choice aiming_pick(sight *sight, orr_kind kind, int64_t current);
/* Whether a bullet would get to `place` without meeting cover. */
bool aiming_is_clear(sight *sight, vec2 place);
/* Whether a shot towards `place` could hit a team-mate whom it would hurt. */
bool aiming_endangers_team(sight *sight, vec2 place);
/* The `aim` that meets the target if both keep their velocities. */
int64_t aiming_lead(const sight *sight, const orr_entity *target);
/* The `aim` along a vector. */
int64_t aim_along(vec2 direction);
