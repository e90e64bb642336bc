/* Finds bytes 64 at a time. Buffers end with VV_MASK_BYTES of padding, so a mask may overhang. */
#ifndef VV_READ_FORMATS_CSV_MASKS_H
#define VV_READ_FORMATS_CSV_MASKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#define VV_MASKS_ARE_SIMD 1
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#include <arm_neon.h>
#define VV_MASKS_ARE_SIMD 1
#else
#define VV_MASKS_ARE_SIMD 0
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
#elif VV_MASKS_ARE_SIMD
    /* NEON cannot gather a bit from each byte. Give each byte its bit, and add up eight at
     * a time. */
    const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
    uint8x16_t lanes[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t lane = vld1q_u8((const uint8_t *)bytes + i * sizeof lane);
        lanes[i] = vandq_u8(vceqq_u8(lane, vdupq_n_u8((uint8_t)wanted)), bits);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(lanes[0], lanes[1]), vpaddq_u8(lanes[2], lanes[3]));
    mask = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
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

/* Gives each of `count` times VV_MASK_BYTES bytes a mask of its LFs, CRs and quotes: the
 * bytes at which a record can end or its quoting can change. */
typedef void (*VvMarker)(const char *bytes, size_t count, char quote, uint64_t *masks);

/* Those that this processor can run, the fastest first, ending with NULL. */
const VvMarker *vv_markers(void);

#endif
