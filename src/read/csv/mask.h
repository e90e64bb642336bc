/* Finds bytes 64 at a time. Buffers end with VV_MASK_BYTES of padding, so a mask may overhang. */
#ifndef VV_READ_CSV_MASK_H
#define VV_READ_CSV_MASK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { VV_MASK_BYTES = 64 };

/* Bit i is set where bytes[i] is `wanted`. */
static inline uint64_t vv_mask_of(const char *bytes, char wanted) {
    uint64_t mask = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t i = 0; i < VV_MASK_BYTES; i += sizeof(__m128i)) {
        __m128i lane = _mm_loadu_si128((const __m128i *)(bytes + i));
        mask |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(lane, _mm_set1_epi8(wanted))) << i;
    }
#else
    for (size_t i = 0; i < VV_MASK_BYTES; i++) {
        mask |= (uint64_t)(bytes[i] == wanted) << i;
    }
#endif
    return mask;
}

/* Keeps the bits of the first `length` bytes. */
static inline uint64_t vv_mask_within(uint64_t mask, size_t length) {
    return length >= VV_MASK_BYTES ? mask : mask & ((UINT64_C(1) << length) - 1);
}

#endif
