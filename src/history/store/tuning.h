/* Indexes, statistics and planner settings. None changes a result. The templates of sql/tuning/ are
 * empty for an engine that has no use for them, and then nothing runs.
 *
 * `sql` has the scope of the table, within a transaction. */
#ifndef VV_HISTORY_STORE_TUNING_H
#define VV_HISTORY_STORE_TUNING_H

#include "engine/sql.h"
#include "model/model.h"

/* From here on, building an index at once beats adding each row to it. */
enum { VV_MANY_ROWS = 10000 };

VvOk vv_tuning_create_indexes(const VvSql *sql, const VvTable *table);
VvOk vv_tuning_drop_indexes(const VvSql *sql, const VvTable *table);

/* Says that the next joins take about `rows` rows to a table of about `stored`. Once they were
 * many, that holds until vv_tuning_finish. */
VvOk vv_tuning_expect_among(const VvSql *sql, int64_t rows, int64_t stored);
/* The same for joins that read the table whole anyway. */
VvOk vv_tuning_expect(const VvSql *sql, int64_t rows);
/* Ends a write of about `written` versions to a table that had about `before`. */
VvOk vv_tuning_finish(const VvSql *sql, int64_t written, int64_t before);
/* While on, joins hold their right side in memory. DuckDB may else choose the whole stage. */
VvOk vv_tuning_join_as_written(const VvSql *sql, bool on);
/* Makes an embedded engine leave `bytes` of the process's memory to varve, until called with 0. */
VvOk vv_tuning_set_aside(const VvSql *sql, int64_t bytes);

#endif
