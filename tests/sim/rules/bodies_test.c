/* Bodies: what a ship is, and how it moves. */
#include <string.h>

#include "tests/support/world.h"

TestSuite(bodies, .timeout = TIMEOUT_S);

#define KNIGHT "bodies.knight.move=walk bodies.knight.max_speed=170 bodies.knight.radius=30 bodies.knight.hp=150 "
#define KART "bodies.kart.move=drive bodies.kart.max_speed=500 bodies.kart.thrust=600 bodies.kart.turn_rate=3 "

static stage *one(const char *body, const char *settings) {
    stage *s = stage_empty(KNIGHT KART "ship.body=%s %s", body, settings);
    stage_add_ship(s, 2000, 2000);
    return s;
}

static double speed_of(const stage *s) {
    return hypot(stage_ship(s, 1).vx, stage_ship(s, 1).vy);
}

Test(bodies, a_body_follows_the_ship_section_in_what_it_leaves_out) {
    stage *s = one("kart", "ship.radius=20 ship.hp=80");
    cr_assert(stage_ship(s, 1).radius == 20 && stage_ship(s, 1).ship.hp == 80);
    stage_do(s, "set ship.radius=9");
    assert_real(stage_ship(s, 1).radius, 9);
    stage_do(s, "set bodies.kart.radius=40; set ship.radius=10; set bodies.kart.damage=3; input ship=1 fire=true");
    assert_real(stage_ship(s, 1).radius, 40);
    assert_real(stage_field(s, "bullets", 1, "damage"), 3);
    stage_do(s, "set bodies.kart.radius=-1");
    assert_real(stage_ship(s, 1).radius, 10);
    cr_assert(strstr(stage_refuse(s, "set bodies.kart.radius=0").message, "or -1 for ship.radius"));
}

Test(bodies, a_ship_keeps_its_body_across_rounds_and_new_types) {
    stage *s = one("kart", "abilities.zap.shots=1");
    stage_do(s, "join body=knight; join body=; set_ship ship=1 body=knight weapon=zap; set bodies.ant.radius=1");
    cr_assert_str_eq(stage_ship(s, 1).ship.weapon_name, "zap");
    stage_do(s, "new_round");
    const double radii[] = {30, 30, 14};
    for (int id = 1; id <= 3; id++) assert_real(stage_ship(s, id).radius, radii[id - 1]);
    cr_assert(stage_ship(s, 1).ship.weapon == ORR_GUN && stage_ship(s, 1).ship.hp == 150);
}

Test(bodies, a_change_of_body_keeps_the_share_of_hit_points_and_leaves_terrain) {
    stage *s = one("kart", "");
    stage_do(s, "add_terrain layer=wall x=2030 y=2000 hx=10 hy=500; hurt ship=1 amount=50");
    stage_do(s, "set_ship ship=1 body=knight");
    assert_real(stage_ship(s, 1).ship.hp, 75);
    assert_near(stage_ship(s, 1).x, 1990, 0.01);
    stage_do(s, "set_ship ship=1 body=kart");
    assert_real(stage_ship(s, 1).ship.hp, 50);
}

Test(bodies, each_ship_meets_the_world_with_its_own_radius) {
    stage *s = one("knight", "orbs.magnet_range=0 orbs.snap_radius=0 orbs.radius=1 ring.contact_damage=1");
    stage_do(s, "join body=; place_ship ship=2 x=3000 y=2000");
    for (int x = 2025; x < 4000; x += 1000)
        stage_queue(s, "spawn_orb x=%d y=2000; spawn_roid x=%d y=2000 radius=1", x, x);
    stage_step(s, 1);
    cr_assert(stage_ship(s, 1).ship.pickups == 1 && stage_ship(s, 1).ship.hp == 149);
    cr_assert(stage_ship(s, 2).ship.pickups == 0 && stage_ship(s, 2).ship.hp == 100);
    stage_refuse(s, "seal_arena half=50");
    stage_do(s, "seal_arena x=500 y=500 half=100");
    cr_assert(stage_ship(s, 1).x == 570 && stage_ship(s, 2).x == 586);
    cr_assert(strstr(stage_refuse(s, "set bodies.kart.radius=51").message, "bodies.kart.radius is 51"));
}

Test(bodies, a_walker_starts_and_stops_within_a_tenth_of_a_second_at_any_tick_rate) {
    for (int rate = 7; rate <= 240; rate += 20) {
        stage *s = stage_empty(KNIGHT "ship.body=knight world.tick_rate=%d", rate);
        stage_add_ship(s, 2000, 2000);
        const struct {
            int x, y;
            double speed;
        } sticks[] = {{127, 127, 170}, {0, 0, 0}, {0, -64, 170 * 64 / 127.0}};
        for (size_t i = 0; i < COUNT_OF(sticks); i++) {
            stage_queue(s, "input ship=1 move_x=%d move_y=%d", sticks[i].x, sticks[i].y);
            stage_step(s, rate < 10 ? 1 : rate / 10);
            assert_real(speed_of(s), sticks[i].speed);
        }
    }
}

Test(bodies, a_driver_steers_towards_the_stick_only_while_it_rolls) {
    stage *s = one("kart", "bodies.kart.thrust=0");
    stage_queue(s, "input ship=1 move_y=127 aim=30000");
    stage_step(s, 30);
    assert_real(stage_ship(s, 1).ship.heading, 0);
    stage_do(s, "place_ship ship=1 vx=400");
    assert_real(stage_ship(s, 1).ship.heading, 3.0 / 60);
    stage_queue(s, "set bodies.kart.thrust=600");
    stage_step(s, 120);
    assert_near(stage_ship(s, 1).ship.heading, M_PI / 2, 1e-6);
    cr_assert(fabs(stage_ship(s, 1).vx) < 1 && stage_ship(s, 1).vy > 300);
}

Test(bodies, a_driver_slides_as_its_grip_allows) {
    for (int grip = 0; grip <= 60; grip += 30) {
        stage *s = one("kart", "bodies.kart.drag=1");
        stage_do(s, "set bodies.kart.grip=%d; place_ship ship=1 vx=100 vy=100", grip);
        assert_real(stage_ship(s, 1).vx, 100);
        assert_real(stage_ship(s, 1).vy, 100 * (1 - grip / 60.0));
    }
}

Test(bodies, a_driver_with_its_nose_to_a_wall_gets_away_whichever_way_it_is_sent) {
    for (int x = -127; x <= 0; x += 127) {
        stage *s = one("kart", "");
        stage_queue(s, "add_terrain layer=wall x=2024 y=2000 hx=10 hy=1900; input ship=1 move_x=%d move_y=%d", x,
                    x + 127);
        stage_step(s, 240);
        assert_near(cos(stage_ship(s, 1).ship.heading), x / 127.0, 0.01);
        cr_assert_gt(speed_of(s), 300);
    }
}

Test(bodies, an_unknown_name_is_refused_with_the_nearest) {
    stage *s = one("kart", "abilities.sword.ammo=shells effects.poison.speed=1 actors.orc.hp=1");
    const char *cases[][2] = {
        {"join body=knigt", "'knight'"},
        {"set_ship ship=1 body=cart", "'kart'"},
        {"set_ship ship=1 speed=2 ability4=swrod", "'sword'"},
        {"set_ship ship=1 ability1=default", "ability1 is \"default\""},
        {"use ship=1 ability=Sword", "'sword'"},
        {"add_effect ship=1 effect=poisn", "'poison'"},
        {"remove_effect ship=1 effect=poisn", "'poison'"},
        {"give_ammo ship=1 ammo=shell", "'shells'"},
        {"set ship.body=night", "'knight'"},
        {"set bodies.kart.weapon=sord", "'sword'"},
        {"set actors.orc.weapon=sord", "'sword'"},
        {"set abilities.sword.effect=poson", "'poison'"},
        {"set abilities.sword.self_effect=poson", "'poison'"},
        {"set abilities.default.shots=1", "the name of the gun"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        orr_error error = stage_refuse(s, "%s", cases[i][0]);
        cr_assert(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

Test(bodies, a_state_with_an_unknown_name_is_refused_with_the_nearest) {
    stage *s = one("kart", "abilities.sword.ammo=shells abilities.sword.shots=1 abilities.sword.dash_speed=1 "
                           "abilities.sword.self_effect=poison effects.poison.speed=1");
    stage_do(s, "set_ship ship=1 weapon=sword; give_ammo ship=1 ammo=shells; input ship=1 fire=true");
    const char *cases[][4] = {
        {"ships", "body", "cart", "'kart'"},         {"effects", "effect", "poisn", "'poison'"},
        {"effects", "ability", "sord", "'sword'"},   {"dashes", "ability", "sord", "'sword'"},
        {"cooldowns", "ability", "sord", "'sword'"}, {"ammo", "pool", "shell", "'shells'"},
        {"buttons", "ability", "sord", "'sword'"},   {"shots", "ability", "sord", "'sword'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        orr_state *state = orr_world_save(s->world);
        const orr_schema *table = orr_state_schema_find(cases[i][0]);
        orr_error error;
        cr_assert(orr_state_set(state, table, 0, orr_schema_find(table, cases[i][1]),
                                (orr_value){ORR_TEXT, .text = cases[i][2]}, &error));
        cr_assert_null(orr_world_restore(orr_world_config(s->world), state, &error));
        cr_assert(strstr(error.message, cases[i][3]), "%s", error.message);
        orr_state_destroy(state);
    }
}

Test(bodies, older_rules_refuse_them) {
    stage *s = stage_empty("revision=2");
    stage_do(s, "join; set_ship ship=1 speed=2");
    const char *commands[] = {"set bodies.a.hp=1", "join body=", "set_ship ship=1 weapon=", "input ship=1 action3=true",
                              "use ship=1 ability=a"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        cr_assert(strstr(stage_refuse(s, "%s", commands[i]).message, "revision 3"));
}

Test(bodies, a_walker_that_leans_on_a_wall_or_on_another_gives_one_event) {
    stage *s = one("knight", "bodies.knight.solid=true bodies.knight.restitution=0");
    stage_queue(s, "add_terrain layer=wall x=2100 y=2000 hx=10 hy=99; input ship=1 move_x=127");
    stage_step(s, 90);
    assert_int(stage_count_events(s, ORR_EVENT_BOUNCE), 1);
    stage_add_ship(s, 1900, 2000);
    stage_queue(s, "input ship=1 move_x=-127; input ship=2 move_x=127");
    stage_step(s, 90);
    assert_int(stage_count_events(s, ORR_EVENT_BUMP), 1);
}

Test(bodies, a_ball_that_a_walker_pins_to_a_wall_gives_no_more_events) {
    stage *s =
        one("knight", "bodies.knight.solid=true bodies.knight.mass=6 actors.ball.move=roll actors.ball.blocked=true");
    stage_queue(s, "add_terrain layer=wall x=2150 y=2000 hx=10 hy=99; spawn_actor type=ball x=2060 y=2000; input "
                   "ship=1 move_x=127");
    stage_step(s, 90);
    cr_assert_geq(stage_count_events(s, ORR_EVENT_BUMP), 2);
    stage_step(s, 90);
    assert_int(stage_count_events(s, ORR_EVENT_BUMP), 0);
}
