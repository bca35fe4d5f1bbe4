/* A mirror's newest snapshot as JSON. */
#pragma once

#include "client/core/mirror/mirror.h"

/* Appends one line: the whole view at the snapshot's tick, its events and bursts, and the overview if asked. */
void view_json_write(mirror *mirror, bool with_overview, buffer *out);
