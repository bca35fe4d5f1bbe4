#include "server/game/bots/steering.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

#define HAZARD_MARGIN 10.0
/* Allows for hazards that are still far off, but coming. */
#define HAZARD_SPEED 100.0
/* How long the ship takes to settle on a new velocity. */
#define RESPONSE_S 0.25
#define STICK_MAX 127
#define AFTER_DASH_S 0.5 /* How long the place where a dash ends should stay safe. */
/* Shares of a driver's wanted speed, in the sharpest turn, and of its throttle, which it needs so as to steer. */
#define CORNERING_SPEED 0.35
#define THROTTLE_MIN 0.1
/* Smaller movements of the stick are not worth a line in the log. */
#define STICK_SLACK 3

/* What a course costs, where flying straight against the wish costs 2. */
#define HAZARD_COST 6.0
#define TERRAIN_COST 3.0

/* Every 30 degrees, smallest turn first, so that most courses are dismissed before asking about terrain. */
static const vec2 turns[] = {
    {1, 0},  {0.866, 0.5},  {0.866, -0.5},  {0.5, 0.866},  {0.5, -0.866},  {0, 1},
    {0, -1}, {-0.5, 0.866}, {-0.5, -0.866}, {-0.866, 0.5}, {-0.866, -0.5}, {-1, 0},
};

static void keep_if_near(hazards *near, hazard found) {
    if (near->count == HAZARDS_MAX && found.gap >= near->items[HAZARDS_MAX - 1].gap) return;
    if (near->count < HAZARDS_MAX) near->count++;
    size_t at = near->count - 1;
    for (; at > 0 && near->items[at - 1].gap > found.gap; at--) near->items[at] = near->items[at - 1];
    near->items[at] = found;
}

/* A tumbling rock's corners reach further than its radius, but seldom all of the way. */
static double danger_radius(const orr_entity *entity) {
    if (entity->kind != ORR_ASTEROID) return entity->radius * M_SQRT2;
    return 0.9 * length3((vec3){entity->asteroid.hx, entity->asteroid.hy, entity->asteroid.hz});
}

void hazards_add(hazards *near, const sight *sight, const orr_entity *entity, double radius) {
    vec2 offset = sub2(place_of(entity), place_of(&sight->self));
    double reach = radius + sight->self.radius + HAZARD_MARGIN;
    if (fabs(entity->z) < reach)
        keep_if_near(near, (hazard){offset, velocity_of(entity), reach, length2(offset) - reach});
}

static void spot_hazards(sight *sight, orr_kind kind, double reach, hazards *near) {
    orr_entity entity;
    for (view_iterator seen = sight_query(sight, kind, (vec2){reach, reach}); view_next(&seen, &entity);)
        hazards_add(near, sight, &entity, danger_radius(&entity));
}

/* From 0 for a miss, up to 1 for flying into it right now. */
static double threat(const hazard *hazard, vec2 velocity, double foresight_s) {
    vec2 closing = sub2(velocity, hazard->velocity);
    double approach = dot2(hazard->offset, closing);
    if (approach <= 0) return 0;
    double speed_squared = dot2(closing, closing);
    double distance_squared = dot2(hazard->offset, hazard->offset);
    if (hazard->gap <= 0) return 0.5 + 0.5 * approach / sqrt(speed_squared * distance_squared);
    double discriminant = approach * approach - speed_squared * (distance_squared - hazard->radius * hazard->radius);
    if (discriminant < 0) return 0;
    double impact_s = (approach - sqrt(discriminant)) / speed_squared;
    return impact_s < foresight_s ? 1 - 0.7 * impact_s / foresight_s : 0;
}

double steering_threat(const hazards *near, vec2 velocity, double foresight_s) {
    double worst = 0;
    for (size_t i = 0; i < near->count; i++) worst = most(worst, threat(&near->items[i], velocity, foresight_s));
    return worst;
}

typedef struct plot {
    const sight *sight;
    const hazards *near;
    vec2 wish;
    double foresight_s;
    vec2 best;
    double best_cost;
} plot;

static void consider(plot *plot, vec2 course, bool on_path) {
    const sight *sight = plot->sight;
    double cost = length2(sub2(course, plot->wish)) / sight->gear.max_speed;
    if (cost >= plot->best_cost) return;

    /* Momentum carries the ship some way along its old course. */
    vec2 flown = add2(scale2(course, 0.7), scale2(velocity_of(&sight->self), 0.3));
    cost += HAZARD_COST * steering_threat(plot->near, flown, plot->foresight_s);
    if (cost >= plot->best_cost) return;

    vec2 here = place_of(&sight->self);
    vec2 there = add2(here, scale2(course, plot->foresight_s));
    if (!on_path) cost += TERRAIN_COST * (1 - sight_clearance(sight, here, there));
    if (cost >= plot->best_cost) return;
    plot->best = course;
    plot->best_cost = cost;
}

vec2 steering_choose_velocity(sight *sight, vec2 wish, bool on_path, double foresight_s, hazards *near) {
    double max_speed = sight->gear.max_speed;
    if (max_speed == 0) return (vec2){0, 0};
    plot plot = {.sight = sight,
                 .near = near,
                 .wish = limit2(wish, max_speed),
                 .foresight_s = foresight_s,
                 .best_cost = INFINITY};
    double reach = (max_speed + HAZARD_SPEED) * foresight_s + sight->self.radius;
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) /* Roids are small and many, so it looks less far. */
        if (orr_kind_describe(kind)->hazard && kind != ORR_ACTOR)
            spot_hazards(sight, kind, kind == ORR_ROID ? reach / 2 : reach, near);

    consider(&plot, plot.wish, on_path);
    double wish_speed = length2(plot.wish);
    vec2 ahead = with_length2(wish_speed > 0 ? plot.wish : (vec2){1, 0}, fmax(wish_speed, 0.7 * max_speed));
    for (size_t i = 0; i < COUNT_OF(turns); i++) consider(&plot, rotate2(ahead, turns[i]), false);
    return plot.best;
}

vec2 steering_choose_dash(const sight *sight, vec2 course, const orr_ability *dash, const hazards *near) {
    vec2 here = place_of(&sight->self), ahead = length2(course) > 0 ? unit2(course) : (vec2){1, 0}, best = ahead;
    double best_cost = INFINITY;
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        vec2 way = rotate2(ahead, turns[i]), velocity = scale2(way, dash->dash_speed);
        vec2 there = add2(here, scale2(velocity, dash->dash_s));
        double cost = steering_threat(near, velocity, dash->dash_s);
        for (size_t k = 0; k < near->count; k++) {
            hazard later = near->items[k];
            later.offset = add2(later.offset, scale2(sub2(later.velocity, velocity), dash->dash_s));
            later.gap = length2(later.offset) - later.radius;
            cost += later.gap <= 0 ? 1 : threat(&later, (vec2){0, 0}, AFTER_DASH_S);
        }
        cost += box_holds(sight_bounds(sight), there) ? 1 - sight_clearance(sight, here, there) : 1;
        if (cost >= best_cost) continue;
        best = way;
        best_cost = cost;
    }
    return best;
}

void steering_push_stick(vec2 share, orr_input *input) {
    int64_t move_x = (int64_t)(share.x * STICK_MAX), move_y = (int64_t)(share.y * STICK_MAX);
    if (llabs(move_x - input->move_x) < STICK_SLACK && llabs(move_y - input->move_y) < STICK_SLACK) return;
    input->move_x = move_x;
    input->move_y = move_y;
}

/* As a share of its thrust. */
static vec2 acceleration_for(const sight *sight, vec2 velocity) {
    const gear *gear = &sight->gear;
    vec2 correction = scale2(sub2(velocity, velocity_of(&sight->self)), 1 / fmax(RESPONSE_S, sight->rules.think_s));
    vec2 acceleration = limit2(add2(correction, scale2(velocity, gear->drag_per_s)), gear->thrust);
    return (vec2){acceleration.x / gear->thrust, acceleration.y / gear->thrust};
}

/* It slows for a turn. A stick held behind the nose is the brake, and the side that it is on still steers. */
static vec2 driving_stick(const sight *sight, vec2 velocity) {
    vec2 nose = direction_of(sight->self.ship.heading), way = unit2(velocity);
    double speed = length2(velocity) * fmax(dot2(nose, way), CORNERING_SPEED);
    double throttle = dot2(nose, acceleration_for(sight, scale2(nose, speed)));
    if (throttle < -THROTTLE_MIN)
        return scale2(rotate2(nose, (vec2){-0.866, copysign(0.5, cross2(nose, way))}), -throttle);
    /* Further round than this, it would back up. */
    if (dot2(nose, way) < -0.5) way = rotate2(nose, (vec2){-0.5, copysign(0.866, cross2(nose, way))});
    return scale2(way, fmax(throttle, THROTTLE_MIN));
}

void steering_apply(const sight *sight, vec2 velocity, orr_input *input) {
    const gear *gear = &sight->gear;
    if (gear->move == ORR_GAIT_WALK) {
        if (gear->max_speed > 0) steering_push_stick(limit2(scale2(velocity, 1 / gear->max_speed), 1), input);
    } else if (gear->thrust > 0) {
        steering_push_stick(
            gear->move == ORR_GAIT_DRIVE ? driving_stick(sight, velocity) : acceleration_for(sight, velocity), input);
    }
}
