/* The state of the connection or the round, in words, whenever it is anything but "playing". */
#pragma once

#include "client/link/link.h"
#include "client/view/stage/stage.h"

typedef enum banner_mood { BANNER_WAITING, BANNER_BAD, BANNER_GOOD } banner_mood;

typedef struct banner {
    char title[64]; /* Empty when there is nothing to say. */
    char detail[sizeof((wire_error){0}).message];
    char hint[96];
    banner_mood mood;
} banner;

banner banner_choose(const stage *stage, const link_status *link, const char *server_address);
