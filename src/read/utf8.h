/* Checks whole blocks of text, at the speed of memory where they are mostly ASCII. */
#ifndef VV_READ_UTF8_H
#define VV_READ_UTF8_H

#include <stdbool.h>
#include <stddef.h>

static inline bool vv_utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

/* The offset of the first byte that is NUL or not valid UTF-8; `length` if there is none. */
size_t vv_utf8_valid_length(const char *text, size_t length);

#endif
