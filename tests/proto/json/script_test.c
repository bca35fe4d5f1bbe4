#include <criterion/criterion.h>

#include "proto/json/script.h"
#include "tests/support/reported.h"

static script loaded;

static void end(void) {
    script_free(&loaded);
}

TestSuite(script, .fini = end, .timeout = TIMEOUT_S);

static const char *load(const char *text) {
    problems problems = {0};
    script_free(&loaded);
    script_read(text, strlen(text), "f", &loaded, &problems);
    return reported(&problems);
}

Test(script, fields_left_out_take_their_defaults) {
    cr_assert_str_empty(load("{\"tick\": 7, \"cmd\": \"spawn_orb\", \"x\": 900}\n{\"cmd\": \"clear_terrain\"}"));
    cr_assert_eq(loaded.lines[0].command.spawn_orb.x, 900);
    cr_assert_eq(loaded.lines[0].command.spawn_orb.amount, 1);
    cr_assert_eq(loaded.lines[1].command.clear_terrain.layer, ORR_ALL_LAYERS);
    cr_assert_eq(loaded.lines[1].tick, 7);
}

Test(script, lines_are_put_in_tick_order_and_otherwise_keep_theirs) {
    cr_assert_str_empty(
        load("[{\"tick\": 5, \"cmd\": \"join\", \"ship\": 2}, {\"tick\": 0, \"cmd\": \"join\", \"ship\": 1},\n"
             " {\"tick\": 5, \"cmd\": \"join\", \"ship\": 3}]"));
    cr_assert_eq(loaded.count, 3);
    for (int64_t i = 0; i < 3; i++) cr_assert_eq(loaded.lines[i].command.ship, i + 1);
}

Test(script, a_broken_line_does_not_hide_the_faults_after_it) {
    const char *faults = load("{\"cmd\": \"join\"\n{\"cmd\": \"spwan_orb\"}\nstray text\n{\"cmd\": \"leave\"}\n");
    cr_assert_str_eq(faults,
                     "f:1:1: this '{' is never closed\n"
                     "f:2:9: unknown command 'spwan_orb'; did you mean 'spawn_orb'?\n"
                     "f:3:1: expected '{', but found 'stray'\n"
                     "f:4:1: leave needs \"ship\"\n",
                     "%s", faults);
}

Test(script, what_cannot_be_meant_is_refused_before_anything_runs) {
    static const char *const cases[][2] = {
        {"{\"tick\": 5, \"cmd\": \"join\"}\n{\"tick\": 1, \"cmd\": \"join\"}\n{\"cmd\": \"join\"}",
         "f:3:1: this line needs a tick"},
        {"{\"ticks\": 5}\n{\"tick\": 5, \"cmd\": \"join\"}", "f:2:10: this line would never run"},
        {"{\"state\": {\"tick\": 9}}\n{\"tick\": 5, \"cmd\": \"join\"}", "before the state's tick, 9"},
        {"{\"cmd\": \"join\"}\n{\"config\": {}}", "belong in a script's first line"},
        {"{\"rules_revision\": 4000000}", "use a newer Orrery"},
        {"{\"tick\": -1, \"cmd\": \"join\"}", "tick is -1"},
        {"{\"tick\": 1}", "a line needs \"cmd\" or \"expect\""},
        {"{\"tik\": 1, \"cmd\": \"join\"}", "did you mean 'tick'?"},
        {"{\"cmd\": \"set\", \"key\": \"orbs.drug\", \"value\": 1}", "did you mean 'orbs.drag'?"},
        {"{\"cmd\": \"set\", \"key\": \"world.width\", \"value\": 999}", "world.width is fixed"},
        {"{\"cmd\": \"remove\", \"kind\": \"rock\", \"id\": 1}", "choose one of ship"},
        {"{\"expect\": \"tick\"}", "needs either equals, or else min or max"},
        {"{\"expect\": \"tick\", \"min\": 2, \"max\": 1}", "min is above max"},
        {"{\"expect\": \"tick\", \"min\": 2, \"within\": 1}", "within goes with equals"},
        {"{\"expect\": \"ships[id=1\", \"min\": 0}", "expected ']'"},
        {"{\"expect\": \"ships[idd=1].count\", \"max\": 0}", "did you mean 'id'?"},
        {"{\"expect\": \"terrain[layer=walls].count\", \"max\": 0}", "choose one of piece"},
        {"{\"expect\": \"events.pikup.count\", \"max\": 0}", "did you mean 'pickup'?"},
        {"{\"expect\": \"events[event=death,shp=1].count\", \"max\": 0}", "did you mean 'ship'?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(load(cases[i][0]), cases[i][1]);
}

/* Every real field gets a value that needs all its digits. */
static orr_command awkward_command(orr_command_type type, const orr_schema *schema) {
    static const orr_point triangle[] = {{0.1, 0}, {1.0 / 3, 7}, {-5, 1e-7}};
    static const char *const texts[] = {"a \"b\"", "é"};
    orr_command command = orr_command_new(type);
    orr_error error;
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        orr_value value = {.type = field->type};
        if (field->type == ORR_REAL && field->min == 0 && field->initial == 0) continue; /* A wall's own. */
        if (strcmp(field->name, "outline") == 0) continue;                               /* Instead of verts. */
        if (strncmp(field->name, "trace", 5) == 0) continue;                             /* Only a config may trace. */
        if (field->type == ORR_REAL) value.real = field->max / 3;
        if (field->type == ORR_INT) value.integer = (int64_t)field->max;
        if (field->type == ORR_TEXT) value.text = field->choices ? field->choices[1] : "orbs.drag";
        if (field->type == ORR_POINTS) value = (orr_value){ORR_POINTS, 3, .points = triangle};
        if (field->type == ORR_TEXTS) value = (orr_value){ORR_TEXTS, 2, .texts = texts};
        if (field->type == ORR_TABLE) /* {1: 2.0, "1": "\0", "\xff": []} */
            value = (orr_value){ORR_TABLE, 15,
                                .bytes = (const uint8_t *)"\x83\1\xca\x40\0\0\0\xa1\x31\xa1\0\xc4\1\xff\x90"};
        if (field->type == ORR_ANY) value = (orr_value){ORR_REAL, .real = 1.0 / 3};
        cr_assert(orr_command_set(&command, field, value, &error), "%s", error.message);
    }
    if (type == ORR_CMD_ADD_ZONE) command.add_zone.radius = 1.0 / 3;
    if (type == ORR_CMD_SET_CAMERA) command.set_camera.follow = 0; /* Instead of a place. */
    return command;
}

Test(script, every_command_reads_back_exactly_as_written) {
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++) {
        orr_command written = awkward_command(type, schema);
        buffer text = {0};
        script_write_command(&text, ORR_INT_MAX, &written);
        cr_assert_str_empty(load(buffer_text(&text)), "%s", buffer_text(&text));
        cr_assert(loaded.lines[0].tick == ORR_INT_MAX && loaded.lines[0].command.type == type);
        for (size_t i = 0; i < schema->field_count; i++) {
            const orr_field *field = orr_schema_field(schema, i);
            cr_assert(
                orr_value_equal(orr_command_get(&written, field), orr_command_get(&loaded.lines[0].command, field)),
                "%s.%s changed", schema->name, field->name);
        }
        buffer_free(&text);
    }
}
