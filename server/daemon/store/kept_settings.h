/* A room's settings.json: what the file and flags said when last read, so that a restart can tell what has changed.
 *
 * The writer replaces it without a sync, so a power cut may leave it torn, or ahead of the log. The syncer therefore
 * keeps a safe copy beside it. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

typedef struct kept_settings {
    orr_config *config; /* NULL if there are none. */
    char *notes;
    int64_t tick; /* From which they hold. */
} kept_settings;

/* The caller frees it. */
char *kept_settings_encode(const orr_config *config, const char *notes, int64_t tick);
bool kept_settings_write(const char *path, const char *text, orr_error *error);
/* This waits for the disk. */
bool kept_settings_write_safe_copy(const char *path, const char *text, orr_error *error);
/* For a world at `tick`. Fails only if there is a file, and neither it nor its safe copy can be read. */
bool kept_settings_read(const char *path, int64_t tick, kept_settings *kept, orr_error *error);
void kept_settings_free(kept_settings *kept);

/* These take the safe copy along. A move leaves a file at `to` even if there was none at `from`. */
bool kept_settings_move(const char *from, const char *to, orr_error *error);
void kept_settings_remove(const char *path);
