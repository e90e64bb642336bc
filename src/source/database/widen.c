/* Which type holds both a stored column's values and a result's. */
#include "source/database/database.h"

enum { WIDEST_DECIMAL = 38, INTEGER_DIGITS = 19, OPEN_SCALE = 18 };

/* A decimal with room for the values of both, as far as one has it. */
static VvType join_numbers(VvType stored, VvResultType given) {
    const int digits =
        stored.kind == VARVE_INTEGER ? INTEGER_DIGITS : stored.precision - stored.scale;
    const int given_digits =
        given.type.kind == VARVE_INTEGER ? INTEGER_DIGITS : given.type.precision - given.type.scale;
    const int whole = MIN(MAX(digits, given_digits), WIDEST_DECIMAL - stored.scale);
    const int scale = MIN(MAX(stored.scale, given.is_wide_number ? OPEN_SCALE : given.type.scale),
                          WIDEST_DECIMAL - whole);
    return (VvType){VARVE_DECIMAL, given.is_wide_number ? WIDEST_DECIMAL : whole + scale, scale};
}

VvType vv_result_widen(VvType stored, VvResultType given) {
    const VarveType kind = given.type.kind;
    const bool is_exact = stored.kind == VARVE_INTEGER || stored.kind == VARVE_DECIMAL;
    if (is_exact && (given.is_wide_number || kind == VARVE_DECIMAL ||
                     (kind == VARVE_INTEGER && stored.kind == VARVE_DECIMAL))) {
        return join_numbers(stored, given);
    }
    const bool is_wider =
        (is_exact && kind == VARVE_DOUBLE) ||
        (stored.kind == VARVE_DATE && kind == VARVE_TIMESTAMP) ||
        (kind == VARVE_TEXT && !given.is_wide_number && stored.kind != VARVE_BINARY);
    return is_wider ? given.type : stored;
}
