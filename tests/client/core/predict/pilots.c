/* Pilots that know only what is drawn. */
#include "base/vector.h"
#include "tests/client/core/predict/trial.h"

#define BULLET_SPEED 1200.0
#define SWORD_RANGE 78.0 /* Its reach, and the radius of what it hits. */

/* Holds a course for a while, as a hand on the keys does, and then takes another. */
static vec2 course(const seat *seat, double now_s, double hold_s) {
    double turn = floor(now_s / hold_s + 0.37 * (double)seat->ship) + 1000 * (double)seat->ship;
    return direction_of(TAU * fmod(fabs(sin(turn * 12.9898)) * 43758.5453, 1));
}

static vec2 offset_of(const orrc_view *view, const orrc_entity *entity) {
    return (vec2){entity->x - view->ship->x, entity->y - view->ship->y};
}

static const orrc_entity *nearest(const orrc_view *view, uint32_t kind) {
    const orrc_entity *best = NULL;
    for (const orrc_entity *one = view->entities; one < view->entities + view->entity_count; one++) {
        if (one->kind != kind || one == view->ship || (kind == ORRC_SHIP && !one->alive)) continue;
        if (!best || length2(offset_of(view, one)) < length2(offset_of(view, best))) best = one;
    }
    return best;
}

static orrc_input attack(const orrc_view *view, const orrc_entity *target, vec2 move) {
    if (!target) return (orrc_input){move.x, move.y, atan2(move.y, move.x)};
    vec2 ahead = offset_of(view, target);
    for (int i = 0; i < 2; i++)
        ahead = add2(offset_of(view, target), scale2((vec2){target->vx, target->vy}, length2(ahead) / BULLET_SPEED));
    return (orrc_input){move.x, move.y, atan2(ahead.y, ahead.x), ORRC_FIRE};
}

orrc_input wanderer(const seat *seat, const orrc_view *view, double now_s) {
    (void)view;
    vec2 move = course(seat, now_s, 0.9);
    return (orrc_input){move.x, move.y, fmod(2 * now_s, TAU), fmod(now_s, 1.3) < 0.7 ? ORRC_FIRE : 0};
}

/* Shoots the nearest rock, and swerves from it, though too late to be safe. */
orrc_input miner(const seat *seat, const orrc_view *view, double now_s) {
    const orrc_entity *rock = nearest(view, ORRC_ASTEROID);
    vec2 move = course(seat, now_s, 1.5);
    if (rock && length2(offset_of(view, rock)) < rock->radius + 50) move = unit2(scale2(offset_of(view, rock), -1));
    return attack(view, rock, move);
}

/* Weaves at about 350 units from its rival. */
orrc_input duellist(const seat *seat, const orrc_view *view, double now_s) {
    const orrc_entity *rival = nearest(view, ORRC_SHIP);
    vec2 move = course(seat, now_s, 1), towards = rival ? offset_of(view, rival) : (vec2){0, 0};
    return attack(view, rival, unit2(add2(move, with_length2(towards, (length2(towards) - 350) / 200))));
}

/* Wanders, and presses every button: some for one frame, and some for longer than their cooldown. */
orrc_input acrobat(const seat *seat, const orrc_view *view, double now_s) {
    static const struct {
        uint32_t button;
        double period_s, held_s;
    } habits[] = {{ORRC_FIRE, 1.7, 0.9},
                  {ORRC_ACTION_1, 0.77, 0.02},
                  {ORRC_ACTION_2, 1.21, 0.1},
                  {ORRC_ACTION_3, 0.53, 0.02},
                  {ORRC_ACTION_4, 2.3, 0.5}};
    orrc_input input = wanderer(seat, view, now_s);
    input.buttons = 0;
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (fmod(now_s, habits[i].period_s) < habits[i].held_s) input.buttons |= habits[i].button;
    return input;
}

/* Weaves about its weapon's range, dashes now and then, and swings a sword only at a rival that is drawn in reach. */
orrc_input fighter(const seat *seat, const orrc_view *view, double now_s) {
    const orrc_entity *rival = nearest(view, ORRC_SHIP);
    bool sword = strcmp(view->ship->ability, "sword") == 0;
    double range = sword ? 60 : 200;
    vec2 towards = rival ? offset_of(view, rival) : (vec2){600 - view->ship->x, 600 - view->ship->y};
    vec2 move = unit2(add2(course(seat, now_s, 0.6), with_length2(towards, (length2(towards) - range) / range)));
    orrc_input input = attack(view, rival, move);
    if (sword) input = (orrc_input){move.x, move.y, atan2(towards.y, towards.x), length2(towards) < SWORD_RANGE};
    if (fmod(now_s + 1.3 * (double)seat->ship, 3.1) < 0.1) input.buttons |= ORRC_ACTION_1;
    return input;
}

/* Runs at the nearest ball so as to turn it towards the middle, and now and then kicks it or dashes at it. */
orrc_input dribbler(const seat *seat, const orrc_view *view, double now_s) {
    const orrc_entity *ball = nearest(view, ORRC_ACTOR);
    vec2 towards = ball ? offset_of(view, ball) : (vec2){600 - view->ship->x, 600 - view->ship->y};
    vec2 outwards = with_length2((vec2){view->ship->x + towards.x - 600, view->ship->y + towards.y - 600}, 15);
    vec2 move = unit2(add2(add2(towards, outwards), scale2(course(seat, now_s, 0.5), 10)));
    uint32_t buttons = (fmod(now_s, 2.3) < 0.1 ? ORRC_FIRE : 0) | (fmod(now_s, 3.7) < 0.1 ? ORRC_ACTION_1 : 0);
    return (orrc_input){move.x, move.y, atan2(towards.y, towards.x), buttons};
}

int frames_to_move_ball(seat *seat, bool kick, void (*frame)(void *context), void *context) {
    enum { FRAMES_MAX = 1200, KICK_GAP = 15, STANDING_FRAMES = 30 };
    orrc_entity rested = {0};
    for (int frames = 0, near_frames = 0, counted = 0; frames < FRAMES_MAX; frames++) {
        frame(context);
        const orrc_entity *ball = nearest(seat->view, ORRC_ACTOR);
        if (!rested.id && ball && ball->vx == 0 && ball->vy == 0) rested = *ball;
        seat->input = (orrc_input){0};
        if (!rested.id || !ball) continue;
        vec2 towards = offset_of(seat->view, &rested);
        double gap = length2(towards) - rested.radius - seat->view->ship->radius;
        counted += counted > 0 || (kick ? near_frames > STANDING_FRAMES : gap <= 0);
        if (counted > 0 && distance_squared(PLACE_OF(ball), PLACE_OF(&rested)) > 0.1 * 0.1) return counted;
        near_frames += kick && gap < KICK_GAP;
        vec2 move = scale2(unit2(towards), near_frames == 0);
        seat->input =
            (orrc_input){move.x, move.y, atan2(towards.y, towards.x), near_frames > STANDING_FRAMES ? ORRC_FIRE : 0};
    }
    return FRAMES_MAX;
}
