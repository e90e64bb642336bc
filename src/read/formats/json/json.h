/* JSON and JSON Lines. Opening reads the whole file once, since any record may bring a column or
 * widen a type. The readers are varve's own because Jansson holds a whole document in memory and
 * turns numbers into doubles. */
#ifndef VV_READ_FORMATS_JSON_JSON_H
#define VV_READ_FORMATS_JSON_JSON_H

#include "read/formats/formats.h"

extern const VvFormat vv_json_format;

/* A value as a record has it. */
typedef struct {
    VvSlice text, as_json; /* both NULL for none */
    bool is_number;
    const char *fault; /* or NULL */
} VvJsonCell;

/* For a format that has JSON text in a cell: what lies at a path within it. `rest` is as
 * vv_path_after leaves it. The texts lie in `json` or `arena`. */
VvJsonCell vv_json_cell_at(VvSlice json, const char *rest, GStringChunk *arena);

#endif
