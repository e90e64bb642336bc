/* Turns a cell into a value of a column's type. Nothing is rounded or cut to fit, unless a
 * setting says so. */
#ifndef VV_READ_VALUES_VALUES_H
#define VV_READ_VALUES_VALUES_H

#include "base/time/time.h"
#include "base/type.h"
#include "base/value.h"
#include "model/table/table.h"

typedef struct VvConverter {
    VvType type;
    GTimeZone *zone; /* for times without an offset; NULL for UTC */
    bool cuts_finer_times;
    bool unifies_numbers; /* within JSON */
} VvConverter;

/* What the spelling of one cell shows. */
typedef struct {
    VvConvention proves; /* the only reading that it allows, if it allows just one */
    bool is_ambiguous;   /* the two readings give different values */
    char mark;           /* the separator in question */
    gunichar currency;   /* or 0 */
    bool is_plain;
    bool may_be_shortened; /* an exact number written as 1.23457E+15 */
} VvClue;

/* The fault of a time that `finer_times: cut` would accept. */
extern const char vv_finer_time[];

/* Reads plain spellings only. Returns NULL, or what is wrong with the cell, such as "is not an
 * integer"; the value is then NULL. Outer spaces count only in text. The value may point into the
 * cell or into `arena`. */
const char *vv_convert(const VvConverter *converter, VvSlice cell, GStringChunk *arena,
                       VvValue *value);
/* The same for any spelling that people write. An ambiguous cell fails unless `spelling` has a
 * reading. The clue is filled even on failure. Only binary and json need the arena. */
const char *vv_convert_written(const VvConverter *converter, const VvSpelling *spelling,
                               VvSlice cell, GStringChunk *arena, VvValue *value, VvClue *clue);
bool vv_value_equal(VvType type, const VvValue *a, const VvValue *b);
/* Whether the cell is a value of `type` that has one meaning only. A code such as 007 or +31 20 is
 * no number. An empty cell could be anything. For numbers, dates, timestamps and booleans. */
bool vv_could_be(VvType type, VvSlice cell);

#endif
