/* One bot's mind: it takes turns at mining rocks for XP and besieging the ring, and fights whoever it meets.
 * In a game with more to it, a fallen team-mate, a pickup and a zone come first. A mode's orders outrank all. */
#pragma once

#include "server/game/bots/journey.h"
#include "server/game/bots/orders.h"

typedef enum goal { GOAL_MINE, GOAL_SIEGE, GOAL_DETOUR } goal;

typedef struct pilot {
    int64_t ship;
    uint64_t random;
    double foresight_s; /* Its temperament: how early it sees trouble coming. */

    int64_t round;
    goal goal;
    int64_t goal_end_tick;
    int64_t reckless_end_tick;
    vec2 waypoint;
    double patrol_sign; /* Which way along the ring it looks for roids. */
    journey journey;
    bool on_path; /* In this thought. */
    int64_t target;
    int64_t action_ready_tick;

    /* Where it last made headway, to notice being stuck. */
    vec2 landmark;
    int64_t landmark_tick;
} pilot;

pilot pilot_new(int64_t ship, uint64_t seed);
/* The input to hold until its next thought. `sight->self` is its ship. */
orr_input pilot_think(pilot *pilot, sight *sight, const orders *orders);
/* Its choice, from 1; or 0 while it is still reading. */
int64_t pilot_answer(pilot *pilot, const sight *sight, const orr_question *question, const orders *orders);
/* From its random stream. */
uint64_t pilot_draw(pilot *pilot);
