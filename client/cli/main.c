#include "client/cli/commands.h"

static const cli_command *const subcommands[] = {&rooms_command, &watch_command, &swarm_command, &lag_command, NULL};

static const cli_command program = {
    .name = "orrery-client",
    .summary = "Clients without a window, for looking into a server and for loading or delaying it.",
    .children = subcommands,
};

int main(int argc, char **argv) {
    return cli_main(&program, argc, argv);
}
