#include <criterion/criterion.h>

#include "proto/json/dump.h"
#include "server/game/bots/bots.h"
#include "tests/support/reported.h"

TestSuite(dump, .timeout = TIMEOUT_S);

static const char *load(const char *text, dump *dump) {
    arena arena = {0};
    problems problems = {0};
    json_read_dump(json_parse(text, strlen(text), "f", &arena, &problems), dump, &problems);
    arena_free(&arena);
    return reported(&problems);
}

static const char *dumped(orr_world *world) {
    buffer text = {0};
    json_write_dump(&(json_writer){.out = &text}, NULL, world, &(buffer){0});
    const char *kept = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void assert_restores(orr_world *world) {
    const char *text = dumped(world);
    dump dump;
    const char *faults = load(text, &dump);
    cr_assert_str_empty(faults, "%s", faults);
    orr_error error;
    orr_world *restored = orr_world_restore(dump.config, dump.state, &error);
    cr_assert_not_null(restored, "%s", error.message);
    cr_assert(dump.hash == orr_world_hash(world).total && dump.hash == orr_world_hash(restored).total);
    cr_assert_eq(strcmp(dumped(restored), text), 0);
    orr_world_destroy(restored);
    dump_free(&dump);
}

Test(dump, a_match_restores_to_the_same_hash_and_the_same_dump) {
    orr_config *config = orr_config_create();
    orr_error error;
    cr_assert(orr_config_set(config, "ship.pvp", (orr_value){ORR_BOOL, .boolean = true}, &error));
    cr_assert(orr_config_set(config, "world.seed", (orr_value){ORR_BITS, .bits = UINT64_MAX}, &error));
    orr_world *world = orr_world_create(config, &error);
    bots *bots = bots_create(8, 1);
    for (int tick = 0; tick <= 2000; tick++) {
        if (tick % 400 == 0) assert_restores(world);
        bot_commands commands = bots_think(bots, world);
        orr_world_step(world, commands.items, commands.count, NULL);
    }
    bots_destroy(bots);
    orr_world_destroy(world);
    orr_config_destroy(config);
}

Test(dump, an_edit_that_makes_no_sense_is_refused_in_its_place) {
    static const char *const cases[][2] = {
        {"{\"ship\": []}", "f:1:2: a dump has no 'ship'; did you mean 'ships'?"},
        {"{\"ships\": [{\"hpp\": 1}]}", "f:1:13: ships has no field 'hpp'; did you mean 'hp'?"},
        {"{\"ring\": []}", "f:1:10: ring must be an object"},
        {"{\"tick\": -1}", "f:1:10: tick is -1"},
        {"{\"hash\": \"xyz\"}", "f:1:10: hash must be 16 hexadecimal digits"},
    };
    dump dump;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(load(cases[i][0], &dump), cases[i][1]);
        cr_assert_null(dump.state);
    }
}
