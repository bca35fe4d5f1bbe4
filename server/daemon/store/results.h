/* A room's results.jsonl, on the writer's thread. A result is added only after the ticks that prove it, and exactly
 * once however the process dies. */
#pragma once

#include <pthread.h>

#include "base/buffer.h"

/* Starts as {0} but for `lock`. */
typedef struct results_file {
    buffer unsaved; /* Lines that could not be appended yet. */
    pthread_mutex_t lock;
    buffer finished; /* Lines for the room's thread to take, under the lock. */
} results_file;

/* A result without its logs: a JSON object, and the ticks of its round. */
typedef struct round_result {
    char *object;
    int64_t first_tick, last_tick;
} round_result;

/* Appends its whole line. `log` is the one being written, or NULL. */
void results_describe(const char *folder, const char *log, const round_result *result, buffer *lines);
/* Call the first before the ticks up to `tick` are written, and the second after. */
void results_set_aside(const char *folder, int64_t tick, const buffer *lines);
void results_add(results_file *self, const char *folder, const char *room, const buffer *lines);
/* Tries again to append what could not be. */
void results_retry(results_file *self, const char *folder, const char *room);
/* When a room opens at `tick`: settles a line that a crash left set aside. */
void results_recover(results_file *self, const char *folder, const char *room, int64_t tick);

/* From any thread: moves the lines that have been added to `out`. */
void results_take(results_file *self, buffer *out);
void results_free(results_file *self);
