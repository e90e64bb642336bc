/* The columns of a JSON file: every name that any of its records has, in order of appearance. */
#ifndef VV_READ_JSON_COLUMNS_H
#define VV_READ_JSON_COLUMNS_H

#include "read/json/records.h"

typedef struct VvJsonColumns VvJsonColumns;

/* Reads the whole file, and fills the header with names and types. */
VvJsonColumns *vv_json_survey(const VvSource *source, VvJsonBody body, VvHeader *header,
                              VarveError *error);
void vv_json_columns_free(VvJsonColumns *columns);

/* The position of the column that a member's name stands for, or -1. `likely` is tried first.
 * Callable from any thread. */
int vv_json_column(const VvJsonColumns *columns, VvSlice name, size_t likely, GStringChunk *arena);

#endif
