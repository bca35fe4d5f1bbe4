/* Choosing what to shoot, and where to point so as to hit it. */
#pragma once

#include "server/game/bots/sight.h"

#define AIM_TURN 65536
/* The target that it already has counts as being nearer, by this factor. */
#define CURRENT_TARGET_FACTOR 0.6

/* The distance that it likes to keep from a target's edge: `usual`, or less if its attack is good only from nearer. */
double aiming_standoff(const sight *sight, double usual);
/* The most inviting roid, asteroid or rival ship in range. The `current` one is favoured, so that it gets finished. */
choice aiming_pick(sight *sight, orr_kind kind, int64_t current);
/* Whether using it towards `place` could hit a team-mate whom it would hurt. */
bool aiming_endangers_team(sight *sight, const orr_ability *ability, vec2 place);
/* From the ship to where the ability meets the target, if both keep their velocities. */
vec2 aiming_lead(const sight *sight, const orr_ability *ability, const orr_entity *target);
/* Whether a use is worth it: the target is near enough, and the ship points near enough to its `lead`. */
bool aiming_reaches(const sight *sight, const orr_ability *ability, const orr_entity *target, vec2 lead);
bool aiming_is_on_target(const sight *sight, const orr_ability *ability, const orr_entity *target, vec2 lead);
/* The `aim` along a vector. */
int64_t aim_along(vec2 direction);
