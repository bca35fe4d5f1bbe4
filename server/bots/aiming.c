#include "server/bots/aiming.h"

#define AIM_TURN 65536
/* The ring holds hundreds of roids in one view, so it is searched outwards from a strip this wide on each side. */
#define ROID_STRIP 40.0
/* These count as being nearer, by a factor. */
#define CURRENT_TARGET_FACTOR 0.6
#define TALENT_FACTOR 0.7

double aiming_range(const sight *sight) {
    return sight->self.ship.bullet_speed * sight->rules.bullet_life_s;
}

static bool worth_shooting(const sight *sight, const orr_entity *entity) {
    if (entity->kind != ORR_SHIP) return true;
    return entity->id != sight->self.id && entity->ship.alive && !entity->ship.shielded;
}

static choice pick_within(sight *sight, orr_kind kind, int64_t current, vec2 reach) {
    choice best = {0};
    orr_entity entity;
    for (view_iterator seen = sight_query(sight, kind, reach); view_next(&seen, &entity);) {
        double cost = length2(sub2(place_of(&entity), place_of(&sight->self)));
        if (cost > aiming_range(sight) || !worth_shooting(sight, &entity)) continue;
        if (entity.id == current) cost *= CURRENT_TARGET_FACTOR;
        if (kind == ORR_ROID && entity.roid.talent) cost *= TALENT_FACTOR;
        choice_offer(&best, &entity, cost);
    }
    return best;
}

choice aiming_pick(sight *sight, orr_kind kind, int64_t current) {
    double range = aiming_range(sight);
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

int64_t aiming_lead(const sight *sight, const orr_entity *target) {
    const orr_entity *self = &sight->self;
    /* The aim holds until the next thought, so it is made for the middle of that wait. */
    vec2 drift = scale2(sub2(velocity_of(target), velocity_of(self)), sight->rules.think_s / 2);
    vec2 offset = add2(sub2(place_of(target), place_of(self)), drift);

    /* Bullets do not inherit the ship's velocity. Solve |offset + v t| = bullet_speed t for the flight time t. */
    vec2 velocity = velocity_of(target);
    double surplus = self->ship.bullet_speed * self->ship.bullet_speed - dot2(velocity, velocity);
    if (surplus <= 0) return aim_along(offset);
    double receding = dot2(offset, velocity);
    double flight_s = (receding + sqrt(receding * receding + surplus * dot2(offset, offset))) / surplus;
    return aim_along(add2(offset, scale2(velocity, flight_s)));
}
