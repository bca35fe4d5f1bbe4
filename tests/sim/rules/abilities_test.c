/* Abilities: their costs, shots, strikes and dashes. */
#include "tests/support/world.h"

TestSuite(abilities, .timeout = TIMEOUT_S);

/* Ship 1 walks, at (1000, 1000) and facing right. Its weapon is `a`. Posts do not move when they are knocked. */
static stage *armed(const char *settings) {
    stage *s = stage_empty("ship.body=hero bodies.hero.move=walk bodies.hero.weapon=a abilities.a.cooldown_s=0.5 "
                           "actors.post.hp=1000 actors.post.radius=10 ship.pvp=true %s",
                           settings);
    stage_add_ship(s, 1000, 1000);
    return s;
}

static size_t uses_in(stage *s, int64_t ticks) {
    stage_step(s, ticks);
    return stage_count_events(s, ORR_EVENT_USE);
}

static double harm_to(const stage *s, int64_t post) {
    return 1000 - stage_entity(s, ORR_ACTOR, post).actor.hp;
}

static void fire_once(stage *s, int64_t ticks) {
    stage_queue(s, "use ship=1 ability=a");
    stage_step(s, ticks);
}

Test(abilities, each_button_repeats_its_ability_and_gives_one_button_event) {
    for (int button = 1; button <= 4; button++) {
        stage *s = armed("");
        stage_queue(s, "set_ship ship=1 weapon= ability%d=a; input ship=1 fire=true action%d=true", button, button);
        assert_int(uses_in(s, 61), 3);
        assert_int(stage_event(s, ORR_EVENT_USE, 2).tick - stage_event(s, ORR_EVENT_USE, 1).tick, 30);
        assert_int(stage_count_events(s, ORR_EVENT_BUTTON), 1);
        assert_int(stage_event(s, ORR_EVENT_BUTTON, 0).amount, button);
        assert_int(stage_count(s, ORR_BULLET), 0);
    }
}

Test(abilities, multipliers_on_fire_rate_reach_only_the_weapon) {
    stage *s = armed("abilities.b.cooldown_s=0.5 bodies.hero.ability1=b");
    stage_queue(s, "set_ship ship=1 fire_rate=4; input ship=1 fire=true");
    assert_int(uses_in(s, 60), 8);
    stage_queue(s, "input ship=1 action1=true");
    assert_int(uses_in(s, 60), 2);
}

Test(abilities, a_magazine_reloads_when_it_is_empty_and_each_use_takes_ammunition) {
    stage *s = armed("abilities.a.magazine=2 abilities.a.reload_s=2 abilities.a.ammo=shells");
    stage_queue(s, "input ship=1 fire=true");
    assert_int(uses_in(s, 100), 0);
    stage_queue(s, "give_ammo ship=1 ammo=shells amount=2; give_ammo ship=1 ammo=shells amount=3");
    assert_int(uses_in(s, 1000), 5);
    const int64_t ticks[] = {0, 30, 150, 180, 300};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) assert_int(stage_event(s, ORR_EVENT_USE, i).tick, 101 + ticks[i]);
    assert_int(orr_world_ammo(s->world, 1, "shells"), 0);
}

Test(abilities, two_that_share_a_pool_cannot_both_take_its_last) {
    stage *s = armed("abilities.a.ammo=mana abilities.b.ammo=mana bodies.hero.ability3=b");
    stage_queue(s, "give_ammo ship=1 ammo=mana; input ship=1 fire=true action3=true");
    assert_int(uses_in(s, 5), 1);
}

Test(abilities, cooldowns_and_reloads_run_on_through_a_swap_and_a_death) {
    stage *s = armed("abilities.a.cooldown_s=1 abilities.a.magazine=3 abilities.a.reload_s=2 ship.respawn_s=0");
    stage_do(s, "input ship=1 fire=true action1=true");
    stage_do(s, "set_ship ship=1 body=");
    stage_queue(s, "set_ship ship=1 ability1=a ability2=a");
    assert_int(stage_await(s, ORR_EVENT_USE, 100), 59);
    stage_queue(s, "hurt ship=1 amount=100");
    assert_int(stage_await(s, ORR_EVENT_USE, 200), 120);
    assert_int(stage_field(s, "cooldowns", 1, "spent"), 1);
}

Test(abilities, a_shorter_cooldown_or_a_smaller_magazine_applies_at_once) {
    stage *s = armed("abilities.a.cooldown_s=100 abilities.a.magazine=9 abilities.a.reload_s=1");
    stage_do(s, "input ship=1 fire=true");
    stage_queue(s, "set abilities.a.cooldown_s=0.1");
    assert_int(stage_await(s, ORR_EVENT_USE, 100), 6);
    stage_queue(s, "set abilities.a.magazine=1");
    assert_int(stage_await(s, ORR_EVENT_USE, 100), 61);
}

Test(abilities, a_ship_that_takes_a_leavers_id_gets_nothing_of_its) {
    stage *s = armed("abilities.a.ammo=shells abilities.a.dash_speed=500");
    stage_do(s, "give_ammo ship=1 ammo=shells amount=9; input ship=1 fire=true");
    stage_do(s, "leave ship=1; join ship=1");
    cr_assert(orr_world_ammo(s->world, 1, "shells") == 0 && !stage_ship(s, 1).ship.dashing);
    stage_queue(s, "give_ammo ship=1 ammo=shells; input ship=1 fire=true");
    assert_int(uses_in(s, 1), 1);
}

Test(abilities, any_ability_cuts_the_join_shield) {
    stage *s = armed("ship.join_shield_s=30 ship.shield_s=0 bodies.hero.ability4=a");
    cr_assert(stage_ship(s, 1).ship.shielded);
    stage_do(s, "input ship=1 action4=true");
    cr_assert_not(stage_ship(s, 1).ship.shielded);
}

Test(abilities, shots_fill_the_spread_and_stray_as_the_hash_says) {
    stage *s =
        armed("abilities.a.shots=6 abilities.a.spread=0.6 abilities.a.jitter=0.04 ship.bullet_speed=100 ship.damage=7");
    stage_queue(s, "input ship=1 fire=true");
    stage_step(s, 31);
    orr_ability ability;
    cr_assert(orr_ability_at(orr_world_config(s->world), 1, &ability));
    double last = 0;
    for (int64_t i = 0; i < 12; i++) {
        orr_entity shot = stage_entity(s, ORR_BULLET, i + 1);
        double angle = atan2(shot.vy, shot.vx), stray = angle - (-0.25 + 0.1 * (double)(i % 6));
        assert_real(angle, orr_shot_angle(&ability, 1, 1 + i / 6, i % 6));
        cr_assert(fabs(stray) <= 0.04 && fabs(stray - last) > 1e-6 && shot.bullet.ability == 1);
        assert_real(hypot(shot.vx, shot.vy), 100);
        assert_real(stage_field(s, "bullets", i + 1, "damage"), 7);
        last = stray;
    }
}

Test(abilities, a_shot_pierces_so_many_and_hits_each_once_at_any_speed) {
    for (int speed = 100; speed <= 100000; speed *= 10) {
        stage *s = armed("abilities.a.shots=1 abilities.a.pierce=2 abilities.a.bullet_life_s=9");
        for (int i = 4; i >= 1; i--) stage_queue(s, "spawn_actor type=post x=%d y=1000", 1000 + 50 * i);
        stage_do(s, "set abilities.a.bullet_speed=%d", speed);
        fire_once(s, 200);
        assert_int(stage_count_events(s, ORR_EVENT_HIT), 3);
        for (size_t i = 0; i < 3; i++) assert_int(stage_event(s, ORR_EVENT_HIT, i).target, 4 - i);
    }
}

Test(abilities, a_shot_does_not_hit_again_what_it_has_thrown_ahead_of_itself) {
    stage *s = armed("abilities.a.shots=1 abilities.a.pierce=9 abilities.a.bullet_speed=200 abilities.a.knockback=900");
    stage_do(s, "spawn_actor type=post x=1040 y=1000");
    fire_once(s, 60);
    assert_real(harm_to(s, 1), 10);
    cr_assert_gt(stage_entity(s, ORR_ACTOR, 1).x, 1100);
}

Test(abilities, a_shot_hits_each_of_a_heap_once_though_it_throws_them_or_homes) {
    for (int homes = 0; homes < 2; homes++) {
        stage *s =
            armed("abilities.a.shots=1 abilities.a.pierce=99 abilities.a.bullet_speed=300 abilities.a.bullet_life_s=3");
        stage_do(s, "set abilities.a.%s", homes ? "homing=40" : "knockback=900");
        for (int i = 0; i < 3; i++) stage_queue(s, "spawn_actor type=post x=%d y=%d", 1100 + 5 * i, 995 + 5 * i);
        fire_once(s, 200);
        for (int post = 1; post <= 3; post++) assert_real(harm_to(s, post), 10);
    }
}

Test(abilities, a_wide_shot_hits_each_once_of_more_than_it_remembers) {
    stage *s =
        armed("abilities.a.shots=1 abilities.a.pierce=99 abilities.a.bullet_speed=300 abilities.a.bullet_radius=50");
    for (int i = 0; i < 40; i++) stage_queue(s, "spawn_actor type=post x=%d y=1000", 1040 + i);
    fire_once(s, 60);
    for (int post = 1; post <= 40; post++) assert_real(harm_to(s, post), 10);
}

Test(abilities, a_shot_that_rebounds_hits_again_what_it_had_left_but_not_what_it_is_still_in) {
    for (int at_wall = 0; at_wall < 2; at_wall++) {
        stage *s = armed("abilities.a.shots=1 abilities.a.pierce=9 abilities.a.bounces=1 abilities.a.bullet_speed=500");
        stage_do(
            s, "add_terrain layer=wall x=1210 y=1000 hx=10 hy=99 stops_bullets=true; spawn_actor type=post x=%d y=1000",
            at_wall ? 1195 : 1100);
        fire_once(s, 60);
        assert_real(harm_to(s, 1), at_wall ? 10 : 20);
    }
}

Test(abilities, a_homing_shot_does_not_go_for_a_ball) {
    stage *s = armed("abilities.a.shots=1 abilities.a.homing=9 abilities.a.bullet_speed=300 actors.ball.move=roll");
    stage_do(s, "spawn_actor type=ball x=1100 y=1100; spawn_actor type=post x=1100 y=850");
    fire_once(s, 60);
    assert_real(harm_to(s, 2), 10);
}

Test(abilities, the_hits_of_one_tick_are_bounded) {
    stage *s = armed("abilities.a.shots=256 abilities.a.bounces=1000 abilities.a.bullet_speed=1e7");
    stage_do(s, "add_terrain layer=wall x=1060 y=1000 hx=10 hy=900 stops_bullets=true; "
                "add_terrain layer=wall x=940 y=1000 hx=10 hy=900 stops_bullets=true");
    for (int tick = 0; tick < 2; tick++) {
        fire_once(s, 1);
        assert_int(stage_count_events(s, ORR_EVENT_HIT), 65536);
        assert_int(stage_count(s, ORR_BULLET), 0);
    }
}

Test(abilities, a_wide_shot_hits_what_it_grazes_but_not_through_cover) {
    stage *s = armed("abilities.a.shots=1 abilities.a.bullet_radius=30 abilities.a.pierce=9");
    stage_do(
        s,
        "spawn_actor type=post x=1200 y=1039; spawn_actor type=post x=1300 y=1041; spawn_actor type=post x=1400 y=965; "
        "add_terrain layer=wall x=1400 y=985 hx=100 hy=1 stops_bullets=true");
    fire_once(s, 30);
    cr_assert(harm_to(s, 1) == 10 && harm_to(s, 2) == 0 && harm_to(s, 3) == 0);
}

Test(abilities, a_shot_bounces_off_cover_as_in_a_mirror_and_then_ends_there) {
    stage *s = armed("abilities.a.shots=1 abilities.a.bounces=2 abilities.a.bullet_speed=15000");
    stage_do(s, "add_terrain layer=wall x=1060 y=1000 hx=10 hy=900 stops_bullets=true; "
                "add_terrain layer=wall x=940 y=1000 hx=10 hy=900 stops_bullets=true");
    stage_do(s, "use ship=1 ability=a angle=%.17g", atan2(3, 4));
    orr_entity shot = stage_entity(s, ORR_BULLET, 1);
    assert_near(shot.x, 1000, 0.01);
    assert_real(shot.y, 1150);
    assert_real(shot.vx, 12000);
    stage_step(s, 1);
    assert_int(stage_count(s, ORR_BULLET), 0);
    assert_near(stage_event(s, ORR_EVENT_HIT, 0).x, 1050, 0.01);
}

Test(abilities, a_homing_shot_turns_at_its_rate_towards_the_nearest_thing_that_it_can_hurt) {
    stage *s =
        armed("abilities.a.shots=1 abilities.a.homing=3 abilities.a.bullet_speed=300 abilities.a.bullet_life_s=5");
    stage_do(s,
             "set_ship ship=1 team=1; spawn_actor type=post x=1100 y=900 team=1; spawn_actor type=post x=1100 y=1300; "
             "spawn_actor type=post x=1100 y=600");
    fire_once(s, 2);
    assert_real(atan2(stage_entity(s, ORR_BULLET, 1).vy, stage_entity(s, ORR_BULLET, 1).vx), 0.1);
    stage_await(s, ORR_EVENT_HIT, 200);
    assert_int(stage_event(s, ORR_EVENT_HIT, 0).target, 2);
}

Test(abilities, a_shot_blasts_where_it_ends_and_hurts_each_thing_once) {
    stage *s = armed("abilities.a.shots=1 abilities.a.blast_radius=90 abilities.a.damage=40 abilities.a.knockback=300");
    stage_do(
        s,
        "spawn_actor type=post x=1050 y=1000; spawn_actor type=post x=1040 y=1099; spawn_actor type=post x=1040 y=899");
    fire_once(s, 2);
    cr_assert(harm_to(s, 1) == 40 && harm_to(s, 2) == 40 && harm_to(s, 3) == 0 && stage_ship(s, 1).ship.hp == 100);
    assert_real(stage_field(s, "actors", 2, "drive_y"), 300);
    stage_queue(s, "use ship=1 ability=a angle=1.5707963267948966");
    assert_int(stage_await(s, ORR_EVENT_BLAST, 100), 60);
    assert_real(stage_event(s, ORR_EVENT_BLAST, 0).y, 2200);
}

Test(abilities, a_strike_hits_each_circle_in_its_arc_once_and_not_through_cover) {
    stage *s = armed("abilities.a.reach=60 abilities.a.arc=3.141592653589793 abilities.a.damage=35");
    const int places[][3] = {{69, 0, 35}, {45, 56, 0}, {-9, 50, 35}, {-11, 25, 0}, {-40, 0, 0}, {20, -50, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        stage_queue(s, "spawn_actor type=post x=%d y=%d", 1000 + places[i][0], 1000 + places[i][1]);
    stage_do(s, "add_terrain layer=wall x=1010 y=975 hx=9 hy=1 stops_bullets=true; input ship=1 fire=true");
    for (size_t i = 0; i < COUNT_OF(places); i++) assert_real(harm_to(s, (int64_t)i + 1), places[i][2]);
    orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
    cr_assert(hit.ship == 1 && hit.other == 0 && hit.x == 1059 && hit.nx == -1);
    cr_assert_str_eq(hit.ability, "a");
}

Test(abilities, two_ships_that_strike_in_one_tick_both_land) {
    stage *s = armed("abilities.a.reach=60 abilities.a.arc=6.3 abilities.a.damage=100");
    stage_add_ship(s, 1050, 1000);
    stage_do(s, "input ship=1 fire=true; input ship=2 fire=true");
    for (size_t i = 0; i < 2; i++) {
        orr_event death = stage_event(s, ORR_EVENT_DEATH, i);
        cr_assert(death.cause == ORR_CAUSE_STRIKE && death.other == 3 - death.ship);
        cr_assert_str_eq(death.ability, "a");
    }
}

#define KICK "abilities.a.reach=40 abilities.a.knockback=500 actors.ball.move=roll actors.ball.drag=1 "

Test(abilities, a_strike_kicks_a_ball_along_its_aim) {
    stage *s = armed(KICK);
    stage_do(s, "spawn_actor type=ball x=1032 y=1024; input ship=1 fire=true");
    stage_step(s, 1);
    assert_real(stage_entity(s, ORR_ACTOR, 1).vx, 500);
    assert_real(stage_entity(s, ORR_ACTOR, 1).vy, 0);
}

Test(abilities, a_strike_all_round_kicks_a_ball_away_and_hurts_nobody) {
    stage *s = armed(KICK "abilities.a.arc=6.3");
    stage_do(s, "spawn_actor type=ball x=1032 y=1024; spawn_actor type=post x=1040 y=990; input ship=1 fire=true");
    stage_step(s, 1);
    orr_entity ball = stage_entity(s, ORR_ACTOR, 1);
    assert_real(ball.vx, 400);
    assert_real(ball.vy, 300);
    cr_assert(ball.actor.last_ship == 1 && harm_to(s, 2) == 0);
}

#define DASH "abilities.a.dash_speed=6000 abilities.a.dash_s=0.1"

Test(abilities, a_dash_starts_in_the_tick_of_its_press_along_the_stick_or_else_the_heading) {
    stage *s = armed(DASH);
    stage_do(s, "input ship=1 fire=true move_y=5");
    cr_assert(stage_ship(s, 1).y == 1100 && stage_ship(s, 1).ship.dashing);
    stage_queue(s, "input ship=1 move_x=-127");
    stage_step(s, 5);
    cr_assert(stage_ship(s, 1).x == 1000 && stage_ship(s, 1).y == 1600 && !stage_ship(s, 1).ship.dashing);
    assert_real(stage_ship(s, 1).vy, 300);
    stage_queue(s, "input ship=1 fire=true");
    stage_await(s, ORR_EVENT_USE, 60);
    assert_real(stage_ship(s, 1).vx, 6000);
}

Test(abilities, a_dash_outlasts_a_change_of_body_or_tunable_and_stops_at_a_wall) {
    const char *changes[] = {"set_ship ship=1 body=", "set_ship ship=1 weapon=", "set abilities.a.dash_speed=0",
                             "set abilities.A.shots=1"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        stage *s = armed(DASH);
        stage_do(s, "add_terrain layer=wall x=1450 y=1000 hx=0.5 hy=900; input ship=1 fire=true");
        stage_do(s, "input ship=1; %s", changes[i]);
        s = stage_copy(s);
        stage_step(s, 30);
        assert_near(stage_ship(s, 1).x, 1435.5, 0.01);
    }
}

Test(abilities, death_ends_a_dash) {
    stage *s = armed(DASH);
    stage_do(s, "input ship=1 fire=true");
    stage_do(s, "input ship=1; hurt ship=1 amount=100; respawn ship=1 x=500 y=500");
    assert_real(stage_ship(s, 1).x, 500);
}

Test(abilities, an_actor_uses_its_weapon_in_range_with_a_magazine_and_no_ammunition) {
    stage *s = armed(
        "actors.orc.weapon=a abilities.a.reach=60 abilities.a.damage=1 abilities.a.ammo=shells abilities.a.magazine=2 "
        "abilities.a.reload_s=2 ship.pvp=false");
    stage_queue(s, "spawn_actor type=orc x=1075 y=1000; spawn_actor type=orc x=1000 y=1073");
    assert_int(uses_in(s, 151), 3);
    cr_assert(stage_event(s, ORR_EVENT_USE, 2).target == 2 && stage_event(s, ORR_EVENT_USE, 2).dy == -1);
    assert_real(stage_ship(s, 1).ship.hp, 97);
}

Test(abilities, use_makes_an_actor_dash_at_its_quarry_with_no_cooldown) {
    stage *s = armed(DASH);
    stage_queue(s, "spawn_actor type=post x=1000 y=3000; use actor=1 ability=a; use actor=1 ability=a");
    assert_int(uses_in(s, 6), 2);
    assert_real(stage_entity(s, ORR_ACTOR, 1).y, 2400);
    assert_real(stage_field(s, "actors", 1, "drive_y"), -100);
}
