#include "server/game/match/bot_source.h"

static void gather(void *context, match *match) {
    bots_obey(context, match->mode.commander);
    bot_commands commands = bots_think(context, match->world);
    for (size_t i = 0; i < commands.count; i++) match_submit(match, &commands.items[i]);
}

command_source bot_source(bots *bots) {
    return (command_source){gather, .context = bots};
}
