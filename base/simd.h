/* Hints for the column loops. Each lane does the same IEEE operations as the scalar code, so no result changes. */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LANES 4

typedef float float_lanes __attribute__((vector_size(LANES * sizeof(float))));
/* Also what comparing float_lanes gives: all ones where true. */
typedef int32_t int_lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline float_lanes load_lanes(const float *first) {
    float_lanes lanes;
    memcpy(&lanes, first, sizeof lanes);
    return lanes;
}

/* One bit for each true lane. */
static inline unsigned lane_bits(int_lanes truths) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((__m128)truths);
#else
    truths &= (int_lanes){1, 2, 4, 8};
    return (unsigned)(truths[0] | truths[1] | truths[2] | truths[3]);
#endif
}

/* Before a loop over columns that never overlap, so that it is vectorised without a check for each pair. */
#ifdef __clang__
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

/* Before a short loop of a fixed length, which would otherwise be unrolled into scalars and not vectorised. */
#ifdef __clang__
#define EACH_LANE _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define EACH_LANE _Pragma("GCC unroll 4")
#endif

/* Compiles a function, and all that it calls, for each width of vector; the loader picks the widest. The choice is
 * made before a sanitizer's runtime is ready, and clang 14 mishandles it for static functions. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__AVX2__)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define WIDEST_VECTORS
#endif
