/* Gets a client its game's files from the user's cache folder, or else over its connection, and keeps those that come.
 * A thread does the writing, so that no frame waits for a sync. */
#pragma once

#include "client/core/orrery_client.h"

typedef struct file_cache file_cache;

/* Call before each frame. `*cache` starts as NULL, and stays so in a game with no files. */
void file_cache_supply(file_cache **cache, orrc_client *client);
/* Call with each view. These two accept NULL. */
void file_cache_keep(file_cache *self, const orrc_view *view);
/* Waits until all has been written. */
void file_cache_close(file_cache *self);
