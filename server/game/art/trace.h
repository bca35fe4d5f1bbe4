/* The outlines of an image's opaque pixels. */
#pragma once

#include "base/memory.h"
#include "sim/orrery.h"

#define TRACE_OUTLINES_MAX 256

/* Outlines about the image's centre, at `scale` units to a pixel, with their points in `memory`. Returns how many, or 0
 * after an error. `pixels` are four bytes each, with the opacity last. */
size_t trace_pixels(const uint8_t *pixels, uint32_t width, uint32_t height, double scale,
                    orr_points outlines[TRACE_OUTLINES_MAX], arena *memory, orr_error *error);
