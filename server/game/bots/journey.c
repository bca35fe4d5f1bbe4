#include "server/game/bots/journey.h"

#define FRESH_S 1.0
#define GOAL_DRIFT 60.0   /* How far a goal may move before the way is sought again. */
#define ARRIVAL_SHARE 0.6 /* Of its radius. It slides round whatever that leaves in its way. */
#define BRAKING_S 0.45
#define CORNERING_RADII 4 /* A second, so that it is near a point for a thought or two. */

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
