/* What a store's recorders share. Apart from `worker`, only the disk thread touches it. */
#pragma once

#include "proto/log/encode.h"
#include "server/store/store.h"
#include "server/store/worker.h"

typedef struct disk {
    worker *worker;
    const char *data_folder;
    orrlog_encoder *encoder;
    buffer encoded;
    double sweep_due_s; /* When to look at the closed rooms' logs again. */
} disk;

disk *store_disk(store *store);
