/* Random configs and commands, drawn from the library's own tables so that new rows are covered at once. */
#pragma once

#include "tests/sim/plain/dice.h"
#include "tests/support/world.h"

/* A type for each way of moving and of doing harm. */
#define CHAOS_ACTORS                                                                                     \
    "actors.grunt.move=chase actors.grunt.speed=300 actors.grunt.contact_damage=20 actors.grunt.xp=5 "   \
    "actors.boss.move=chase actors.boss.radius=60 actors.boss.keep_away=100 actors.boss.fire_rate=4 "    \
    "actors.boss.shots=3 "                                                                               \
    "actors.boss.spread=1 actors.walker.move=goal actors.walker.blocked=true actors.ball.move=drift "    \
    "actors.puck.move=roll actors.puck.blocked=true actors.puck.radius=40 actors.puck.contact_damage=5 " \
    "actors.crate.radius=30 actors.pickup.collectable=true actors.pickup.radius=50"

/* A valid config for a small, busy world. Each tunable is changed with the chance `wildness`, often to an end of its
 * range, except that counts stay small enough to be quick. */
orr_config *chaos_config(dice *dice, double wildness);
/* Queues a few commands, some of which the world will refuse. `wildness` is the chance of an extreme field. */
void chaos_queue(stage *stage, dice *dice, double wildness);
/* A small world with `wildness` in its config. */
stage *chaos_stage(dice *dice, double wildness);
