/* The columns of a Parquet file or a frame, and those that the table takes from within them. */
#ifndef VV_READ_FORMATS_COLUMNAR_SCHEMA_H
#define VV_READ_FORMATS_COLUMNAR_SCHEMA_H

#include "engine/sql.h"
#include "read/formats/columnar/packed.h"

/* A column as the input's own schema has it, since DuckDB renames those that collide. */
typedef struct {
    char *name;
    bool is_always_null;
    bool is_instant;     /* a time in UTC, to which DuckDB gives no zone */
    GPtrArray *instants; /* the names of such nodes within it */
} VvRoot;

/* An array that owns its VvRoot items, and one more of them. */
GPtrArray *vv_roots_new(void);
VvRoot *vv_roots_add(GPtrArray *roots, const char *name);

/* What the cells of a field are. */
typedef struct {
    /* NULL, or the path that is left within their JSON text: DuckDB would round the numbers there.
     */
    const char *rest;
    VvPacking packing;
} VvCellKind;

/* The input is the scope's `relation`, which starts with the roots. */
typedef struct {
    const VvSql *sql;
    const VvSource *source;
    const VvExpected *expected;
    GPtrArray *roots;
    bool packs;    /* cells that their columns take as they are need no text */
    GArray *kinds; /* gains a VvCellKind for each field */
} VvColumnar;

/* Fills the header, and adds the lists `given` and `columns` to the scope, for read/rows and
 * read/visit. */
VvOk vv_columnar_read_schema(const VvColumnar *input, VvHeader *header);
/* For a column or a node whose digits below the microsecond DuckDB cuts as it decodes. */
void vv_columnar_warn_of_nanoseconds(const VvColumnar *input, const char *name);
/* VARVE_REFUSED for a decimal that DuckDB would round to a double. */
VvOk vv_columnar_check_digits(const VvColumnar *input, const char *name, int64_t digits);
/* After a failed statement: the first line of what DuckDB says against the input, for the caller to
 * free. NULL if it failed for another cause. */
char *vv_columnar_fault(const VvSource *source, VarveError *error);

#endif
