#include "read/numeral.h"

#include "read/take.h"

enum { THOUSANDS_GROUP = 3, INDIAN_GROUP = 2, HUGE_EXPONENT = 100000 };

static bool take_minus(VvSlice *rest) {
    return vv_take_byte(rest, '-') || vv_take_text(rest, "−") || vv_take_text(rest, "–");
}

/* A cent sign is left out: it would change the amount. */
static void take_currency(VvSlice *rest, VvNumeral *numeral) {
    vv_take_spaces(rest);
    gunichar sign = rest->length > 0 ? g_utf8_get_char(rest->text) : 0;
    if (numeral->currency == 0 && sign != U'¢' &&
        g_unichar_type(sign) == G_UNICODE_CURRENCY_SYMBOL) {
        numeral->currency = sign;
        vv_skip(rest, (size_t)g_unichar_to_utf8(sign, NULL));
        vv_take_spaces(rest);
    }
}

static bool add_digits(VvNumeral *numeral, VvSlice digits) {
    for (size_t i = 0; i < digits.length; i++) {
        if (numeral->count == VV_MOST_DIGITS) {
            return false;
        }
        numeral->digits[numeral->count] = digits.text[i];
        numeral->count += numeral->count > 0 || digits.text[i] != '0';
    }
    return true;
}

/* Takes a separator that a digit follows, and returns its kind, or 0. */
static char take_separator(VvSlice *rest, char decimal_mark) {
    VvSlice after = *rest;
    char other_mark = decimal_mark == '.' ? ',' : '.';
    char kind = 0;
    if (after.length == 0 || after.text[0] == decimal_mark) {
        return 0;
    }
    if (vv_take_byte(&after, other_mark)) {
        kind = other_mark;
    } else if (vv_take_space(&after)) {
        kind = ' ';
    } else if (vv_take_byte(&after, '\'') || vv_take_text(&after, "’")) {
        kind = '\'';
    }
    if (kind == 0 || after.length == 0 || !g_ascii_isdigit(after.text[0])) {
        return 0;
    }
    *rest = after;
    return kind;
}

/* The groups after `first`: all of three digits, or as in 12,34,567 of two until the last. */
static bool take_groups(VvSlice *rest, VvSlice first, char decimal_mark, VvNumeral *numeral) {
    char kind = take_separator(rest, decimal_mark);
    if (kind == 0) {
        return true;
    }
    numeral->is_plain = false;
    bool may_lead = first.length > 0 && first.text[0] != '0';
    bool is_western = may_lead && first.length <= THOUSANDS_GROUP;
    bool is_indian = may_lead && first.length <= INDIAN_GROUP && kind == ',';
    for (;;) {
        VvSlice group = vv_take_digits(rest);
        char next = take_separator(rest, decimal_mark);
        if (!add_digits(numeral, group) || (next != 0 && next != kind)) {
            return false;
        }
        if (next == 0) {
            return group.length == THOUSANDS_GROUP && (is_western || is_indian);
        }
        is_western = is_western && group.length == THOUSANDS_GROUP;
        is_indian = is_indian && group.length == INDIAN_GROUP;
    }
}

static bool take_exponent(VvSlice *rest, VvNumeral *numeral) {
    numeral->has_exponent = true;
    bool is_negative = !vv_take_byte(rest, '+') && take_minus(rest);
    VvSlice digits = vv_take_digits(rest);
    int exponent = 0;
    for (size_t i = 0; i < digits.length && exponent < HUGE_EXPONENT; i++) {
        exponent = exponent * 10 + (digits.text[i] - '0');
    }
    numeral->exponent += is_negative ? -exponent : exponent;
    return digits.length > 0;
}

static bool take_magnitude(VvSlice *rest, char decimal_mark, VvNumeral *numeral) {
    VvSlice first = vv_take_digits(rest);
    const char *first_end = rest->text;
    if (!add_digits(numeral, first) || !take_groups(rest, first, decimal_mark, numeral)) {
        return false;
    }
    bool is_grouped = rest->text != first_end;
    VvSlice fraction = {0};
    if (vv_take_byte(rest, decimal_mark)) {
        numeral->is_plain = numeral->is_plain && decimal_mark == '.';
        fraction = vv_take_digits(rest);
    }
    if (first.length + fraction.length == 0 || !add_digits(numeral, fraction)) {
        return false;
    }
    numeral->decimals = (int)fraction.length;
    numeral->exponent = -numeral->decimals;
    for (; numeral->count > 0 && numeral->digits[numeral->count - 1] == '0'; numeral->count--) {
        numeral->exponent++;
    }
    bool has_exponent = !is_grouped && (vv_take_byte(rest, 'e') || vv_take_byte(rest, 'E'));
    return !has_exponent || take_exponent(rest, numeral);
}

typedef enum { NO_SIGN, PLUS, MINUS, BRACKET } Sign;

static Sign take_prefix(VvSlice *rest, VvNumeral *numeral) {
    if (g_ascii_isdigit(rest->text[0])) {
        return NO_SIGN;
    }
    VvSlice cell = *rest;
    take_currency(rest, numeral);
    Sign sign = NO_SIGN;
    if (vv_take_byte(rest, '+')) {
        sign = PLUS;
    } else if (take_minus(rest)) {
        sign = MINUS;
    } else if (vv_take_byte(rest, '(')) {
        sign = BRACKET;
    }
    take_currency(rest, numeral);
    size_t plain_length = cell.text[0] == '+' || cell.text[0] == '-' ? 1 : 0;
    numeral->is_plain = cell.length - rest->length == plain_length;
    return sign;
}

static bool take_suffix(VvSlice *rest, Sign *sign, VvNumeral *numeral) {
    numeral->is_plain = false;
    take_currency(rest, numeral);
    if (*sign == BRACKET && !vv_take_byte(rest, ')')) {
        return false;
    }
    if (*sign == NO_SIGN && take_minus(rest)) {
        *sign = MINUS;
    }
    take_currency(rest, numeral);
    return rest->length == 0;
}

bool vv_numeral_parse(VvSlice cell, char decimal_mark, VvNumeral *numeral) {
    memset(numeral, 0, offsetof(VvNumeral, digits));
    numeral->is_plain = true;
    Sign sign = take_prefix(&cell, numeral);
    if (!take_magnitude(&cell, decimal_mark, numeral) ||
        ((cell.length > 0 || sign == BRACKET) && !take_suffix(&cell, &sign, numeral))) {
        return false;
    }
    numeral->is_negative = sign == MINUS || sign == BRACKET;
    numeral->exponent = numeral->count > 0 ? numeral->exponent : 0;
    return true;
}
