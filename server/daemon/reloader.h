/* Runs reloads one at a time. The files are read off the loop, so that no tick waits for the disk. */
#pragma once

#include "server/daemon/service.h"

/* Returns the number of the reload that will see the files as they are now, which control_reloaded will be given. */
uint64_t reloader_ask(service *self);
/* Discards what is still being read. The loop lasts until that read returns. */
void reloader_stop(service *self);
