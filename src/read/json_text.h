/* The one spelling in which JSON values are stored, so that equal values are equal text: no
 * spaces, members sorted by the bytes of their names, the fewest escapes. Numbers stay as written,
 * which a parser that turns them into doubles could not promise. */
#ifndef VV_READ_JSON_TEXT_H
#define VV_READ_JSON_TEXT_H

#include "read/format.h"

/* The one problem that JSON of sound grammar can have, apart from its depth. */
extern const char vv_json_doubled_name[];

/* Appends to `canonical`. Returns NULL, or what is wrong with the text. */
const char *vv_json_canonical(VvSlice text, GString *canonical);

#endif
