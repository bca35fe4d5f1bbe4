#include "server/game/bots/aiming.h"

#include "base/maths.h"

/* The ring holds hundreds of roids in one view, so it is searched outwards from a strip this wide on each side. */
#define ROID_STRIP 40.0
/* A roid with a talent counts as being nearer, by this factor. */
#define TALENT_FACTOR 0.7
/* How wide a berth a shot gives a team-mate, who may move into it. */
#define TEAM_MARGIN 45.0
/* Shots are worth firing until they have scattered this far to each side. */
#define SCATTER_MAX 70.0
#define SCATTERED_RANGE_MIN 150.0
#define STANDOFF_SHARE 0.6 /* Of its range. */
#define AIM_SLACK 0.05

static double half_width(const orr_ability *ability) {
    return ability->spread / 2 + ability->jitter;
}

static double useful_range(const orr_ability *ability) {
    double range = shot_range(ability), width = half_width(ability);
    if (width > 0 && ability->homing == 0) range = fmin(range, fmax(SCATTER_MAX / width, SCATTERED_RANGE_MIN));
    return fmax(range, ability->reach);
}

double aiming_standoff(const sight *sight, double usual) {
    const gear *gear = &sight->gear;
    if (!gear->attack || gear->attack == &gear->gun || gear->reloading) return usual;
    return fmin(usual, STANDOFF_SHARE * useful_range(gear->attack));
}

static bool worth_shooting(const sight *sight, const orr_entity *entity) {
    if (entity->kind != ORR_SHIP) return true;
    return entity->id != sight->self.id && entity->ship.alive && !entity->ship.shielded &&
           orr_hostile(&sight->self, entity);
}

static double distance_to_path(vec2 point, vec2 from, vec2 to) {
    vec2 path = sub2(to, from);
    double share = clamp(dot2(sub2(point, from), path) / fmax(dot2(path, path), 1e-9), 0, 1);
    return length2(sub2(point, add2(from, scale2(path, share))));
}

bool aiming_endangers_team(sight *sight, const orr_ability *ability, vec2 place) {
    if (!sight->rules.pvp || !sight->rules.friendly_fire || sight->self.ship.team == 0) return false;
    double range = shot_range(ability), reach = fmax(range + ability->blast_radius, ability->reach);
    vec2 here = place_of(&sight->self), way = sub2(place, here), shot = with_length2(way, range);
    orr_entity ship;
    for (view_iterator seen = sight_query(sight, ORR_SHIP, (vec2){reach, reach}); view_next(&seen, &ship);) {
        if (!ship.ship.alive || ship.id == sight->self.id || orr_hostile(&sight->self, &ship)) continue;
        vec2 there = place_of(&ship), offset = sub2(there, here), knock;
        double berth = ship.radius + TEAM_MARGIN;
        if (orr_strike_touches(ability, here, unit2(way), there, ship.radius, &knock)) return true;
        if (ability->blast_radius > 0 && length2(sub2(there, place)) < ability->blast_radius + berth) return true;
        berth += half_width(ability) * length2(offset);
        if (dot2(offset, shot) > 0 && distance_to_path(there, here, add2(here, shot)) < berth) return true;
    }
    return false;
}

static choice pick_within(sight *sight, orr_kind kind, int64_t current, vec2 reach) {
    choice best = {0};
    orr_entity entity;
    for (view_iterator seen = sight_query(sight, kind, reach); view_next(&seen, &entity);) {
        double cost = length2(sub2(place_of(&entity), place_of(&sight->self)));
        if (cost > sight->gear.notice || !worth_shooting(sight, &entity)) continue;
        if (entity.id == current) cost *= CURRENT_TARGET_FACTOR;
        if (kind == ORR_ROID && entity.roid.talent) cost *= TALENT_FACTOR;
        if (choice_prefers(&best, &entity, cost) && sight_has_line(sight, place_of(&entity)))
            choice_offer(&best, &entity, cost);
    }
    return best;
}

choice aiming_pick(sight *sight, orr_kind kind, int64_t current) {
    if (kind == ORR_SHIP ? !sight->gear.attack : !sight->gear.shoots_rocks) return (choice){0};
    double range = sight->gear.notice;
    double strip = kind == ORR_ROID ? ROID_STRIP : range;
    for (;;) {
        choice best = pick_within(sight, kind, current, (vec2){strip, range});
        if (best.made || strip >= range) return best;
        strip *= 4;
    }
}

/* For a slope from 0 to 1, in radians and within 2e-5: Hastings's polynomial. */
static double arctangent(double slope) {
    double square = slope * slope;
    return slope *
           (0.9998660 + square * (-0.3302995 + square * (0.1801410 + square * (-0.0851330 + square * 0.0208351))));
}

int64_t aim_along(vec2 direction) {
    double across = fabs(direction.x);
    double down = fabs(direction.y);
    if (across == 0 && down == 0) return 0;
    double angle = down <= across ? arctangent(down / across) : M_PI_2 - arctangent(across / down);
    if (direction.x < 0) angle = M_PI - angle;
    if (direction.y < 0) angle = 2 * M_PI - angle;
    return llround(angle * (AIM_TURN / (2 * M_PI))) % AIM_TURN;
}

vec2 aiming_lead(const sight *sight, const orr_ability *ability, const orr_entity *target) {
    const orr_entity *self = &sight->self;
    /* The aim holds until the next thought, so it is made for the middle of that wait. */
    vec2 drift = scale2(sub2(velocity_of(target), velocity_of(self)), sight->rules.think_s / 2);
    vec2 offset = add2(sub2(place_of(target), place_of(self)), drift);

    /* Bullets do not inherit the ship's velocity. Solve |offset + v t| = bullet_speed t for the flight time t. */
    vec2 velocity = velocity_of(target);
    double surplus = ability->bullet_speed * ability->bullet_speed - dot2(velocity, velocity);
    if (ability->shots == 0 || surplus <= 0) return offset;
    double receding = dot2(offset, velocity);
    double flight_s = (receding + sqrt(receding * receding + surplus * dot2(offset, offset))) / surplus;
    return add2(offset, scale2(velocity, flight_s));
}

/* A strike may land at once, so the target has to be in reach already. */
bool aiming_reaches(const sight *sight, const orr_ability *ability, const orr_entity *target, vec2 lead) {
    vec2 offset = ability->shots > 0 ? lead : sub2(place_of(target), place_of(&sight->self));
    return length2(offset) - target->radius <= useful_range(ability);
}

bool aiming_is_on_target(const sight *sight, const orr_ability *ability, const orr_entity *target, vec2 lead) {
    double distance = fmax(length2(lead), 1), allowed = ability->arc / 2;
    if (ability->shots > 0) {
        double flight_s = distance / fmax(ability->bullet_speed, 1);
        allowed = ability->spread / 4 + ability->homing * flight_s / 2 + AIM_SLACK;
    }
    allowed += (target->radius + ability->bullet_radius) / distance;
    /* It turns before it uses anything. */
    if (sight->gear.move != ORR_GAIT_DRIVE) allowed += sight->gear.turn_rate / sight->rules.tick_rate;
    return allowed >= M_PI || dot2(direction_of(sight->self.ship.heading), unit2(lead)) >= direction_of(allowed).x;
}
