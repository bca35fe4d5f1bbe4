/* What the bytes of a file are. Errors here do not name the file. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

/* Says what it is instead of `wanted`, such as "a PNG". Returns false. */
bool format_refuse(const buffer *bytes, const char *wanted, orr_error *error);
/* Checks the whole of a WAV or an Ogg, without decoding it. */
bool sound_measure(const buffer *bytes, double *seconds, orr_error *error);
