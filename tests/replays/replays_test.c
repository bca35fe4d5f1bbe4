/* The recorded matches in this folder. When one fails, the rules have changed: see docs/determinism.md. */
#include <criterion/criterion.h>
#include <glob.h>

#include "base/buffer.h"
#include "sim/orrery.h"
#include "tests/support/process.h"

#define REPLAYS SOURCE_ROOT "/tests/replays"

TestSuite(replays, .timeout = TIMEOUT_S);

static const char *output_of(outcome result) {
    cr_assert_eq(result.code, 0, "%s%s", result.out, result.err);
    return result.out;
}

Test(replays, every_recorded_match_verifies) {
    output_of(RUN(ORRERY, "replay", "--strict", (REPLAYS)));
}

/* One at a time, because together they take minutes under a sanitizer. */
Test(replays, every_recorded_match_verifies_when_restored_at_every_tick) {
    glob_t logs;
    cr_assert_eq(glob(REPLAYS "/*.orrlog", 0, NULL, &logs), 0);
    for (size_t i = 0; i < logs.gl_pathc; i++)
        output_of(RUN(ORRERY, "replay", "--strict", "--paranoid", logs.gl_pathv[i]));
    globfree(&logs);
}

Test(replays, together_they_reach_every_command_and_every_event) {
    glob_t logs;
    cr_assert_eq(glob(REPLAYS "/*.orrlog", 0, NULL, &logs), 0);
    buffer seen = {0};
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        const char *script = output_of(RUN(ORRERY, "log", "export", logs.gl_pathv[i]));
        buffer_append_text(&seen, script);
        buffer_append_text(&seen, output_of(process_run(WORDS(ORRERY, "run", "--script", "-", "--events"), script)));
    }
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++)
        cr_assert(strstr(buffer_text(&seen), text_of("\"cmd\":\"%s\"", schema->name)), "no %s command", schema->name);
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++)
        cr_assert(strstr(buffer_text(&seen), text_of("\"event\":\"%s\"", schema->name)), "no %s event", schema->name);
    buffer_free(&seen);
    globfree(&logs);
}
