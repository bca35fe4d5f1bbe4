#include <stdio.h>
#include <stdlib.h>

#include "client/cli/commands.h"
#include "client/link/options.h"
#include "client/link/room_query.h"

static exit_code print_rooms(const arguments *given) {
    address server;
    orr_error error;
    if (!address_parse(given->operand_count > 0 ? given->operands[0] : "127.0.0.1", ADDRESS_GAME_PORT, &server, &error))
        return cli_fail(given, EXIT_BAD_INPUT, "%s", error.message);
    wire_rooms rooms;
    wire_error problem;
    if (!room_query(&server, &rooms, &problem)) return link_report(given, &problem);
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
    .run = print_rooms,
};
