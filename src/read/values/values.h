/* Turns a cell into a value of a column's type. Nothing is rounded or cut to fit. */
#ifndef VV_READ_VALUES_VALUES_H
#define VV_READ_VALUES_VALUES_H

#include "base/time/time.h"
#include "base/type.h"
#include "base/value.h"
#include "model/table/table.h"

typedef struct {
    VvType type;
    GTimeZone *zone; /* for times without an offset; NULL for UTC */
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

/* Appends the one spelling in which JSON is stored, so that equal values are equal text: no
 * spaces, members sorted by the bytes of their names, the fewest escapes. Numbers stay as written,
 * which a parser that turns them into doubles could not promise.
 * Returns NULL, or what is wrong with the text. */
const char *vv_json_canonical(VvSlice text, GString *canonical);
/* The one problem that JSON of sound grammar can have, apart from its depth. */
extern const char vv_json_doubled_name[];

#endif
