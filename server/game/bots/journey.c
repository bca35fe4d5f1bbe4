#include "server/game/bots/journey.h"

#define FRESH_S 1.0
#define GOAL_DRIFT 60.0   /* How far a goal may move before the way is sought again. */
#define ARRIVAL_SHARE 0.6 /* Of its radius. It slides round whatever that leaves in its way. */
#define BRAKING_S 0.45
#define CORNERING_RADII 4 /* A second, so that it is near a point for a thought or two. */

/* In how many thoughts it means to close the gap. In fewer, it would overshoot. */
#define WALKING_THOUGHTS 2.0
#define COASTING_THOUGHTS 5.0
#define BRAKING_SHARE 0.4 /* Of its thrust. */
#define BALL_BERTH 6.0
#define BALL_NOTICE 300.0

/* Once a tick's searches have covered this many waypoints, other pilots put theirs off until their next thought. */
#define PATH_WORK_MAX 4000

static orr_points search(sight *sight, vec2 spot) {
    orr_path path = orr_world_path(sight->world, place_of(&sight->self), spot, sight->self.radius);
    sight->path_work += path.work;
    return path.points;
}

static void plan(journey *journey, sight *sight, vec2 goal) {
    double radius = sight->self.radius;
    vec2 spot = orr_world_free_place(sight->world, goal, radius);
    orr_points way = search(sight, spot);
    /* The nearest room to a goal in a shut door may be on its far side. */
    if (way.count == 0 && distance_squared(spot, goal) > 0)
        way = search(sight, orr_world_free_place(sight->world, sub2(scale2(goal, 2), spot), radius));
    *journey = (struct journey){goal, .stale_tick = sight->status.tick + (int64_t)(FRESH_S * sight->rules.tick_rate)};
    for (; journey->count < way.count && journey->count < JOURNEY_POINTS; journey->count++)
        journey->points[journey->count] = way.items[journey->count];
}

bool journey_follow(journey *journey, sight *sight, vec2 goal, vec2 *velocity) {
    vec2 here = place_of(&sight->self);
    double radius = sight->self.radius;
    bool astray = journey->count > 0 && sight_clearance(sight, here, journey->points[journey->next]) < 1;
    bool outdated = astray || journey->next == JOURNEY_POINTS - 1 || sight->status.tick >= journey->stale_tick ||
                    length2(sub2(goal, journey->goal)) > GOAL_DRIFT;
    if (outdated && sight->path_work < PATH_WORK_MAX) plan(journey, sight, goal);
    if (journey->count == 0) return false;
    while (journey->next + 1 < journey->count &&
           (length2(sub2(journey->points[journey->next], here)) < ARRIVAL_SHARE * radius ||
            sight_clearance(sight, here, journey->points[journey->next + 1]) == 1))
        journey->next++;
    vec2 offset = sub2(journey->points[journey->next], here);
    double speed = length2(offset) / BRAKING_S + (journey->next + 1 < journey->count ? CORNERING_RADII * radius : 0);
    *velocity = with_length2(offset, fmin(speed, sight->gear.max_speed));
    return true;
}

/* ---- The last stretch ---- */

static double approach_speed(const sight *sight, double distance) {
    const gear *gear = &sight->gear;
    if (gear->move == ORR_GAIT_WALK) return distance / (WALKING_THOUGHTS * sight->rules.think_s);
    return fmin(distance / (COASTING_THOUGHTS * sight->rules.think_s),
                sqrt(2 * BRAKING_SHARE * gear->thrust * distance));
}

static choice first_ball_in_the_way(sight *sight, vec2 goal) {
    vec2 here = place_of(&sight->self), way = unit2(sub2(goal, here));
    choice first = {0};
    orr_entity ball;
    for (view_iterator seen = sight_query(sight, ORR_ACTOR, (vec2){BALL_NOTICE, BALL_NOTICE});
         view_next(&seen, &ball);) {
        vec2 offset = sub2(place_of(&ball), here);
        double touch = ball.radius + sight->self.radius, along = dot2(offset, way);
        if (ball.actor.rolls && length2(sub2(goal, place_of(&ball))) > touch && along > 0 &&
            along < length2(sub2(goal, here)) && fabs(cross2(way, offset)) < touch + BALL_BERTH)
            choice_offer(&first, &ball, along);
    }
    return first;
}

vec2 journey_arrive(sight *sight, vec2 goal, vec2 final) {
    vec2 here = place_of(&sight->self), way = sub2(goal, here);
    double speed = fmin(approach_speed(sight, length2(way)), sight->gear.max_speed);
    choice ball = first_ball_in_the_way(sight, goal);
    if (!ball.made) return add2(with_length2(way, speed), final);
    /* Along the tangent, on the side that the goal is on. */
    vec2 offset = sub2(place_of(&ball.entity), here);
    double sine = fmin((ball.entity.radius + sight->self.radius + BALL_BERTH) / length2(offset), 1);
    vec2 tangent = rotate2(offset, (vec2){sqrt(1 - sine * sine), copysign(sine, cross2(offset, way))});
    return add2(with_length2(tangent, speed), final);
}
