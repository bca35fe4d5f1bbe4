#pragma once

#include <uv.h>

/* Seconds that never go backwards, from no set start. */
static inline double clock_now_s(void) {
    return (double)uv_hrtime() / 1e9;
}
