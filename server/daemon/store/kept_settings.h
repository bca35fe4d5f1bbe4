/* A room's settings.json: what the file and flags said when last read, so that a restart can tell what has changed. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

/* All results are the caller's to free. */
char *kept_settings_encode(const orr_config *settings, const char *notes);
bool kept_settings_decode(const buffer *text, const char *path, orr_config **settings, char **notes, orr_error *error);
