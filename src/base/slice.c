#include "base/slice.h"

#include <stdint.h>

enum { STRIDE = 64 };

/* Subtracting 1 from each byte sets a top bit only if some byte is NUL or was above ASCII. */
static bool is_plain_stride(const char *text) {
    typedef uint64_t Pair __attribute__((vector_size(16)));
    Pair bits = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < STRIDE; i += sizeof(Pair)) {
        Pair words;
        memcpy(&words, text + i, sizeof words);
        bits |= words | (words - UINT64_C(0x0101010101010101));
    }
    return ((bits[0] | bits[1]) & UINT64_C(0x8080808080808080)) == 0;
}

/* GLib decides. It goes byte by byte, so strides of plain ASCII are passed over first. */
size_t vv_utf8_valid_length(const char *text, size_t length) {
    size_t start = 0;
    while (start < length) {
        while (length - start > STRIDE && is_plain_stride(text + start)) {
            start += STRIDE;
        }
        if (length - start <= STRIDE && length >= STRIDE &&
            is_plain_stride(text + length - STRIDE)) {
            break;
        }
        size_t end = MIN(start + STRIDE, length);
        while (end < length && vv_utf8_is_continuation(text[end])) {
            end++;
        }
        const char *invalid = NULL;
        if (!g_utf8_validate_len(text + start, end - start, &invalid)) {
            return (size_t)(invalid - text);
        }
        start = end;
    }
    return length;
}

bool vv_slice_equal(VvSlice a, VvSlice b) {
    if (a.text == NULL || b.text == NULL) {
        return a.text == b.text;
    }
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}
