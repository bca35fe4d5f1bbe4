/* Runs reloads one at a time. The files are read off the loop, so that no connection waits for the disk. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "server/daemon/control/control.h"
#include "server/daemon/reload.h"

typedef struct settings_reader {
    /* Reads the file and the flags again, off the loop. `settings` is the caller's to free, whatever the outcome. */
    bool (*read)(const void *context, settings *settings, problems *problems);
    const void *context;
} settings_reader;

/* Fill in the first four. */
typedef struct reloader {
    uv_loop_t *loop;
    settings_reader reader;
    reload_target target;
    control *control;

    uint64_t done, wanted; /* One is under way while these differ. */
    reload *applying;      /* From when its files have been read. */
    atomic_bool stopped;

    bool watching;
    pthread_t watcher;
    atomic_bool saved; /* The watcher has seen a save that no reload has been asked for. */
} reloader;

/* Reloads from now on whenever a file of host/watch.h is saved. */
bool reloader_watch(reloader *self, orr_error *error);
/* Returns the number of the reload that will see the files as they are now, which control_reloaded will be given. */
uint64_t reloader_ask(reloader *self);
/* A few times a second. */
void reloader_tend(reloader *self);
/* Discards what is still being read. The loop lasts until that read returns. */
void reloader_stop(reloader *self);
