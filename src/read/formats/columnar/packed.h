/* A cell that keeps the bytes in which the embedded engine had its value. It is spelled only where
 * text is wanted of it: for another type, or in a message. */
#ifndef VV_READ_FORMATS_COLUMNAR_PACKED_H
#define VV_READ_FORMATS_COLUMNAR_PACKED_H

#include "base/value.h"
#include "read/formats/formats.h"

/* How the cells of a field are packed. Zeroed, they are text. */
typedef struct {
    VvType type;
    bool is_instant; /* a timestamp in UTC, and not in the table's zone */
    bool counts_nanoseconds;
} VvPacking;

static inline bool vv_is_packed(const VvPacking *packing) {
    return packing->type.kind != VARVE_TEXT;
}

/* Whether a value of the one type is one of the other as it stands. */
bool vv_type_fits(VvType from, VvType to);
/* The value that the converter would read from the cell's text. False if the text has to be read:
 * for another type, and for what the converter would refuse or cut. */
bool vv_packed_value(const VvPacking *packing, VvSlice cell, const struct VvConverter *converter,
                     VvValue *value);
/* Its plain spelling, which may lie in `buffer`. */
VvSlice vv_packed_text(const VvPacking *packing, VvSlice cell, GString *buffer);

#endif
