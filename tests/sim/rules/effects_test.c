/* Effects on ships and actors. */
#include "tests/support/world.h"

TestSuite(effects, .timeout = TIMEOUT_S);

enum { BOOST, DODGE, POISON, SLOW };

static stage *one_of_each(const char *settings) {
    stage *s =
        stage_empty("ship.body=hero bodies.hero.move=walk bodies.hero.max_speed=100 ship.pvp=true "
                    "effects.boost.speed=2 effects.boost.damage=3 effects.boost.fire_rate=2 effects.dodge.shield=true "
                    "effects.poison.seconds=3 effects.poison.hp_per_s=-5 effects.slow.speed=0.25 actors.orc.hp=100 %s",
                    settings);
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "spawn_actor type=orc x=2000 y=1000");
    return s;
}

Test(effects, one_does_its_whole_harm_in_its_time_and_giving_it_again_only_renews_it) {
    stage *s = one_of_each("");
    stage_queue(s, "add_effect ship=1 effect=poison; add_effect actor=1 effect=poison");
    stage_step(s, 60);
    assert_int(orr_world_effect(s->world, ORR_ACTOR, 1, POISON), 120);
    stage_queue(s, "add_effect ship=1 effect=poison; add_effect ship=1 effect=poison seconds=1");
    stage_step(s, 179);
    assert_int(stage_ship(s, 1).ship.effects, 1 << POISON);
    stage_step(s, 60);
    assert_real(stage_ship(s, 1).ship.hp, 80);
    assert_real(stage_entity(s, ORR_ACTOR, 1).actor.hp, 85);
    assert_int(stage_ship(s, 1).ship.effects, 0);
    stage_queue(s, "set effects.poison.hp_per_s=50; add_effect ship=1 effect=poison; add_effect actor=1 effect=poison");
    stage_step(s, 60);
    cr_assert(stage_ship(s, 1).ship.hp == 100 && stage_entity(s, ORR_ACTOR, 1).actor.hp == 100);
}

Test(effects, different_ones_multiply_until_one_is_removed) {
    stage *s = one_of_each("actors.orc.move=chase actors.orc.agility=1000");
    stage_queue(s, "add_effect ship=1 effect=boost; add_effect ship=1 effect=slow; add_effect actor=1 effect=slow; "
                   "input ship=1 move_x=127");
    stage_step(s, 10);
    cr_assert(stage_ship(s, 1).vx == 50 && fabs(stage_entity(s, ORR_ACTOR, 1).vx + 25) < 1e-6);
    stage_queue(s, "remove_effect ship=1 effect=slow; remove_effect actor=1 effect=slow; set effects.aaa.speed=9");
    stage_step(s, 10);
    cr_assert(stage_ship(s, 1).vx == 200 && fabs(stage_entity(s, ORR_ACTOR, 1).vx + 100) < 1e-6);
}

Test(effects, damage_and_fire_rate_reach_the_gun_and_an_actors_volley) {
    stage *s = one_of_each("actors.orc.fire_rate=2 actors.orc.bullet_life_s=0");
    stage_queue(s, "add_effect ship=1 effect=boost; input ship=1 fire=true");
    stage_step(s, 30);
    assert_int(stage_count(s, ORR_BULLET), 6);
    assert_real(stage_field(s, "bullets", 1, "damage"), 30);
    s = one_of_each("actors.orc.fire_rate=2");
    stage_queue(s, "add_effect actor=1 effect=boost; set actors.orc.bullet_life_s=9");
    stage_step(s, 60);
    assert_int(stage_count(s, ORR_BULLET), 4);
    assert_real(stage_field(s, "bullets", 1, "damage"), 30);
}

Test(effects, a_shield_keeps_off_all_but_the_hurt_command) {
    stage *s = one_of_each("");
    stage_do(s, "add_effect ship=1 effect=dodge; add_effect actor=1 effect=dodge; add_effect ship=1 effect=poison; "
                "add_effect actor=1 effect=poison; blast x=1500 y=1000 radius=900; spawn_bullet x=1000 y=1000; "
                "spawn_bullet x=2000 y=1000; hurt ship=1; hurt actor=1");
    cr_assert(stage_ship(s, 1).ship.hp == 99 && stage_entity(s, ORR_ACTOR, 1).actor.hp == 99 &&
              stage_ship(s, 1).ship.shielded);
}

Test(effects, one_on_oneself_works_from_the_tick_of_the_press) {
    stage *s = one_of_each("abilities.roll.self_effect=dodge abilities.roll.cooldown_s=9 effects.dodge.seconds=0.1 "
                           "bodies.hero.ability1=roll");
    stage_queue(s, "input ship=1 action1=true; spawn_bullet x=1000 y=1000");
    assert_int(stage_await(s, ORR_EVENT_HIT, 60), 7);
}

Test(effects, a_kill_goes_to_the_giver_and_names_the_ability_unless_the_giver_has_left) {
    for (int leaves = 0; leaves < 2; leaves++) {
        stage *s = one_of_each("abilities.fang.reach=2000 abilities.fang.arc=6.3 abilities.fang.effect=poison "
                               "effects.poison.hp_per_s=-601");
        stage_add_ship(s, 1500, 1000);
        stage_do(s, "use ship=2 ability=fang");
        if (leaves) stage_do(s, "leave ship=2; join ship=2");
        stage_await(s, ORR_EVENT_DEATH, 60);
        orr_event death = stage_event(s, ORR_EVENT_DEATH, 0), died = stage_event(s, ORR_EVENT_ACTOR_DIED, 0);
        cr_assert(death.cause == ORR_CAUSE_EFFECT && death.other == (leaves ? 0 : 2) && died.ship == death.other);
        cr_assert_str_eq(death.ability, "fang");
        cr_assert_str_eq(died.ability, "fang");
        assert_int(stage_ship(s, 1).ship.effects, 0);
    }
}
