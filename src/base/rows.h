/* The inside of VarveRows: a stream of text cells, from an engine or built in memory. */
#ifndef VV_BASE_ROWS_H
#define VV_BASE_ROWS_H

#include "base/error.h"
#include "base/time/time.h"
#include "base/type.h"

typedef struct {
    const char *text; /* NULL for NULL, else NUL-terminated */
    size_t length;
} VvCell;

/* Consecutive rows as the embedded engine has them: a vector for each column. */
typedef struct {
    size_t first, count; /* within the vectors */
    const struct VvVector *vectors;
} VvChunk;

/* `next` fills one cell per column and behaves as varve_rows_next. */
typedef struct {
    VvOk (*next)(void *source, VvCell *cells, VarveError *error);
    void (*free)(void *source);
    /* Optional. The same for some of the next rows, whose vectors have their columns' types. */
    VvOk (*next_chunk)(void *source, VvChunk *chunk, VarveError *error);
} VvRowSource;

VarveRows *vv_rows_new(const VvRowSource *methods, void *source);
/* Columns are declared before the first row is read or added. */
void vv_rows_add_column(VarveRows *rows, const char *name, VvType type);
VvType vv_rows_full_type(const VarveRows *rows, size_t column);
/* For a column of texts that are JSON. */
void vv_rows_mark_json(VarveRows *rows, size_t column);
/* `release(owner)` runs after the rows are freed, so that they can keep a connection open. */
void vv_rows_keep(VarveRows *rows, void *owner, GDestroyNotify release);

/* Rows held in memory. vv_rows_add copies one text, or NULL, per column. */
VarveRows *vv_rows_in_memory(void);
void vv_rows_add(VarveRows *rows, const char *const *cells);
/* Appends the current row of `from` to *rows, which is made with the same columns if it is NULL. */
void vv_rows_copy_row(VarveRows **rows, const VarveRows *from);
/* Reads `rows` to its end into memory, and frees it. Takes NULL for a failed fetch. */
VarveRows *vv_rows_detach(VarveRows *rows, VarveError *error);

/* Both take NULL for a failed fetch, so that a query is read as:
 *
 *     while (vv_rows_next(rows, error)) { ... }
 *     return vv_rows_ok(rows);
 */
bool vv_rows_next(VarveRows *rows, VarveError *error);
bool vv_rows_ok(const VarveRows *rows);

/* Whether the rows can be had without their texts. A chunk lasts until the next. */
bool vv_rows_have_chunks(const VarveRows *rows);
bool vv_rows_next_chunk(VarveRows *rows, VvChunk *chunk, VarveError *error);
/* For a source that finds it has none. */
void vv_rows_deny_chunks(VarveRows *rows);

/* The current row's cell; NULL gives 0, false and VV_NO_TIME. */
int64_t vv_rows_int(const VarveRows *rows, size_t column);
bool vv_rows_flag(const VarveRows *rows, size_t column);
VvTime vv_rows_time(const VarveRows *rows, size_t column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VarveRows, varve_rows_free)

#endif
