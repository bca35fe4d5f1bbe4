/* With too little memory or no threads to be had, what is asked for is refused and the rooms play on. */
#include <criterion/criterion.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/validation.h"
#include "host/headroom.h"
#include "tests/support/guest.h"

#define MIB (1024L * 1024)

static void need_plain_malloc(void) {
    if (VALIDATING) cr_skip_test("the sanitizer reserves terabytes, and has a malloc of its own");
}

TestSuite(scarcity, .init = need_plain_malloc, .timeout = TIMEOUT_S);

/* Leaves it this much more address space, or with 0 any amount. */
static void allow(const served *server, long spare_bytes) {
    long pages = strtol(RUN("cat", text_of("/proc/%d/statm", server->process.pid)).out, NULL, 10);
    const char *limit = spare_bytes ? text_of("--as=%ld:", pages * getpagesize() + spare_bytes) : "--as=unlimited:";
    cr_assert_eq(RUN("prlimit", text_of("--pid=%d", server->process.pid), limit).code, 0);
}

Test(scarcity, a_reload_that_cannot_start_a_thread_is_refused) {
    served server = SERVE("--config", temp_file("config.json", "{}"));
    serve_await_ticks(&server, 5);
    allow(&server, MIB); /* Less than a stack. The limit on processes does not bind root. */
    assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "cannot start a thread");
    allow(&server, 0);
    ADMIN(&server, "{'cmd': 'reload'}");
    serve_stop_and_verify(&server);
}

Test(scarcity, a_server_that_cannot_start_its_threads_says_so) {
    outcome result = RUN("prlimit", text_of("--as=%ld", 1024 * MIB), text_of("--stack=%ld", 2048 * MIB), ORRERY,
                         "serve", "--listen", "127.0.0.1:0", "--http", "off", "--data", temp_folder());
    cr_assert_eq(result.code, 3, "%s", result.err);
    assert_contains(result.err, "thread");
}

Test(scarcity, a_room_a_reload_or_a_set_that_needs_too_much_memory_is_refused) {
    const char *mode = temp_file("game.lua", "function on.join() cmd.set{key = 'asteroids.count', value = 99999} end");
    served server = SERVE("--config", temp_file("config.json", "{}"), "--mode", mode);
    ADMIN(&server, "{'cmd': 'reload'}");
    allow(&server, 90 * MIB);
    assert_contains(REFUSAL(&server, "{'cmd': 'create', 'name': 'b', 'config': {'orbs.capacity': 1e6}}"), "memory");
    assert_contains(REFUSAL(&server, "{'cmd': 'set', 'key': 'asteroids.count', 'value': 1e5}"), "memory");
    const char *const configs[] = {"{\"asteroids.count\": 1e5}",
                                   "{\"rooms\": {\"main\": {}, \"b\": {\"orbs.capacity\": 1e6}}}"};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        temp_file("config.json", configs[i]);
        assert_contains(REFUSAL(&server, "{'cmd': 'reload'}"), "memory");
    }
    JOIN(&server, .name = "ada");
    process_await(&server.process, "not enough memory");
    serve_await_ticks(&server, 5);
    cr_assert_lt(number_at(ADMIN(&server, "{'cmd': 'config'}"), "config.asteroids.count"), 1000);

    allow(&server, 200 * MIB);
    int rooms = 0;
    while (flag_at(serve_ask(&server, text_of("{'cmd': 'create', 'name': 'r%d'}", rooms)), "ok")) rooms++;
    cr_assert(rooms > 0 && rooms < 63, "%d rooms", rooms);
    serve_stop_and_verify(&server);
}

Test(scarcity, an_endless_or_huge_input_is_refused) {
    buffer zeros = {0};
    while (zeros.size < 8 * MIB) buffer_append_text(&zeros, zeros.size ? "0," : "[");
    buffer_append_text(&zeros, "0]");
    const char *huge = temp_file("huge.json", buffer_text(&zeros));
    buffer_free(&zeros);
    const char *const cases[][4] = {
        {ORRERY, "run", "--script", "/dev/zero"},
        {ORRERY, "run", "--script", huge},
        {ORRERY, "run", "--config", huge},
        {ORRERY, "run", "--set", "orbs.capacity=1e6"},
        {ORRERY, "test", "--", "/dev/zero"},
        {ORRERY, "diff", "/dev/zero", "/dev/zero"},
        {ORRERY_CLIENT, "watch", "--file", "/dev/zero"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const *words = cases[i];
        outcome result = RUN("prlimit", text_of("--as=%ld", 200 * MIB), words[0], words[1], words[2], words[3]);
        cr_assert_eq(result.code, 2, "%s %s: %s", words[2], words[3], result.err);
        assert_contains(text_of("%s%s", result.out, result.err), "not enough memory");
    }
}

static size_t allocated_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void expect_within_estimate(const orr_config *config, const char *key) {
    size_t before = allocated_bytes();
    orr_world *world = orr_world_create(config, &(orr_error){0});
    cr_assert_not_null(world, "%s", key);
    orr_command commands[] = {orr_command_new(ORR_CMD_JOIN), orr_command_new(ORR_CMD_SPAWN_ACTOR)};
    strcpy(commands[1].spawn_actor.type, "crate");
    orr_result results[COUNT_OF(commands)];
    cr_assert_eq(orr_world_step(world, commands, COUNT_OF(commands), results), 0, "%s", key);
    memory_need need = {0};
    memory_need_add_world(&need, config);
    cr_expect_leq(allocated_bytes() - before, need.reserved_bytes, "%s takes %zu bytes", key,
                  allocated_bytes() - before);
    orr_world_destroy(world);
}

Test(scarcity, no_tunable_makes_a_world_larger_than_its_estimate) {
    orr_config *base = orr_config_create();
    orr_error error;
    cr_assert(orr_config_set(base, "actors.crate.hp", (orr_value){.type = ORR_INT, .integer = 1}, &error));
    char key[ORR_KEY_SIZE];
    const orr_field *field;
    for (size_t i = 0; (field = orr_config_key(base, i, key)); i++) {
        orr_config *config = orr_config_clone(base);
        bool valid = false;
        for (int64_t most = field->type == ORR_INT ? (int64_t)field->max : 0; most >= 1000 && !valid; most /= 2)
            valid = orr_config_set(config, key, (orr_value){.type = ORR_INT, .integer = most}, &error) &&
                    orr_config_check(config, &error, 1) == 0;
        if (valid) expect_within_estimate(config, key);
        orr_config_destroy(config);
    }
    orr_config_destroy(base);
}
