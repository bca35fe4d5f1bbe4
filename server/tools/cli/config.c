#include "server/daemon/settings/schema.h"
#include "server/tools/cli/program.h"
#include "server/tools/cli/world_options.h"

static const flag flags[] = {
    {"schema", NULL, "Print the JSON Schema of config files, for editors."},
    {"json", NULL, "Print on one line."},
    {0},
};

static exit_code run(const arguments *arguments) {
    problems problems = {0};
    settings settings;
    const char *path = flag_text(arguments, "config");
    if (path && arguments->operand_count) problems_add(&problems, (place){0}, "give FILE or --config, not both");
    world_options_gather_from(arguments, arguments->operand_count ? arguments->operands[0] : path, &settings,
                              &problems);
    settings_check(&settings, &problems);
    if (problems.count == 0) {
        buffer text = {0};
        json_writer json = {.out = &text, .spread = flag_given(arguments, "json") ? 0 : JSON_DEPTH_MAX};
        if (flag_given(arguments, "schema"))
            settings_write_schema(&json);
        else
            settings_write(&json, NULL, &settings);
        json_end_line(&json);
        cli_print(&text);
        buffer_free(&text);
        struct problems notes = {0};
        settings_notes(&settings, &notes);
        cli_report(arguments, &notes);
    }
    settings_free(&settings);
    return problems.count ? cli_report(arguments, &problems) : EXIT_OK;
}

const cli_command config_command = {
    .name = "config",
    .summary = "Check a config, and print it with every key resolved.",
    .operands = "[FILE]",
    .operands_max = 1,
    .flags = flags,
    .shared_flags = world_options,
    .run = run,
};
