/* Who is aboard, and what they send. */
#include "tests/server/game/bots/flight.h"

#include <string.h>

TestSuite(bots, .timeout = TIMEOUT_S);

static void assert_distinct_names(stage *s) {
    const orr_entity *ships = stage_entities(s, ORR_SHIP);
    for (size_t i = 0; i < stage_count(s, ORR_SHIP); i++) {
        for (size_t j = 0; j < i; j++) assert_int(strcmp(ships[i].ship.name, ships[j].ship.name) == 0, false);
    }
}

Test(bots, bots_join_at_once_marked_as_bots_and_with_their_own_names) {
    flight f = flight_start(stage_empty(""), 40, 1);
    fly(&f, 1);
    assert_int(stage_count(f.stage, ORR_SHIP), 40);
    cr_assert(stage_ship(f.stage, 40).ship.bot);
    assert_distinct_names(f.stage);
    fly(&f, 10);
    assert_int(f.events[ORR_EVENT_JOIN], 40);
    flight_end(&f);
}

Test(bots, their_number_follows_a_resize) {
    flight f = flight_start(stage_empty(""), 3, 1);
    static const size_t sizes[] = {3, 7, 2, 0, 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        bots_resize(f.bots, sizes[i]);
        fly(&f, 1);
        assert_int(stage_count(f.stage, ORR_SHIP), sizes[i]);
        assert_distinct_names(f.stage);
    }
    flight_end(&f);
}

Test(bots, other_ships_are_left_alone_even_if_they_are_bots) {
    flight f = flight_start(stage_empty(""), 1, 1);
    stage_queue(f.stage, "join name=Ada; join name=Boss bot=true");
    fly(&f, 120);
    bots_resize(f.bots, 0);
    fly(&f, 1);
    assert_int(stage_count(f.stage, ORR_SHIP), 2);
    cr_assert(stage_ship(f.stage, 2).vx == 0 && stage_ship(f.stage, 2).ship.input.aim == 0);
    flight_end(&f);
}

Test(bots, bots_wait_quietly_for_a_place_in_a_full_room) {
    stage *s = stage_empty("ship.capacity=3");
    stage_do(s, "join; join");
    flight f = flight_start(s, 5, 1);
    fly(&f, 60);
    assert_int(f.events[ORR_EVENT_JOIN], 1);
    stage_queue(s, "leave ship=1");
    fly(&f, 2);
    cr_assert(stage_ship(s, 4).ship.bot);
    flight_end(&f);
}

Test(bots, a_removed_bot_is_replaced_and_whoever_took_its_id_is_not_flown) {
    flight f = flight_start(stage_empty(""), 2, 1);
    fly(&f, 60);
    stage_do(f.stage, "leave ship=1; join ship=1 name=Ada");
    fly(&f, 60);
    assert_int(stage_count(f.stage, ORR_SHIP), 3);
    assert_distinct_names(f.stage);
    cr_assert(stage_ship(f.stage, 1).vx == 0 && stage_ship(f.stage, 3).vx != 0);
    flight_end(&f);
}

Test(bots, new_bots_take_over_the_ships_of_a_restored_world) {
    flight before = flight_start(stage_default(""), 4, 1);
    fly(&before, 600);
    flight after = flight_start(stage_copy(before.stage), 4, 1);
    cr_assert(fly_until(&after, ORR_EVENT_ASTEROID_BROKEN, 3600));
    assert_int(after.events[ORR_EVENT_JOIN] + after.events[ORR_EVENT_LEAVE], 0);
    flight_end(&before);
    flight_end(&after);
}

static uint64_t hash_of_match(uint64_t bot_seed) {
    flight f = flight_start(stage_default(""), 4, bot_seed);
    fly(&f, 1200);
    uint64_t hash = stage_hash(f.stage);
    flight_end(&f);
    return hash;
}

Test(bots, the_seed_decides_the_match) {
    cr_assert_eq(hash_of_match(7), hash_of_match(7));
    cr_assert_neq(hash_of_match(7), hash_of_match(8));
}

Test(bots, inputs_are_sent_only_when_they_change_and_at_most_ten_a_second) {
    flight f = flight_start(stage_default(""), 8, 1);
    fly(&f, 1);
    size_t inputs = 0;
    for (int tick = 0; tick < 1800; tick++) {
        bot_commands commands = bots_think(f.bots, f.stage->world);
        cr_assert_leq(commands.count, 2, "pilots should take turns");
        for (size_t i = 0; i < commands.count; i++, inputs++) {
            orr_input old = stage_ship(f.stage, commands.items[i].ship).ship.input;
            orr_input new = commands.items[i].input;
            cr_assert(old.move_x != new.move_x || old.move_y != new.move_y || old.aim != new.aim ||
                      old.fire != new.fire || old.compress != new.compress);
            stage_queue_command(f.stage, commands.items[i]);
        }
        stage_step(f.stage, 1);
    }
    cr_assert(inputs > 0 && inputs < 8 * 30 * 10);
    flight_end(&f);
}

Test(bots, every_command_is_valid_under_odd_rules) {
    static const char *const settings[] = {
        "ship.thrust=0",
        "ship.max_speed=0",
        "ship.bullet_speed=0",
        "ship.bullet_life_s=0",
        "ship.drag=0 world.tick_rate=1",
        "ship.max_speed=1000000 ship.thrust=10000000 ship.bullet_speed=10000000",
        "world.view_width=1 world.view_height=1",
        "world.width=256 world.height=256 ring.count=10 ship.radius=100 terrain.pieces=2 terrain.floaters=0",
        "ring.speed=-100000 asteroids.speed_max=100000 ship.pvp=true",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        flight f = flight_start(stage_default("%s", settings[i]), 4, i);
        fly(&f, 600);
        assert_int(stage_count(f.stage, ORR_SHIP), 4);
        flight_end(&f);
    }
}
