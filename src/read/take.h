/* Takes things off the front of a slice. What does not match leaves the slice as it was. */
#ifndef VV_READ_TAKE_H
#define VV_READ_TAKE_H

#include <string.h>

#include "read/format.h"

static inline void vv_skip(VvSlice *rest, size_t length) {
    rest->text += length;
    rest->length -= length;
}

static inline bool vv_take_byte(VvSlice *rest, char wanted) {
    bool found = rest->length > 0 && rest->text[0] == wanted;
    vv_skip(rest, found ? 1 : 0);
    return found;
}

/* In any ASCII case. */
static inline bool vv_take_text(VvSlice *rest, const char *wanted) {
    size_t length = strlen(wanted);
    bool found = rest->length >= length && g_ascii_strncasecmp(rest->text, wanted, length) == 0;
    vv_skip(rest, found ? length : 0);
    return found;
}

static inline VvSlice vv_take_digits(VvSlice *rest) {
    VvSlice digits = {rest->text, 0};
    while (digits.length < rest->length && g_ascii_isdigit(digits.text[digits.length])) {
        digits.length++;
    }
    vv_skip(rest, digits.length);
    return digits;
}

/* One space: plain, no-break, narrow no-break or thin. */
static inline bool vv_take_space(VvSlice *rest) {
    return vv_take_byte(rest, ' ') ||
           (rest->length > 0 && (guchar)rest->text[0] > 0x7F &&
            (vv_take_text(rest, "\u00A0") || vv_take_text(rest, "\u202F") ||
             vv_take_text(rest, "\u2009")));
}

static inline bool vv_take_spaces(VvSlice *rest) {
    bool found = false;
    while (vv_take_space(rest)) {
        found = true;
    }
    return found;
}

#endif
