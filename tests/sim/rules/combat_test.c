/* Damage, death and respawning. */
#include "tests/support/world.h"

TestSuite(combat, .timeout = TIMEOUT_S);

/* Ship 1 has a clear shot at ship 2. */
#define SHOT "spawn_bullet ship=1 x=1000 y=2000 vx=12000"

static stage *duel(const char *settings) {
    stage *s = stage_empty("ship.shield_s=0 ship.pvp=true %s", settings);
    stage_add_ship(s, 1000, 2000);
    stage_add_ship(s, 1100, 2000);
    return s;
}

Test(combat, bullets_skip_every_ship_unless_pvp_is_on) {
    stage *s = stage_empty("ship.shield_s=0");
    stage_add_ship(s, 1000, 2000);
    stage_add_ship(s, 1100, 2000);
    stage_do(s, SHOT);
    assert_real(stage_ship(s, 2).ship.hp, 100);
    assert_int(stage_count(s, ORR_BULLET), 1);
}

Test(combat, with_pvp_a_bullet_skips_its_owner_and_hurts_another) {
    stage *s = duel("");
    stage_do(s, SHOT);
    assert_real(stage_ship(s, 1).ship.hp, 100);
    assert_real(stage_ship(s, 2).ship.hp, 90);
    orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
    cr_assert(hit.part == ORR_SHIP && hit.ship == 1 && hit.target == 2);
    assert_real(hit.x, 1086);
    assert_int(stage_count(s, ORR_BULLET), 0);
}

Test(combat, damage_multiplies_talents_the_ring_and_the_ships_own_multiplier) {
    stage *s = duel("ring.count=10");
    stage_do(s, "spawn_roid x=3000 y=300 radius=1 talent=true; spawn_roid x=3000 y=300 radius=1 talent=true; "
                "place_ship ship=1 x=3000 y=300; set_ship ship=1 damage=3");
    assert_int(stage_ship(s, 1).ship.talents, 2);
    assert_int(stage_status(s).roids, 10);
    stage_do(s, "place_ship ship=1 x=1000 y=2000; " SHOT);
    assert_real(stage_ship(s, 2).ship.hp, 100 - 10 * 1.1 * 0.5 * 3);
}

Test(combat, a_ship_dies_at_exactly_zero_and_its_killer_is_named) {
    stage *s = duel("");
    for (int i = 0; i < 9; i++) stage_do(s, SHOT);
    cr_assert(stage_ship(s, 2).ship.alive);
    stage_do(s, SHOT);
    orr_event death = stage_event(s, ORR_EVENT_DEATH, 0);
    cr_assert(death.ship == 2 && death.other == 1 && death.cause == ORR_CAUSE_BULLET);
    cr_assert_not(stage_ship(s, 2).ship.alive);
}

Test(combat, every_death_gives_one_event_debris_and_a_respawn_two_seconds_later) {
    static const char *const ways[] = {
        [ORR_CAUSE_ASTEROID] = "spawn_asteroid x=1000 y=300; spawn_asteroid x=1001 y=300",
        [ORR_CAUSE_ROID] = "spawn_roid x=1000 y=300 radius=5; spawn_roid x=1001 y=300 radius=5",
        [ORR_CAUSE_BULLET] = "spawn_bullet x=980 y=300 vx=1200",
        [ORR_CAUSE_COMMAND] = "hurt ship=1 amount=5",
    };
    for (size_t cause = 0; cause < COUNT_OF(ways); cause++) {
        stage *s = stage_empty("ship.shield_s=0 ship.pvp=true");
        stage_add_ship(s, 1000, 300);
        stage_do(s, "set_ship ship=1 hp=5; %s", ways[cause]);
        assert_int(stage_count_events(s, ORR_EVENT_DEATH), 1);
        assert_int(stage_event(s, ORR_EVENT_DEATH, 0).cause, cause);
        assert_int(stage_count(s, ORR_DEBRIS), 8);
        assert_int(stage_await(s, ORR_EVENT_RESPAWN, 200), 120);
        assert_real(stage_ship(s, 1).ship.hp, 100);
        assert_int(stage_ship(s, 1).ship.deaths, 1);
    }
}

Test(combat, xp_and_level_survive_a_death) {
    stage *s = duel("");
    stage_do(s, "give_xp ship=1 amount=170");
    stage_do(s, "hurt ship=1 amount=100");
    stage_await(s, ORR_EVENT_RESPAWN, 200);
    assert_int(stage_ship(s, 1).ship.xp, 170);
    assert_int(stage_ship(s, 1).ship.level, 2);
}

Test(combat, a_dead_ship_neither_moves_nor_fires_nor_stops_bullets) {
    stage *s = duel("debris.per_death=0");
    stage_queue(s, "hurt ship=2 amount=100; input ship=2 move_x=127 fire=true; " SHOT);
    stage_step(s, 30);
    assert_real(stage_ship(s, 2).x, 1100);
    assert_int(stage_count(s, ORR_BULLET), 1);
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 0);
}

Test(combat, a_respawn_is_clear_of_terrain_rocks_and_the_ring) {
    stage *s = stage_default("ship.shield_s=0 ship.respawn_s=0.05");
    stage_do(s, "join");
    for (int life = 0; life < 200; life++) {
        stage_queue(s, "hurt ship=1 amount=100");
        stage_await(s, ORR_EVENT_RESPAWN, 10);
        orr_entity born = stage_ship(s, 1);
        stage_step(s, 3);
        orr_entity later = stage_ship(s, 1);
        cr_assert(later.ship.hp == 100 && later.x == born.x && later.y == born.y, "life %d", life);
    }
}

static stage *just_respawned(void) {
    stage *s = stage_empty("ship.pvp=true debris.per_death=0");
    stage_do(s, "join; hurt ship=1 amount=100");
    stage_await(s, ORR_EVENT_RESPAWN, 200);
    return s;
}

Test(combat, roids_and_bullets_pass_through_a_shield) {
    stage *s = just_respawned();
    stage_do(s, "place_ship ship=1 x=1000 y=300; spawn_roid x=1000 y=290 radius=2; spawn_bullet x=980 y=300 vx=2400");
    cr_assert(stage_ship(s, 1).ship.shielded);
    assert_real(stage_ship(s, 1).ship.hp, 100);
    assert_int(stage_count(s, ORR_ROID) + stage_count(s, ORR_BULLET), 2);
}

Test(combat, rocks_pass_through_a_shield_for_two_seconds) {
    stage *s = just_respawned();
    stage_queue(s, "place_ship ship=1 x=1000 y=1000; spawn_asteroid x=1000 y=1000");
    assert_int(stage_await(s, ORR_EVENT_DEATH, 200), 121);
}

Test(combat, a_shield_comes_only_with_a_respawn_and_does_not_stop_hurt) {
    stage *s = just_respawned();
    stage_do(s, "join; hurt ship=1 amount=30");
    assert_real(stage_ship(s, 1).ship.hp, 70);
    cr_assert_not(stage_ship(s, 2).ship.shielded);
}

Test(combat, a_bullet_keeps_the_damage_it_was_fired_with_and_outlives_its_owner) {
    stage *s = duel("");
    stage_do(s, "set_ship ship=1 damage=3; spawn_bullet ship=1 x=1000 y=2000 vx=1200");
    stage_queue(s, "leave ship=1; set ship.damage=1");
    stage_await(s, ORR_EVENT_HIT, 10);
    assert_int(stage_event(s, ORR_EVENT_HIT, 0).ship, 0);
    assert_real(stage_ship(s, 2).ship.hp, 70);
}
