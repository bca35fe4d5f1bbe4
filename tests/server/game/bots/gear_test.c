/* How the pilots use bodies and abilities that they know nothing about. */
#include "base/vector.h"
#include "tests/server/game/bots/flight.h"

TestSuite(gear, .timeout = TIMEOUT_S);

#define BODY "ship.body=b bodies.b.move=walk bodies.b.max_speed=170 "
#define KART "ship.body=b bodies.b.move=drive bodies.b.max_speed=500 bodies.b.thrust=600 bodies.b.turn_rate=3 "
#define SWORD "bodies.b.weapon=a abilities.a.reach=60 abilities.a.cooldown_s=0.4 abilities.a.damage=35 "
#define SHOT "bodies.b.weapon=a abilities.a.shots=1 abilities.a.cooldown_s=0.5 abilities.a.damage=10 "
#define DASH "bodies.b.ability3=dash abilities.dash.dash_speed=700 abilities.dash.cooldown_s=0.9 "
#define SELF "bodies.b.ability4=self abilities.self.self_effect=e abilities.self.cooldown_s=0.9 "
#define ORCS "actors.orc.move=chase actors.orc.hp=60 actors.orc.speed=60 actors.orc.contact_damage=10 "
#define POST "actors.post.hp=100 "
#define TURRET "actors.gun.fire_rate=1 actors.gun.hp=1e6 actors.gun.damage=1 actors.gun.bullet_speed=500 "

static double hull(const flight *f) {
    return stage_ship(f->stage, 1).ship.hp;
}

Test(gear, a_sword_kills_a_pack_on_any_body_and_is_seldom_swung_at_air) {
    static const char *const settings[] = {BODY SWORD ORCS, KART SWORD ORCS, "ship.body=b " SWORD ORCS};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        flight f = solo(settings[i]);
        for (int k = 0; k < 6; k++)
            stage_queue(f.stage, "spawn_actor type=orc x=%g y=%g", 3200 + 400 * cos(k), 2000 + 400 * sin(k));
        fly(&f, 30 * SECOND);
        assert_int(f.events[ORR_EVENT_ACTOR_DIED], 6);
        assert_int(f.events[ORR_EVENT_DEATH], 0);
        cr_assert_leq(f.events[ORR_EVENT_USE], 16, "%zu swings for 12 hits", f.events[ORR_EVENT_USE]);
        flight_end(&f);
    }
}

Test(gear, a_sword_hunts_down_a_ship_and_a_dash_gets_there_sooner) {
    int64_t ticks[2];
    for (int dashes = 0; dashes < 2; dashes++) {
        flight f = solo(dashes ? BODY SWORD DASH "ship.pvp=true" : BODY SWORD "ship.pvp=true");
        stage_queue(f.stage, "join ship=2; place_ship ship=2 x=3600 y=2000");
        cr_assert(fly_until(&f, ORR_EVENT_DEATH, 6 * SECOND));
        ticks[dashes] = orr_world_tick(f.stage->world);
        flight_end(&f);
    }
    cr_assert_lt(ticks[1], ticks[0] - SECOND / 4);
}

Test(gear, a_kart_and_a_walker_reach_a_zone_among_terrain_and_stay) {
    for (int i = 0; i < 8; i++) {
        flight f = solo(i % 2 ? KART : BODY);
        vec2 way = {cos(i * 0.9), sin(i * 0.9)}, goal = {3000 + 1200 * way.x, 2000 + 1200 * way.y};
        stage_queue(f.stage, "add_zone x=%g y=%g radius=150 visible=true", goal.x, goal.y);
        stage_queue(f.stage, "add_terrain x=%g y=%g radius=120", 3000 + 300 * way.x, 2000 + 300 * way.y);
        stage_queue(f.stage, "add_terrain x=%g y=%g verts=-99,-99/99,-99/99,99/-99,99", 3000 + 750 * way.x,
                    2000 + 750 * way.y);
        fly(&f, (i % 2 ? 8 : 12) * SECOND);
        for (int k = 0; k < 5; k++) {
            cr_assert_lt(distance_to(&f, goal.x, goal.y), 150, "case %d", i);
            fly(&f, SECOND);
        }
        flight_end(&f);
    }
}

Test(gear, a_wide_body_goes_round_a_gap_that_others_would_pass) {
    flight f = solo("bodies.giant.radius=60");
    stage_queue(f.stage, "set_ship ship=1 body=giant; add_zone x=3800 y=2000 radius=50 visible=true;"
                         "add_terrain x=3400 y=1900 radius=60; add_terrain x=3400 y=2100 radius=60");
    cr_assert(fly_until(&f, ORR_EVENT_ENTER, 5 * SECOND));
    flight_end(&f);
}

Test(gear, a_kart_turns_to_shoot_what_is_behind_it_and_collects_what_is_beside_it) {
    flight f = solo(KART SHOT POST "actors.coin.collectable=true");
    stage_queue(f.stage, "spawn_actor type=post x=2600 y=2000 hp=40");
    cr_assert(fly_until(&f, ORR_EVENT_ACTOR_DIED, 8 * SECOND));
    cr_assert_leq(f.events[ORR_EVENT_USE], 6);
    for (int i = 0; i < 8; i++) {
        orr_entity kart = stage_ship(f.stage, 1);
        stage_queue(f.stage, "spawn_actor type=coin x=%g y=%g", kart.x + 70 * cos(i), kart.y + 70 * sin(i));
        cr_assert(fly_until(&f, ORR_EVENT_TOUCH, 5 * SECOND), "coin %d", i);
    }
    flight_end(&f);
}

static double damage_from_turret(const char *settings) {
    flight f = solo(settings);
    stage_queue(f.stage, "spawn_actor type=gun x=3400 y=2000; add_zone x=3000 y=2000 radius=20 visible=true");
    fly(&f, 30 * SECOND);
    double damage = 100 - hull(&f);
    flight_end(&f);
    return damage;
}

Test(gear, a_dash_or_a_shield_saves_one_that_is_too_slow_to_dodge) {
    cr_assert_gt(damage_from_turret(BODY TURRET "bodies.b.max_speed=5"), 25);
    cr_assert_lt(damage_from_turret(BODY TURRET DASH "bodies.b.max_speed=5"), 5);
    cr_assert_lt(
        damage_from_turret(BODY TURRET SELF "bodies.b.max_speed=5 effects.e.shield=true effects.e.seconds=0.4"), 5);
}

Test(gear, it_backs_off_to_reload_and_then_finishes_the_job) {
    flight f = solo(BODY SHOT POST "abilities.a.magazine=2 abilities.a.reload_s=2 abilities.a.bullet_life_s=0.1");
    stage_queue(f.stage, "spawn_actor type=post x=3400 y=2000 hp=60");
    for (int i = 0; i < 2; i++) cr_assert(fly_until(&f, ORR_EVENT_USE, 3 * SECOND));
    cr_assert_lt(distance_to(&f, 3400, 2000), 135);
    fly(&f, 3 * SECOND / 2);
    cr_assert_gt(distance_to(&f, 3400, 2000), 200);
    cr_assert(fly_until(&f, ORR_EVENT_ACTOR_DIED, 10 * SECOND));
    cr_assert_leq(f.events[ORR_EVENT_USE], 7);
    flight_end(&f);
}

Test(gear, ammunition_is_not_spent_on_rocks_and_with_none_left_it_draws_its_sword) {
    flight f = solo(BODY SHOT POST "abilities.a.ammo=shells bodies.b.ability2=sword abilities.sword.reach=60 "
                                   "abilities.sword.damage=35 abilities.sword.cooldown_s=0.4");
    stage_queue(f.stage, "give_ammo ship=1 ammo=shells amount=3; spawn_asteroid x=3000 y=2200 vx=0 vy=0");
    fly(&f, SECOND);
    assert_int(f.events[ORR_EVENT_USE], 0);
    stage_queue(f.stage, "place_ship ship=1 x=3000 y=2000; spawn_actor type=post x=3500 y=2000");
    cr_assert(fly_until(&f, ORR_EVENT_ACTOR_DIED, 8 * SECOND));
    cr_assert_str_eq(stage_event(f.stage, ORR_EVENT_ACTOR_DIED, 0).ability, "sword");
    assert_int(orr_world_ammo(f.stage->world, 1, "shells"), 0);
    flight_end(&f);
}

Test(gear, a_slow_shot_on_an_action_button_is_led_by_its_own_speed) {
    flight f =
        solo("ship.body=b ship.thrust=0 ship.damage=0 bodies.b.ability1=a abilities.a.shots=1 abilities.a.damage=10 "
             "abilities.a.bullet_speed=300 abilities.a.bullet_life_s=2 abilities.a.cooldown_s=1.9 "
             "actors.duck.move=drift");
    stage_queue(f.stage, "spawn_actor type=duck x=3300 y=1800 vy=150");
    cr_assert(fly_until(&f, ORR_EVENT_ACTOR_DIED, 2 * SECOND));
    assert_int(f.events[ORR_EVENT_USE], 1);
    flight_end(&f);
}

Test(gear, a_rocket_is_held_while_its_blast_would_catch_a_friend) {
    flight f =
        solo(BODY SHOT POST "abilities.a.blast_radius=120 bodies.b.max_speed=0 ship.pvp=true ship.friendly_fire=true");
    stage_queue(f.stage, "set_ship ship=1 team=1; join ship=2 team=1; place_ship ship=2 x=3400 y=2110;"
                         "spawn_actor type=post x=3400 y=2000");
    cr_assert_not(fly_until(&f, ORR_EVENT_USE, 2 * SECOND));
    stage_queue(f.stage, "place_ship ship=2 x=3400 y=2300");
    cr_assert(fly_until(&f, ORR_EVENT_BLAST, 2 * SECOND));
    flight_end(&f);
}

Test(gear, a_nova_is_saved_for_a_crowd) {
    flight f = solo(BODY ORCS "bodies.b.max_speed=0 ship.damage=0 bodies.b.ability1=nova abilities.nova.reach=170 "
                              "abilities.nova.arc=6.3 abilities.nova.damage=99 abilities.nova.cooldown_s=10");
    stage_queue(f.stage, "spawn_actor type=orc x=3080 y=2000 speed=0");
    cr_assert_not(fly_until(&f, ORR_EVENT_USE, SECOND));
    stage_queue(f.stage, "spawn_actor type=orc x=2920 y=2000 speed=0; spawn_actor type=orc x=3000 y=2080 speed=0");
    fly(&f, SECOND);
    assert_int(f.events[ORR_EVENT_ACTOR_DIED], 3);
    flight_end(&f);
}

Test(gear, an_effect_on_itself_is_used_when_it_helps_and_not_before) {
    static const char *const cases[][2] = {
        {BODY SELF POST "effects.e.hp_per_s=40", "hurt ship=1 amount=50"},
        {BODY SELF ORCS "effects.e.damage=2", "spawn_actor type=orc x=3300 y=2000"},
        {BODY SELF POST "effects.e.speed=2", "place_ship ship=1 x=1000 y=2000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        flight f = solo(cases[i][0]);
        stage_queue(f.stage, "add_zone x=3000 y=2000 radius=20 visible=true");
        cr_assert_not(fly_until(&f, ORR_EVENT_USE, 2 * SECOND), "%s", cases[i][0]);
        stage_queue(f.stage, "%s", cases[i][1]);
        cr_assert(fly_until(&f, ORR_EVENT_USE, SECOND), "%s", cases[i][0]);
        flight_end(&f);
    }
}

Test(gear, a_ball_is_no_enemy_but_an_actor_with_a_sword_is) {
    flight f = solo("actors.ball.move=roll actors.knight.weapon=a abilities.a.reach=60 abilities.a.damage=10 "
                    "actors.knight.move=chase actors.knight.hp=300");
    stage_queue(f.stage, "spawn_actor type=ball x=3100 y=2000");
    for (int i = 0; i < SECOND; i++) {
        fly(&f, 1);
        cr_assert_not(stage_ship(f.stage, 1).ship.input.fire);
    }
    stage_queue(f.stage, "place_ship ship=1 x=3000 y=2000; spawn_actor type=knight x=2800 y=2000");
    cr_assert(fly_until(&f, ORR_EVENT_ACTOR_DIED, 20 * SECOND));
    assert_real(hull(&f), 100);
    flight_end(&f);
}

Test(gear, every_command_is_valid_with_odd_gear) {
    static const char *const settings[] = {
        BODY DASH "bodies.b.weapon=",
        KART DASH SHOT "bodies.b.thrust=0 abilities.a.bullet_speed=0 abilities.dash.dash_s=0",
        KART SWORD SELF "effects.e.speed=0 effects.e.shield=true bodies.b.turn_rate=0",
        BODY SHOT SELF "effects.e.speed=1000 bodies.b.max_speed=1000000 abilities.a.spread=6.3 abilities.a.homing=1000",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        flight f = flight_start(stage_default("ship.pvp=true world.width=1024 world.height=1024 ring.count=20 "
                                              "terrain.pieces=2 terrain.floaters=0 %s",
                                              settings[i]),
                                4, i);
        fly(&f, 600);
        assert_int(stage_count(f.stage, ORR_SHIP), 4);
        flight_end(&f);
    }
}
