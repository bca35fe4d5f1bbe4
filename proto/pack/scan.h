/* Checks outside bytes without allocating. msgpack-c believes the lengths that it reads: five bytes can make it ask
 * for 128 GiB. It also accepts text that is not UTF-8. */
#pragma once

#include "sim/orrery.h"

#define PACK_DEPTH_MAX 16

/* Checks the one value that `bytes` starts with, and says how many bytes it takes. */
bool pack_scan(const uint8_t *bytes, size_t size, size_t *used, orr_error *error);
