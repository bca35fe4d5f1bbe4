/* A validator asserts that a whole index or cache agrees with what it was made from. Every build compiles them, and a
 * build with AddressSanitizer runs them as it goes. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define VALIDATING true
#elif defined(__clang__)
#define VALIDATING __has_feature(address_sanitizer)
#else
#define VALIDATING false
#endif

#define VALIDATED_PER_TURN 64

/* A small index is validated at every turn, and a large one so seldom that it costs no more. Turn 0 takes them all. */
static inline bool validation_due(int64_t turn, size_t items) {
    return (uint64_t)turn % (items / VALIDATED_PER_TURN + 1) == 0;
}
