#include "server/game/bots/arrival.h"

/* In how many thoughts it means to close the gap. In fewer, it would overshoot. */
#define WALKING_THOUGHTS 2.0
#define COASTING_THOUGHTS 5.0
#define BRAKING_SHARE 0.4 /* Of its thrust. */
#define BALL_BERTH 6.0
#define BALL_NOTICE 300.0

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

vec2 arrival_velocity(sight *sight, vec2 goal, vec2 final) {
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
