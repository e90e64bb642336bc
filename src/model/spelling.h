/* What a column's `format` says about the spelling of its numbers or dates. */
#ifndef VV_MODEL_SPELLING_H
#define VV_MODEL_SPELLING_H

#include <glib.h>

#include "base/type.h"

/* The two ways to read 1.234, and the two ways to read 03/04/2024. */
typedef enum {
    VV_UNSETTLED,
    VV_DECIMAL_POINT,
    VV_DECIMAL_COMMA,
    VV_DAY_FIRST,
    VV_MONTH_FIRST
} VvConvention;

typedef struct {
    VvConvention reading; /* unsettled for a pattern that starts with the year */
    gunichar currency;    /* or 0 */
    char *pattern;        /* of dates, with only %Y %y %m %b %d %a %H %I %M %S %f %p %z; or NULL */
} VvSpelling;

static inline bool vv_is_number(VarveType kind) {
    return kind == VARVE_INTEGER || kind == VARVE_DECIMAL || kind == VARVE_DOUBLE;
}

static inline bool vv_is_time(VarveType kind) {
    return kind == VARVE_DATE || kind == VARVE_TIMESTAMP;
}

/* False if `format` is not one for this type. The caller frees the pattern. */
bool vv_spelling_parse(const char *format, VarveType kind, VvSpelling *spelling);
/* Whether it is one for this type or, as a text column may steer loads, for any. */
bool vv_format_suits(const char *format, VarveType kind);

#endif
