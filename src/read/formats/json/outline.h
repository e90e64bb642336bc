/* What a JSON document that is one object holds that could be its rows. */
#ifndef VV_READ_FORMATS_JSON_OUTLINE_H
#define VV_READ_FORMATS_JSON_OUTLINE_H

#include "read/formats/json/stream.h"

/* An array that is empty, or starts with an object. */
typedef struct {
    char *path;
    VvJsonPlace start; /* after its bracket */
    bool is_empty, is_nested;
    bool holds_key; /* its first object does */
} VvJsonArray;

typedef struct {
    GArray *arrays; /* VvJsonArray, in the file's order; of very many, the first */
    int64_t members;
    bool holds_key;
    bool has_foreign_member; /* one that is no column of the table is null or an array */
    bool is_alone;           /* nothing follows the object */
} VvJsonOutline;

/* Reads the object at `start`. Nothing holds the key of a table that has none, or is NULL. */
VvOk vv_json_outline(const VvSource *source, VvJsonPlace start, const VvTable *table,
                     VvJsonOutline *outline, VarveError *error);
void vv_json_outline_clear(VvJsonOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvJsonOutline, vv_json_outline_clear)

#endif
