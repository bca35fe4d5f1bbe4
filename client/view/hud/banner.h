/* The state of the connection or the round, in words, whenever it is anything but "playing". */
#pragma once

#include "client/link/link.h"
#include "client/view/hud/feed.h"

typedef enum banner_mood { BANNER_WAITING, BANNER_BAD, BANNER_GOOD } banner_mood;

typedef struct banner {
    char title[128]; /* Empty when there is nothing to say. */
    char detail[sizeof((wire_error){0}).message];
    char hint[96];
    banner_mood mood;
    bool small; /* It lasts while the player watches, and so keeps out of the way. */
} banner;

/* `view` may be NULL. */
banner banner_choose(const orrc_view *view, const feed *feed, const client_link *link, const char *server_address);
/* The game's name for it, or else its colour's. */
void team_name(const orrc_view *view, int64_t team, char name[ORR_NAME_SIZE]);
