/* Takes a written number apart into a numeral, and then fits that to a type. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "read/values/parsers.h"

enum { MOST_DIGITS = 400, THOUSANDS_GROUP = 3, INDIAN_GROUP = 2, HUGE_EXPONENT = 100000 };
enum {
    INTEGER_DIGITS = 19,
    SHORTENED_DIGITS = 12, /* from which a spreadsheet shows a number as 1.23457E+11 */
    TEXT_BYTES = MOST_DIGITS + 32
};

/* Its value is `digits` times ten to the power of `exponent`. */
typedef struct {
    bool is_negative, has_exponent;
    bool is_plain;     /* nothing but a leading sign, digits, a point and an exponent */
    gunichar currency; /* or 0 */
    int exponent;
    int decimals; /* as written */
    int count;    /* of the digits, which have no zeros at either end; 0 for zero */
    char digits[MOST_DIGITS];
} Numeral;

static bool take_minus(VvSlice *rest) {
    return vv_take_byte(rest, '-') || vv_take_text(rest, "−") || vv_take_text(rest, "–");
}

/* A cent sign is left out: it would change the amount. */
static void take_currency(VvSlice *rest, Numeral *numeral) {
    vv_take_spaces(rest);
    gunichar sign = rest->length > 0 ? g_utf8_get_char(rest->text) : 0;
    if (numeral->currency == 0 && sign != U'¢' &&
        g_unichar_type(sign) == G_UNICODE_CURRENCY_SYMBOL) {
        numeral->currency = sign;
        vv_skip(rest, (size_t)g_unichar_to_utf8(sign, NULL));
        vv_take_spaces(rest);
    }
}

static bool add_digits(Numeral *numeral, VvSlice digits) {
    for (size_t i = 0; i < digits.length; i++) {
        if (numeral->count == MOST_DIGITS) {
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
static bool take_groups(VvSlice *rest, VvSlice first, char decimal_mark, Numeral *numeral) {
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

static bool take_exponent(VvSlice *rest, Numeral *numeral) {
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

static bool take_magnitude(VvSlice *rest, char decimal_mark, Numeral *numeral) {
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

static Sign take_prefix(VvSlice *rest, Numeral *numeral) {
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

static bool take_suffix(VvSlice *rest, Sign *sign, Numeral *numeral) {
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

/* False unless the cell is a well-formed number with this decimal mark, '.' or ','. */
static bool parse_numeral(VvSlice cell, char decimal_mark, Numeral *numeral) {
    memset(numeral, 0, offsetof(Numeral, digits));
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

static VvUnscaled unscale(const Numeral *numeral, int scale) {
    VvUnscaled number = 0;
    for (int i = 0; i < numeral->count + numeral->exponent + scale; i++) {
        number = number * 10 + (i < numeral->count ? numeral->digits[i] - '0' : 0);
    }
    return numeral->is_negative ? -number : number;
}

static const char *to_integer(const Numeral *numeral, int64_t *number) {
    if (numeral->exponent < 0) {
        return "is not an integer";
    }
    const char *too_large = "is beyond the range of a 64-bit integer";
    if (numeral->count + numeral->exponent > INTEGER_DIGITS) {
        return too_large;
    }
    VvUnscaled wide = unscale(numeral, 0);
    if (wide < INT64_MIN || wide > INT64_MAX) {
        return too_large;
    }
    *number = (int64_t)wide;
    return NULL;
}

static const char *to_decimal(const Numeral *numeral, VvType type, VvUnscaled *unscaled) {
    if (-numeral->exponent > type.scale) {
        return "has more decimals than the column's type keeps";
    }
    if (numeral->count + numeral->exponent > type.precision - type.scale) {
        return "is too large for the column's type";
    }
    *unscaled = unscale(numeral, type.scale);
    return NULL;
}

/* Whether the double, printed with as many digits, gives the numeral's own. */
static bool keeps_digits(const Numeral *numeral, double magnitude) {
    char text[TEXT_BYTES];
    g_snprintf(text, sizeof text, "%.*e", numeral->count - 1, magnitude);
    const char *decimals = text + 1 + strcspn(text + 1, "0123456789");
    return text[0] == numeral->digits[0] &&
           memcmp(decimals, numeral->digits + 1, (size_t)numeral->count - 1) == 0;
}

static double nearest_double(const Numeral *numeral) {
    /* Both operands are exact here, so the one operation rounds correctly. */
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (numeral->count <= DBL_DIG && ABS(numeral->exponent) < (int)G_N_ELEMENTS(powers)) {
        double digits = fabs((double)(int64_t)unscale(numeral, -numeral->exponent));
        return numeral->exponent < 0 ? digits / powers[-numeral->exponent]
                                     : digits * powers[numeral->exponent];
    }
    char text[TEXT_BYTES];
    g_snprintf(text, sizeof text, "%.*se%d", numeral->count, numeral->digits, numeral->exponent);
    return g_ascii_strtod(text, NULL);
}

static const char *to_double(const Numeral *numeral, double *number) {
    if (numeral->count == 0) {
        *number = 0;
        return NULL;
    }
    double magnitude = nearest_double(numeral);
    if (!isfinite(magnitude) || magnitude == 0) {
        return "is beyond the range of a double";
    }
    if (numeral->count > DBL_DIG && numeral->exponent >= 0 && !numeral->has_exponent &&
        !keeps_digits(numeral, magnitude)) {
        return "has more digits than a double keeps";
    }
    *number = numeral->is_negative ? -magnitude : magnitude;
    return NULL;
}

static const char *no_number(VvSlice cell, VarveType kind) {
    if (memchr(cell.text, '%', cell.length) != NULL) {
        return "is a percentage, which could be stored as a fraction or as it stands";
    }
    if (kind == VARVE_INTEGER) {
        return "is not an integer";
    }
    return kind == VARVE_DECIMAL ? "is not a decimal number" : "is not a number";
}

/* Tries both decimal marks, unless the cell has neither. */
static const char *parse(VvSlice cell, VarveType kind, VvConvention reading, Numeral *numeral,
                         VvClue *clue) {
    bool has_point = memchr(cell.text, '.', cell.length) != NULL;
    if (!has_point && memchr(cell.text, ',', cell.length) == NULL) {
        return parse_numeral(cell, '.', numeral) ? NULL : no_number(cell, kind);
    }
    Numeral with_comma;
    bool takes_point = parse_numeral(cell, '.', numeral);
    bool takes_comma = parse_numeral(cell, ',', &with_comma);
    if (!takes_point && !takes_comma) {
        return no_number(cell, kind);
    }
    clue->mark = has_point ? '.' : ',';
    clue->is_ambiguous = takes_point && takes_comma;
    if (!clue->is_ambiguous) {
        clue->proves = takes_point ? VV_DECIMAL_POINT : VV_DECIMAL_COMMA;
    }
    reading = reading != VV_UNSETTLED ? reading : clue->proves;
    if (reading == VV_UNSETTLED) {
        return "is ambiguous: its separator may mark decimals or thousands";
    }
    if (!(reading == VV_DECIMAL_POINT ? takes_point : takes_comma)) {
        return VV_NOT_IN_FORMAT;
    }
    if (reading == VV_DECIMAL_COMMA) {
        *numeral = with_comma;
    }
    return NULL;
}

const char *vv_read_number(VvSlice cell, VvType type, const VvSpelling *spelling, VvValue *value,
                           VvClue *clue) {
    Numeral numeral;
    const char *problem = parse(cell, type.kind, spelling->reading, &numeral, clue);
    if (problem != NULL) {
        return problem;
    }
    clue->currency = numeral.currency;
    clue->is_plain = numeral.is_plain && (type.kind == VARVE_DOUBLE || !numeral.has_exponent);
    if (spelling->currency != 0 && numeral.currency != 0 &&
        numeral.currency != spelling->currency) {
        return "has another currency sign than the column's format";
    }
    if (type.kind == VARVE_DOUBLE) {
        return to_double(&numeral, &value->real);
    }
    clue->may_be_shortened = numeral.has_exponent && numeral.decimals > 0 &&
                             numeral.count + numeral.exponent >= SHORTENED_DIGITS &&
                             numeral.count + numeral.exponent > numeral.decimals + 1;
    return type.kind == VARVE_INTEGER ? to_integer(&numeral, &value->integer)
                                      : to_decimal(&numeral, type, &value->unscaled);
}
