#include "read/numbers.h"

#include <math.h>
#include <string.h>

enum { INTEGER_DIGITS = 19, THOUSANDS_GROUP = 3, USUAL_DOUBLE_BYTES = 64 };

typedef struct {
    bool is_negative;
    VvSlice whole;    /* less its leading zeros */
    VvSlice fraction; /* less its trailing zeros */
    size_t written_decimals;
    VvSlice rest;
} Digits;

static bool take_byte(VvSlice *rest, char wanted) {
    if (rest->length == 0 || rest->text[0] != wanted) {
        return false;
    }
    rest->text++;
    rest->length--;
    return true;
}

/* Returns whether it is a minus. */
static bool take_sign(VvSlice *rest) {
    return !take_byte(rest, '+') && take_byte(rest, '-');
}

static VvSlice take_digits(VvSlice *rest) {
    VvSlice digits = {rest->text, 0};
    while (digits.length < rest->length && g_ascii_isdigit(digits.text[digits.length])) {
        digits.length++;
    }
    rest->text += digits.length;
    rest->length -= digits.length;
    return digits;
}

static bool split_number(VvSlice cell, Digits *digits) {
    *digits = (Digits){.is_negative = take_sign(&cell)};
    digits->whole = take_digits(&cell);
    if (take_byte(&cell, '.')) {
        digits->fraction = take_digits(&cell);
    }
    digits->rest = cell;
    digits->written_decimals = digits->fraction.length;
    bool has_digits = digits->whole.length + digits->fraction.length > 0;
    while (take_byte(&digits->whole, '0')) {
    }
    while (digits->fraction.length > 0 &&
           digits->fraction.text[digits->fraction.length - 1] == '0') {
        digits->fraction.length--;
    }
    return has_digits;
}

static VvUnscaled unscale(const Digits *digits, size_t scale) {
    VvUnscaled number = 0;
    for (size_t i = 0; i < digits->whole.length; i++) {
        number = number * 10 + (digits->whole.text[i] - '0');
    }
    for (size_t i = 0; i < scale; i++) {
        number = number * 10 + (i < digits->fraction.length ? digits->fraction.text[i] - '0' : 0);
    }
    return digits->is_negative ? -number : number;
}

const char *vv_read_integer(VvSlice cell, int64_t *number) {
    Digits digits;
    if (!split_number(cell, &digits) || digits.rest.length > 0 || digits.fraction.length > 0) {
        return "is not an integer";
    }
    if (digits.written_decimals == THOUSANDS_GROUP && digits.whole.length > 0 &&
        digits.whole.length <= THOUSANDS_GROUP) {
        return "is ambiguous as an integer: its point may separate thousands";
    }
    const char *too_large = "is beyond the range of a 64-bit integer";
    if (digits.whole.length > INTEGER_DIGITS) {
        return too_large;
    }
    VvUnscaled wide = unscale(&digits, 0);
    if (wide < INT64_MIN || wide > INT64_MAX) {
        return too_large;
    }
    *number = (int64_t)wide;
    return NULL;
}

const char *vv_read_decimal(VvSlice cell, VvType type, VvUnscaled *unscaled) {
    Digits digits;
    if (!split_number(cell, &digits) || digits.rest.length > 0) {
        return "is not a decimal number";
    }
    if (digits.fraction.length > (size_t)type.scale) {
        return "has more decimals than the column's type keeps";
    }
    if (digits.whole.length > (size_t)(type.precision - type.scale)) {
        return "is too large for the column's type";
    }
    *unscaled = unscale(&digits, (size_t)type.scale);
    return NULL;
}

static bool is_exponent(VvSlice rest) {
    if (!take_byte(&rest, 'e') && !take_byte(&rest, 'E')) {
        return false;
    }
    take_sign(&rest);
    return take_digits(&rest).length > 0 && rest.length == 0;
}

static double nearest_double(VvSlice cell) {
    if (cell.length < USUAL_DOUBLE_BYTES) {
        char text[USUAL_DOUBLE_BYTES] = {0};
        memcpy(text, cell.text, cell.length);
        return g_ascii_strtod(text, NULL);
    }
    g_autofree char *text = g_strndup(cell.text, cell.length);
    return g_ascii_strtod(text, NULL);
}

const char *vv_read_double(VvSlice cell, double *number) {
    Digits digits;
    if (!split_number(cell, &digits) || (digits.rest.length > 0 && !is_exponent(digits.rest))) {
        return "is not a number";
    }
    if (digits.whole.length + digits.fraction.length == 0) {
        *number = 0;
        return NULL;
    }
    *number = nearest_double(cell);
    return isfinite(*number) && *number != 0 ? NULL : "is beyond the range of a double";
}
