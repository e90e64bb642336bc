/* Arrow's columns in the few layouts that DuckDB reads right. It misplaces the values of a nested
 * array that has an offset, and crashes on a dictionary's index under a NULL. So those are copied
 * first, without offsets, dictionaries, runs or views. Types become what they are in Parquet.
 *
 * What is made here borrows from what is given, and its own memory is added to `blocks`, which
 * frees its items. Releasing it does nothing. */
#ifndef VV_ENGINE_ARROW_PLAIN_H
#define VV_ENGINE_ARROW_PLAIN_H

#include "base/error.h"

/* Zeroed. */
void *vv_allot(GPtrArray *blocks, size_t bytes);
bool vv_arrow_is_null(const struct ArrowArray *array, int64_t row);

/* NULL for a type that is unknown, a union, or nested over 100 deep. */
struct ArrowSchema *vv_plain_field(GPtrArray *blocks, const struct ArrowSchema *field);
/* Consecutive rows of a column whose field has passed that. */
struct ArrowArray *vv_plain_column(GPtrArray *blocks, const struct ArrowSchema *field,
                                   const struct ArrowArray *column, int64_t first, int64_t length);

#endif
