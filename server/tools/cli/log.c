#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/program.h"

static const cli_command *const children[] = {
    &log_info_command, &log_events_command, &log_scenario_command, &log_export_command,
    &log_cut_command,  &log_shrink_command, &log_bless_command,    NULL,
};

const cli_command log_command = {
    .name = "log",
    .summary = "Look into and edit logs.",
    .children = children,
};
