/* Numbers that look random, but need no state. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From 0 up to 1, and always the same for the same arguments: a thing keeps its shape without being remembered. */
static inline double noise(int64_t seed, size_t index) {
    uint32_t bits = ((uint32_t)seed + 1) * 0x9e3779b1 ^ ((uint32_t)index + 1) * 0x85ebca6b;
    bits = (bits ^ bits >> 16) * 0x7feb352d;
    bits = (bits ^ bits >> 15) * 0x846ca68b;
    return (bits ^ bits >> 16) * 0x1p-32;
}
