#include "tests/support/world.h"

TestSuite(adding, .timeout = TIMEOUT_S);

static stage *ship_and_actor(void) {
    stage *s = stage_empty("ship.drag=1 actors.crate.hp=100 actors.crate.move=drift");
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "spawn_actor type=crate x=2000 y=1000");
    return s;
}

Test(adding, every_hurt_and_heal_of_a_tick_counts_up_to_the_maximum) {
    stage *s = ship_and_actor();
    stage_do(s, "hurt ship=1 amount=45; hurt ship=1 amount=45; heal ship=1 amount=30; heal ship=1 amount=30");
    stage_do(s, "hurt actor=1 amount=45; hurt actor=1 amount=45; heal actor=1 amount=30; heal actor=1 amount=30");
    assert_real(stage_ship(s, 1).ship.hp, 70);
    assert_real(stage_entity(s, ORR_ACTOR, 1).actor.hp, 70);
    stage_do(s, "heal ship=1 amount=31; heal actor=1 amount=31");
    assert_real(stage_ship(s, 1).ship.hp, 100);
    assert_real(stage_entity(s, ORR_ACTOR, 1).actor.hp, 100);
    stage_do(s, "set_ship ship=1 hp=150; heal ship=1 amount=1; hurt actor=1 amount=100");
    assert_real(stage_ship(s, 1).ship.hp, 150);
    assert_int(stage_count_events(s, ORR_EVENT_ACTOR_DIED), 1);
}

Test(adding, pushes_add_up) {
    stage *s = ship_and_actor();
    stage_do(s, "push ship=1 vx=60; push ship=1 vx=30 vy=-5; push actor=1 vy=60; push actor=1 vy=60");
    assert_real(stage_ship(s, 1).vx, 90);
    assert_real(stage_ship(s, 1).vy, -5);
    assert_real(stage_entity(s, ORR_ACTOR, 1).y, 1002);
}

Test(adding, adjustments_add_up_and_stop_at_their_limits) {
    stage *s = ship_and_actor();
    stage_do(s, "adjust_ship ship=1 damage=0.5 max_hp=40; adjust_ship ship=1 damage=0.25 max_hp=40 speed=-3");
    assert_real(stage_field(s, "ships", 1, "damage"), 1.75);
    assert_real(stage_ship(s, 1).ship.speed, 0);
    assert_real(stage_ship(s, 1).ship.max_hp, 180);
    assert_real(stage_ship(s, 1).ship.hp, 100);
    stage_do(s, "adjust_ship ship=1 max_hp=-1000");
    cr_assert(stage_ship(s, 1).ship.alive && stage_ship(s, 1).ship.max_hp < 1);
    assert_real(stage_ship(s, 1).ship.hp, stage_ship(s, 1).ship.max_hp);
}

Test(adding, it_needs_exactly_one_living_subject) {
    stage *s = ship_and_actor();
    cr_assert_str_eq(stage_refuse(s, "heal amount=1").message, "give either a ship or an actor");
    cr_assert_str_eq(stage_refuse(s, "push ship=1 actor=1").message, "give either a ship or an actor");
    cr_assert_str_eq(stage_refuse(s, "hurt actor=9").message, "there is no actor 9");
    stage_do(s, "hurt ship=1 amount=100");
    cr_assert_str_eq(stage_refuse(s, "heal ship=1").message, "ship 1 is dead");
}
