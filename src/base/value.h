/* One value of a column whose type is known. */
#ifndef VV_BASE_VALUE_H
#define VV_BASE_VALUE_H

#include <stdint.h>

#include "base/slice.h"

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

#endif
