#include "read/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "read/numeral.h"

enum {
    INTEGER_DIGITS = 19,
    SHORTENED_DIGITS = 12, /* from which a spreadsheet shows a number as 1.23457E+11 */
    TEXT_BYTES = VV_MOST_DIGITS + 32
};

static VvUnscaled unscale(const VvNumeral *numeral, int scale) {
    VvUnscaled number = 0;
    for (int i = 0; i < numeral->count + numeral->exponent + scale; i++) {
        number = number * 10 + (i < numeral->count ? numeral->digits[i] - '0' : 0);
    }
    return numeral->is_negative ? -number : number;
}

static const char *to_integer(const VvNumeral *numeral, int64_t *number) {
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

static const char *to_decimal(const VvNumeral *numeral, VvType type, VvUnscaled *unscaled) {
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
static bool keeps_digits(const VvNumeral *numeral, double magnitude) {
    char text[TEXT_BYTES];
    g_snprintf(text, sizeof text, "%.*e", numeral->count - 1, magnitude);
    const char *decimals = text + 1 + strcspn(text + 1, "0123456789");
    return text[0] == numeral->digits[0] &&
           memcmp(decimals, numeral->digits + 1, (size_t)numeral->count - 1) == 0;
}

static double nearest_double(const VvNumeral *numeral) {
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

static const char *to_double(const VvNumeral *numeral, double *number) {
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
static const char *parse(VvSlice cell, VarveType kind, VvConvention reading, VvNumeral *numeral,
                         VvClue *clue) {
    bool has_point = memchr(cell.text, '.', cell.length) != NULL;
    if (!has_point && memchr(cell.text, ',', cell.length) == NULL) {
        return vv_numeral_parse(cell, '.', numeral) ? NULL : no_number(cell, kind);
    }
    VvNumeral with_comma;
    bool takes_point = vv_numeral_parse(cell, '.', numeral);
    bool takes_comma = vv_numeral_parse(cell, ',', &with_comma);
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
    VvNumeral numeral;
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
