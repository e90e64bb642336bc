#include "read/formats/json/evidence.h"

#include <float.h>
#include <string.h>

enum { WIDEST_DECIMAL = 38, INTEGER_DIGITS = 19, LARGEST_EXPONENT = 1000000000 };

/* The number is 0.DIGITS times ten to the power of `magnitude`. */
typedef struct {
    char digits[INTEGER_DIGITS + 1]; /* the first few */
    int64_t count;                   /* less leading and trailing zeros */
    int64_t magnitude;
    bool is_written_whole;
} Number;

static int64_t read_exponent(const char *next, const char *end) {
    bool is_negative = *next == '-';
    int64_t exponent = 0;
    for (next += !g_ascii_isdigit(*next); next < end && exponent < LARGEST_EXPONENT; next++) {
        exponent = exponent * 10 + (*next - '0');
    }
    return is_negative ? -exponent : exponent;
}

static Number measure(VvSlice text) {
    Number number = {.is_written_whole = true};
    const char *end = text.text + text.length;
    const char *next = text.text + (text.text[0] == '-');
    int64_t seen = 0;
    for (; next < end && *next != 'e' && *next != 'E'; next++) {
        if (*next == '.') {
            number.is_written_whole = false;
        } else if (*next == '0' && seen == 0) {
            number.magnitude -= !number.is_written_whole;
        } else {
            if (seen < INTEGER_DIGITS) {
                number.digits[seen] = *next;
            }
            seen++;
            number.count = *next != '0' ? seen : number.count;
            number.magnitude += number.is_written_whole;
        }
    }
    if (next < end) {
        number.is_written_whole = false;
        number.magnitude += read_exponent(next + 1, end);
    }
    number.magnitude = number.count > 0 ? number.magnitude : 0;
    return number;
}

static bool fits_integer(const Number *number, bool is_negative) {
    const char *limit = is_negative ? "9223372036854775808" : "9223372036854775807";
    return number->is_written_whole &&
           (number->magnitude < INTEGER_DIGITS ||
            (number->magnitude == INTEGER_DIGITS && strcmp(number->digits, limit) <= 0));
}

/* Whether the nearest double, printed with as many digits, is the same number. */
static bool fits_double(const Number *number, VvSlice text) {
    if (number->count > DBL_DECIMAL_DIG) {
        return false;
    }
    if (number->count <= DBL_DIG && ABS(number->magnitude) < -DBL_MIN_10_EXP) {
        return true;
    }
    g_autofree char *written = g_strndup(text.text, text.length);
    double nearest = g_ascii_strtod(written, NULL);
    if (ABS(nearest) > DBL_MAX) {
        return false;
    }
    char format[sizeof "%.-2147483648e"];
    char printed[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%de", (int)number->count - 1);
    g_ascii_formatd(printed, sizeof printed, format, nearest);
    Number again = measure((VvSlice){printed, strlen(printed)});
    return again.magnitude == number->magnitude && again.count == number->count &&
           memcmp(again.digits, number->digits, (size_t)number->count) == 0;
}

void vv_json_add_evidence(VvJsonEvidence *evidence, const VvJsonMember *member) {
    if (member->kind == VV_JSON_NULL) {
        return;
    }
    evidence->is_mixed |= evidence->kind != VV_JSON_NULL && evidence->kind != member->kind;
    evidence->kind = member->kind;
    if (member->kind != VV_JSON_NUMBER || evidence->is_mixed) {
        return;
    }
    Number number = measure(member->value);
    evidence->whole_digits = MAX(evidence->whole_digits, number.magnitude);
    evidence->decimals = MAX(evidence->decimals, number.count - number.magnitude);
    evidence->has_fraction |= !number.is_written_whole;
    evidence->exceeds_integer |= !fits_integer(&number, member->value.text[0] == '-');
    evidence->exceeds_double = evidence->exceeds_double || !fits_double(&number, member->value);
}

void vv_json_join_evidence(VvJsonEvidence *evidence, const VvJsonEvidence *more) {
    if (more->kind == VV_JSON_NULL) {
        return;
    }
    evidence->is_mixed |=
        more->is_mixed || (evidence->kind != VV_JSON_NULL && evidence->kind != more->kind);
    evidence->kind = more->kind;
    evidence->whole_digits = MAX(evidence->whole_digits, more->whole_digits);
    evidence->decimals = MAX(evidence->decimals, more->decimals);
    evidence->has_fraction |= more->has_fraction;
    evidence->exceeds_integer |= more->exceeds_integer;
    evidence->exceeds_double |= more->exceeds_double;
}

/* A double comes before a decimal, whose scale would refuse a later delivery's extra digit. */
static VvType number_type(const VvJsonEvidence *evidence) {
    if (!evidence->exceeds_integer) {
        return (VvType){.kind = VARVE_INTEGER};
    }
    if (evidence->has_fraction && !evidence->exceeds_double) {
        return (VvType){.kind = VARVE_DOUBLE};
    }
    if (evidence->whole_digits + evidence->decimals <= WIDEST_DECIMAL) {
        return (VvType){VARVE_DECIMAL, WIDEST_DECIMAL, (int)evidence->decimals};
    }
    return (VvType){.kind = VARVE_TEXT};
}

bool vv_json_infer_type(const VvJsonEvidence *evidence, VvType *type) {
    switch (evidence->is_mixed ? VV_JSON_STRING : evidence->kind) {
    case VV_JSON_NULL:
        return false;
    case VV_JSON_BOOLEAN:
        *type = (VvType){.kind = VARVE_BOOLEAN};
        break;
    case VV_JSON_NUMBER:
        *type = number_type(evidence);
        break;
    case VV_JSON_STRING:
        *type = (VvType){.kind = VARVE_TEXT};
        break;
    case VV_JSON_NESTED:
        *type = (VvType){.kind = VARVE_JSON};
        break;
    }
    return true;
}
