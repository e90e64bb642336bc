/* Checks a table's invariants, with SQL that shares nothing with the SQL of a load. */
#ifndef VV_HISTORY_VERIFY_VERIFY_H
#define VV_HISTORY_VERIFY_VERIFY_H

#include "engine/sql.h"
#include "model/model.h"

/* Empty rows in memory, with the columns table, check, key and detail. */
VarveRows *vv_findings_new(void);
/* Adds a row to `findings`, and 1 to *count, for each broken invariant. False only if a check
 * could not run. */
VvOk vv_verify_table(VvEngine *engine, const VvTable *table, VarveRows *findings, int64_t *count,
                     VarveError *error);
/* Fails unless the `versions` of the scope, which are about to become the table's, have a sound
 * timeline and pass one more check in the form of verify.sql. */
VvOk vv_verify_draft(const VvSql *sql, const VvTable *table, VvStatement own_check);

#endif
