/* Takes a written number apart, whatever type it is meant for. */
#ifndef VV_READ_NUMERAL_H
#define VV_READ_NUMERAL_H

#include "read/format.h"

enum { VV_MOST_DIGITS = 400 };

/* Its value is `digits` times ten to the power of `exponent`. */
typedef struct {
    bool is_negative, has_exponent;
    bool is_plain;     /* nothing but a leading sign, digits, a point and an exponent */
    gunichar currency; /* or 0 */
    int exponent;
    int decimals; /* as written */
    int count;    /* of the digits, which have no zeros at either end; 0 for zero */
    char digits[VV_MOST_DIGITS];
} VvNumeral;

/* False unless the cell is a well-formed number with this decimal mark, '.' or ','. */
bool vv_numeral_parse(VvSlice cell, char decimal_mark, VvNumeral *numeral);

#endif
