/* The canonical spelling of a JSON value. */
#ifndef VV_BASE_JSON_H
#define VV_BASE_JSON_H

#include "base/slice.h"

/* Appends the one spelling in which JSON is stored, so that equal values are equal text: no
 * spaces, members sorted by the bytes of their names, the fewest escapes. Numbers keep every digit,
 * which a parser that turns them into doubles could not promise. With `unifies_numbers` each has
 * its shortest spelling, so that 1.0 and 10e-1 are 1; else they stay as written.
 * Returns NULL, or what is wrong with the text. */
const char *vv_json_canonical(VvSlice text, bool unifies_numbers, GString *canonical);
/* The one problem that JSON of sound grammar can have, apart from its depth. */
extern const char vv_json_doubled_name[];

#endif
