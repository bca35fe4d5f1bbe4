/* The state of the connection or the round, in words, whenever it is anything but "playing". */
#pragma once

#include "client/link/link.h"
#include "client/view/hud/feed.h"

typedef enum banner_mood { BANNER_WAITING, BANNER_BAD, BANNER_GOOD } banner_mood;

typedef struct banner {
    char title[64]; /* Empty when there is nothing to say. */
    char detail[sizeof((wire_error){0}).message];
    char hint[96];
    banner_mood mood;
} banner;

/* `view` may be NULL. */
banner banner_choose(const orrc_view *view, const feed *feed, const client_link *link, const char *server_address);
/* After its colour. */
void team_name(int64_t team, char name[ORR_NAME_SIZE]);
