/* Actors that roll, and how solid things collide. */
#include "tests/support/world.h"

TestSuite(rolling, .timeout = TIMEOUT_S);

#define BALL "actors.ball.move=roll actors.ball.radius=10 actors.ball.blocked=true "
#define PUCK BALL "actors.ball.drag=1 "
#define ROCK "actors.rock.move=roll actors.rock.radius=30 actors.rock.drag=1 actors.rock.blocked=true "
#define WALL "add_terrain id=7 layer=wall x=1101 y=1000 hx=1 hy=900"

static orr_entity actor(const stage *s, int64_t id) {
    return stage_entity(s, ORR_ACTOR, id);
}

static double gap(orr_entity a, orr_entity b) {
    return hypot(a.x - b.x, a.y - b.y) - a.radius - b.radius;
}

Test(rolling, a_ball_slows_by_its_drag_at_any_tick_rate_and_comes_to_rest) {
    for (int rate = 30; rate <= 120; rate *= 2) {
        stage *s = stage_empty(BALL "actors.ball.drag=0.95 world.tick_rate=%d", rate);
        stage_queue(s, "spawn_actor type=ball x=1000 y=1000 vx=300");
        stage_step(s, rate);
        assert_near(actor(s, 1).vx, 300 * pow(0.95, 60), 1e-6);
        stage_step(s, 5 * (int64_t)rate);
        assert_real(actor(s, 1).vx, 0);
    }
}

Test(rolling, a_ball_rebounds_from_walls_and_the_edge_by_its_restitution_at_any_speed) {
    for (int speed = 600; speed <= 60000; speed *= 10) {
        stage *s = stage_empty(PUCK "actors.ball.restitution=0.5");
        stage_queue(s, WALL "; spawn_actor type=ball x=1005 y=1000 vx=%d tag=4", speed);
        stage_await(s, ORR_EVENT_BUMP, 20);
        orr_event bump = stage_event(s, ORR_EVENT_BUMP, 0);
        cr_assert(bump.target == 1 && bump.terrain == 7 && bump.tag == 4 && bump.nx == -1 && bump.ship == 0);
        assert_real(bump.x, 1100);
        assert_real(bump.strength, speed);
        assert_real(actor(s, 1).vx, -speed / 2.0);
        stage_await(s, ORR_EVENT_BUMP, 300);
        assert_real(actor(s, 1).vx, speed / 4.0);
    }
}

Test(rolling, one_that_is_not_blocked_passes_through_terrain) {
    stage *s = stage_empty("actors.ball.move=roll actors.ball.drag=1");
    stage_queue(s, WALL "; spawn_actor type=ball x=1000 y=1000 vx=600");
    stage_step(s, 20);
    assert_real(actor(s, 1).x, 1200);
}

Test(rolling, a_row_of_equal_balls_passes_a_blow_to_the_last) {
    stage *s = stage_empty(PUCK "actors.ball.restitution=1");
    for (int i = 0; i < 20; i++) stage_queue(s, "spawn_actor type=ball x=%d y=1000", 1000 + 20 * i);
    stage_do(s, "spawn_actor type=ball x=975 y=1000 vx=600");
    for (int id = 1; id <= 21; id++) assert_real(actor(s, id).vx, id == 20 ? 600 : 0);
    assert_real(actor(s, 20).x, 1385);
    assert_int(stage_count_events(s, ORR_EVENT_BUMP), 20);
    orr_event first = stage_event(s, ORR_EVENT_BUMP, 0);
    cr_assert(first.target == 1 && first.other_actor == 21 && first.x == 990 && first.nx == 1 && first.terrain == 0);
}

Test(rolling, a_heavy_one_pushes_a_row_that_does_not_bounce_without_stalling) {
    stage *s = stage_empty(PUCK ROCK "actors.ball.restitution=0 actors.rock.restitution=0 actors.rock.mass=6");
    for (int i = 0; i < 4; i++) stage_queue(s, "spawn_actor type=ball x=%d y=1000", 1040 + 20 * i);
    stage_queue(s, "spawn_actor type=rock x=1000 y=1000 vx=100");
    stage_step(s, 60);
    double moved = 6 * (actor(s, 5).x - 1000);
    for (int i = 0; i < 4; i++) moved += actor(s, i + 1).x - (1040 + 20 * i);
    assert_near(moved, 600, 1e-6);
    assert_near(actor(s, 5).vx, 60, 10);
}

Test(rolling, a_ball_that_is_squeezed_against_a_thin_wall_stays_whole_and_on_its_side) {
    stage *s = stage_empty(PUCK ROCK "actors.rock.mass=1e6 actors.ball.mass=0.001");
    stage_do(s, WALL "; spawn_actor type=ball x=1080 y=1000; spawn_actor type=rock x=900 y=1000");
    for (int tick = 0; tick < 120; tick++) {
        stage_do(s, "set_actor id=2 vx=5000");
        cr_assert_leq(actor(s, 1).x, 1090);
        cr_assert_gt(gap(actor(s, 1), actor(s, 2)), -0.2);
        cr_assert_leq(stage_count_events(s, ORR_EVENT_BUMP), 2, "a pair gives one event a tick");
    }
    assert_near(actor(s, 2).x, 1050, 0.2);
}

Test(rolling, any_number_on_one_spot_part_without_gaining_speed) {
    for (int count = 2; count <= 200; count *= 10) {
        stage *s = stage_empty(PUCK);
        stage_queue(s, WALL);
        for (int i = 0; i < count; i++) stage_queue(s, "spawn_actor type=ball x=1090 y=1000");
        stage_step(s, 900);
        const orr_entity *balls = stage_entities(s, ORR_ACTOR);
        for (int i = 0; i < count; i++) {
            cr_assert(balls[i].vx == 0 && balls[i].vy == 0 && balls[i].x <= 1090);
            for (int j = 0; j < i; j++)
                if (gap(balls[i], balls[j]) < -0.5)
                    cr_assert_fail("two of %d overlap by %g", count, -gap(balls[i], balls[j]));
        }
    }
}

Test(rolling, it_takes_no_damage_unless_its_type_gives_hp) {
    static const char *const orders[] = {"actors.rock.hp=10 " ROCK, ROCK "actors.rock.hp=10"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        stage *s = stage_empty(BALL "%s", orders[i]);
        stage_do(s, "spawn_actor type=ball x=1000 y=1000; spawn_actor type=rock x=1100 y=1000");
        stage_do(s, "blast x=1000 y=1000 radius=200 amount=10; hurt actor=1 amount=99; spawn_bullet x=990 y=1000");
        cr_assert(actor(s, 1).actor.invulnerable && actor(s, 1).actor.wound == 0 && !stage_has(s, ORR_ACTOR, 2));
        stage_do(s, "set_actor id=1 hp=0");
        assert_int(stage_count_events(s, ORR_EVENT_ACTOR_DIED), 1);
    }
}

Test(rolling, a_type_that_begins_to_roll_in_play_keeps_its_hp) {
    stage *s = stage_empty("actors.crate.radius=20");
    stage_do(s, "set actors.crate.move=roll");
    assert_real(orr_config_number(orr_world_config(s->world), "actors.crate.hp"), 10);
}

Test(rolling, push_adds_to_its_velocity_and_set_actor_replaces_it) {
    stage *s = stage_empty(PUCK);
    stage_do(s, WALL "; spawn_actor type=ball x=500 y=500 vx=60; push actor=1 vx=60 vy=-60");
    cr_assert(actor(s, 1).vx == 120 && actor(s, 1).vy == -60 && actor(s, 1).x == 502);
    stage_do(s, "set_actor id=1 y=700 vx=0");
    cr_assert(actor(s, 1).x == 502 && actor(s, 1).y == 699 && actor(s, 1).vy == -60);
    stage_do(s, "set_actor id=1 x=1099 vy=0");
    assert_near(actor(s, 1).x, 1090, 0.1);
}

Test(rolling, set_actor_moves_any_actor_without_a_path) {
    stage *s = stage_empty("actors.crate.radius=20");
    stage_do(s, "spawn_actor type=crate x=500 y=500; add_zone x=700 y=500 radius=50 actors=true");
    stage_do(s, "set_actor id=1 x=900");
    cr_assert(actor(s, 1).x == 900 && actor(s, 1).vx == 0 && stage_count_events(s, ORR_EVENT_ENTER) == 0);
}

Test(rolling, it_passes_through_other_actors_pickups_and_ships_that_are_not_solid) {
    stage *s = stage_empty(PUCK "actors.crate.radius=20 actors.coin.move=roll actors.coin.collectable=true");
    stage_add_ship(s, 1100, 1000);
    stage_queue(s, "spawn_actor type=ball x=1000 y=1000 vx=600; spawn_actor type=crate x=1200 y=1000; "
                   "spawn_actor type=coin x=1300 y=1000");
    stage_step(s, 60);
    cr_assert(actor(s, 1).x == 1600 && actor(s, 3).x == 1300 && stage_count_events(s, ORR_EVENT_BUMP) == 0);
}

Test(rolling, older_rules_refuse_it) {
    stage *s = stage_empty("revision=2 actors.ball.move=drift");
    stage_do(s, "spawn_actor type=ball; add_zone radius=5");
    static const char *const commands[] = {"set actors.ball.move=roll", "set actors.ball.hp=0",
                                           "set actors.ball.mass=2", "set_actor id=1 x=5", "set_zone id=1 x=5"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        cr_assert(strstr(stage_refuse(s, "%s", commands[i]).message, "needs rules revision 3"), "%s", commands[i]);
}

#define PLAYER "ship.body=player bodies.player.solid=true bodies.player.mass=3 ship.drag=1 ship.radius=15 "

Test(rolling, solid_ships_collide_by_mass_and_the_greater_restitution) {
    stage *s = stage_empty(PLAYER "bodies.imp.solid=true bodies.imp.mass=1 bodies.imp.restitution=0.5");
    stage_queue(s, "join; join body=imp; place_ship ship=1 x=1000 y=1000 vx=240; place_ship ship=2 x=1032 y=1000");
    stage_step(s, 1);
    assert_real(stage_ship(s, 1).vx, 150);
    assert_real(stage_ship(s, 2).vx, 270);
    assert_real(stage_ship(s, 1).x, 1002 + 150.0 / 120);
    orr_event bump = stage_event(s, ORR_EVENT_BUMP, 0);
    cr_assert(bump.ship == 1 && bump.other == 2 && bump.target == 0 && bump.x == 1017 && bump.strength == 240);
}

Test(rolling, a_solid_ship_passes_through_one_that_is_dead_or_not_solid) {
    stage *s = stage_empty(PLAYER "bodies.ghost.solid=false");
    stage_queue(s, "join; join body=ghost; join; place_ship ship=1 x=1000 y=1000 vx=240; "
                   "place_ship ship=2 x=1050 y=1000; place_ship ship=3 x=1100 y=1000; hurt ship=3 amount=100");
    stage_step(s, 60);
    assert_real(stage_ship(s, 1).x, 1240);
}

Test(rolling, a_solid_ship_that_touches_nothing_flies_as_any_other) {
    stage *solid = stage_default("ship.body=a bodies.a.solid=true"), *plain = stage_default("");
    stage *both[] = {solid, plain};
    for (size_t i = 0; i < 2; i++) {
        stage_queue(both[i], "join; seal_arena x=1000 y=1000 half=99; input ship=1 move_x=127 move_y=20");
        stage_step(both[i], 120);
    }
    cr_assert(stage_ship(solid, 1).x == stage_ship(plain, 1).x && stage_ship(solid, 1).y == stage_ship(plain, 1).y);
}

Test(rolling, ships_that_press_on_each_other_and_a_ball_push_nothing_through_a_wall) {
    stage *s = stage_empty(PLAYER BALL "bodies.player.move=walk ship.max_speed=3000");
    stage_queue(s, WALL "; spawn_actor type=ball x=1085 y=1000");
    for (int id = 1; id <= 4; id++)
        stage_queue(s, "join; place_ship ship=%d x=%d y=1000; input ship=%d move_x=127", id, 1090 - 40 * id, id);
    for (int tick = 0; tick < 120; tick++) {
        stage_step(s, 1);
        cr_assert(actor(s, 1).x <= 1090 && gap(actor(s, 1), stage_ship(s, 1)) > -0.2);
        for (int id = 1; id < 4; id++) cr_assert_gt(gap(stage_ship(s, id), stage_ship(s, id + 1)), -0.2);
    }
}

Test(rolling, a_ball_knows_the_last_ship_to_bump_or_kick_it_until_that_leaves) {
    stage *s = stage_empty(PLAYER PUCK "bodies.player.weapon=kick abilities.kick.reach=60 abilities.kick.arc=6.3 "
                                       "abilities.kick.knockback=500 abilities.kick.cooldown_s=9");
    stage_do(s, "join; join; place_ship ship=1 x=973 y=1000 vx=240; place_ship ship=2 x=1000 y=950; "
                "spawn_actor type=ball x=1000 y=1000");
    assert_real(actor(s, 1).vx, 288);
    cr_assert(actor(s, 1).actor.last_ship == 1 && stage_event(s, ORR_EVENT_BUMP, 0).target == 1);
    stage_queue(s, "input ship=2 fire=true");
    stage_step(s, 2);
    cr_assert(actor(s, 1).actor.last_ship == 2 && actor(s, 1).vy > 450);
    stage_do(s, "leave ship=2");
    assert_int(actor(s, 1).actor.last_ship, 0);
}

Test(rolling, a_blast_with_knockback_moves_it) {
    stage *s = stage_empty(PUCK);
    stage_do(s, "spawn_actor type=ball x=1000 y=1000; blast x=1000 y=1050 knockback=300");
    cr_assert(actor(s, 1).vx == 0 && actor(s, 1).vy == -300);
}

Test(rolling, a_bump_by_one_with_contact_damage_is_one_touch) {
    stage *s = stage_empty(PLAYER ROCK "actors.rock.contact_damage=7 actors.rock.restitution=0");
    stage_add_ship(s, 1000, 1000);
    stage_queue(s, "spawn_actor type=rock x=900 y=1000 vx=600");
    stage_step(s, 20);
    cr_assert(stage_count_events(s, ORR_EVENT_TOUCH) == 1 && stage_ship(s, 1).ship.hp == 93);
}
