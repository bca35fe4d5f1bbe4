/* Any bytes are either refused with a reason, or are a script whose commands a world can take and whose expectations
 * can be checked. Ticks and the opening line are read but not obeyed, which keeps each input quick. */
#include <stdlib.h>

#include "server/tools/run/checker.h"

enum { LINES_PLAYED_MAX = 24 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static orr_world *small_world(void) {
    static const char *const counts[] = {"terrain.pieces", "terrain.floaters", "ring.count", "asteroids.count"};
    orr_config *config = orr_config_create();
    orr_error error;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        orr_config_set(config, counts[i], (orr_value){ORR_INT, .integer = 2}, &error);
    orr_world *world = orr_world_create(config, &error);
    orr_config_destroy(config);
    return world;
}

static void check_it_reads_back(const orr_command *command) {
    buffer text = {0};
    script_write_command(&text, 0, command);
    script again;
    problems problems = {0};
    if (!script_read(text.data, text.size, "again", &again, &problems) || again.count != 1) abort();
    script_free(&again);
    buffer_free(&text);
}

static void play(script *script) {
    orr_world *world = small_world();
    checker checker = checker_start(script);
    for (size_t i = 0; i < script->count && i < LINES_PLAYED_MAX; i++) {
        script_line *line = &script->lines[i];
        orr_error error;
        if (line->expectation) {
            checker_check(&checker, world, NULL, line->expectation, &error);
            continue;
        }
        if (orr_world_step(world, &line->command, 1, NULL) == 0) check_it_reads_back(&line->command);
        checker_note_events(&checker, world);
    }
    checker_free(&checker);
    orr_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    script script;
    problems problems = {0};
    if (script_read(bytes, size, "fuzz", &script, &problems)) play(&script);
    problems_free(&problems);
    script_free(&script);
    return 0;
}
