#include <stdio.h>
#include <stdlib.h>

#include "client/cli/commands.h"
#include "client/link/options.h"
#include "client/link/room_query.h"

static exit_code print_rooms(const arguments *given) {
    link_options options = {0};
    if (!link_options_read(given, &options)) return EXIT_BAD_INPUT;
    wire_rooms rooms;
    wire_error problem;
    if (!room_query(&options, &rooms, &problem)) return link_report(given, &problem);
    buffer line = {0};
    wire_rooms_to_json(&line, &rooms);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
    free(rooms.items);
    return EXIT_OK;
}

const cli_command rooms_command = {
    .name = "rooms",
    .summary = "Print a server's list of rooms, as one line of JSON.",
    .operands = "[HOST:PORT]",
    .operands_max = 1,
    .shared_flags = link_flags,
    .run = print_rooms,
};
