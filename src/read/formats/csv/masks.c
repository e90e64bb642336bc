#include "read/formats/csv/masks.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

static void mark_bytewise(const char *bytes, size_t count, char quote, uint64_t *masks) {
    for (size_t i = 0; i < count; i++, bytes += VV_MASK_BYTES) {
        masks[i] = 0;
        for (size_t at = 0; at < VV_MASK_BYTES; at++) {
            masks[i] |= (uint64_t)(bytes[at] == quote || bytes[at] == '\n' || bytes[at] == '\r')
                        << at;
        }
    }
}

/* With SSE2 or NEON, which every processor of their families has. */
static void mark_by_16(const char *bytes, size_t count, char quote, uint64_t *masks) {
    for (size_t i = 0; i < count; i++, bytes += VV_MASK_BYTES) {
        masks[i] = vv_mask_of(bytes, quote) | vv_mask_of(bytes, '\n') | vv_mask_of(bytes, '\r');
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static inline uint64_t mark_32(const char *bytes, __m256i quotes) {
    __m256i lane = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i ends = _mm256_or_si256(_mm256_cmpeq_epi8(lane, _mm256_set1_epi8('\n')),
                                   _mm256_cmpeq_epi8(lane, _mm256_set1_epi8('\r')));
    return (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(ends, _mm256_cmpeq_epi8(lane, quotes)));
}

__attribute__((target("avx2"))) static void mark_by_32(const char *bytes, size_t count, char quote,
                                                       uint64_t *masks) {
    __m256i quotes = _mm256_set1_epi8(quote);
    for (size_t i = 0; i < count; i++, bytes += VV_MASK_BYTES) {
        masks[i] = mark_32(bytes, quotes) | mark_32(bytes + sizeof quotes, quotes) << sizeof quotes;
    }
}
#endif

const VvMarker *vv_markers(void) {
#ifdef __x86_64__
    static const VvMarker markers[] = {mark_by_32, mark_by_16, mark_bytewise, NULL};
    return __builtin_cpu_supports("avx2") ? markers : markers + 1;
#else
    static const VvMarker markers[] = {mark_by_16, mark_bytewise, NULL};
    return VV_MASKS_ARE_SIMD ? markers : markers + 1;
#endif
}
