/* Borrowed text: checking it, and taking things off its front. A `take` that does not match leaves
 * the slice as it was. */
#ifndef VV_BASE_SLICE_H
#define VV_BASE_SLICE_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Not NUL-terminated. `text` is NULL for NULL. */
typedef struct {
    const char *text;
    size_t length;
} VvSlice;

static inline bool vv_utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

/* The offset of the first byte that is NUL or not valid UTF-8; `length` if there is none. */
size_t vv_utf8_valid_length(const char *text, size_t length);

static inline bool vv_starts_with(VvSlice bytes, const char *start, size_t length) {
    return bytes.length >= length && memcmp(bytes.text, start, length) == 0;
}

/* Less its outer ASCII spaces; NULL if nothing is left. */
static inline VvSlice vv_slice_strip(VvSlice cell) {
    while (cell.length > 0 && g_ascii_isspace(cell.text[0])) {
        cell.text++;
        cell.length--;
    }
    while (cell.length > 0 && g_ascii_isspace(cell.text[cell.length - 1])) {
        cell.length--;
    }
    return cell.length > 0 ? cell : (VvSlice){0};
}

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

/* Takes as many digits as there are, up to `most`. */
static inline bool vv_take_number(VvSlice *rest, size_t fewest, size_t most, int *number) {
    size_t length = 0;
    int value = 0;
    for (; length < MIN(most, rest->length) && g_ascii_isdigit(rest->text[length]); length++) {
        value = value * 10 + (rest->text[length] - '0');
    }
    if (length < fewest) {
        return false;
    }
    vv_skip(rest, length);
    *number = value;
    return true;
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

/* No text equals only no text. */
bool vv_slice_equal(VvSlice a, VvSlice b);

#endif
