/* Turns a cell into a value of a column's type. Only plain spellings are read, and nothing is
 * rounded or cut to fit. */
#ifndef VV_READ_VALUES_H
#define VV_READ_VALUES_H

#include "base/time.h"
#include "read/format.h"

__extension__ typedef __int128 VvUnscaled;

typedef struct {
    bool is_null;
    union {
        VvSlice bytes;       /* text, json, binary */
        int64_t integer;     /* also a boolean, a date in days since 1970, and a VvTime */
        double real;         /* finite, and never a negative zero */
        VvUnscaled unscaled; /* a decimal, times ten to the power of its scale */
    };
} VvValue;

typedef struct {
    VvType type;
    GTimeZone *zone; /* for times without an offset; NULL for UTC */
} VvConverter;

/* Returns NULL, or what is wrong with the cell, such as "is not an integer"; the value is then
 * NULL. Outer spaces count only in text. The value may point into the cell or into `arena`. */
const char *vv_convert(const VvConverter *converter, VvSlice cell, GStringChunk *arena,
                       VvValue *value);
bool vv_value_equal(VvType type, const VvValue *a, const VvValue *b);
/* Less its outer ASCII spaces; NULL if nothing is left. */
VvSlice vv_slice_strip(VvSlice cell);

#endif
