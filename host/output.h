/* What a program's output may replace: an earlier output of the same kind, which running it again can make again.
 * Anything else may be somebody's only copy. A flag that names an output gives its kind, and the parser checks it. */
#pragma once

#include "proto/wire/frame.h"

typedef struct output_kind {
    const char *noun; /* Finishes "it is not ...". */
    bool (*recognises)(byte_span contents);
} output_kind;

extern const output_kind output_log, output_report, output_frames, output_png, output_video;

/* Passes a path with nothing to lose: a missing or empty file, a device or a pipe. */
bool output_check(const char *path, const output_kind *kind, orr_error *error);

bool bytes_begin_with(byte_span bytes, const char *start);
