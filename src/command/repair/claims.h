/* What has a claim on a table that is dropped, renamed or rebuilt: the model, and what reads it. */
#ifndef VV_COMMAND_REPAIR_CLAIMS_H
#define VV_COMMAND_REPAIR_CLAIMS_H

#include "command/session/session.h"

/* VARVE_REFUSED if the model would bring the name back, or a contract or view reads the table.
 * `new_name` is NULL for a drop. */
VvOk vv_claims_check(const VvSession *session, const VvTable *table, const char *new_name,
                     VarveError *error);
/* A model with just those of the file's views whose applied forms read the table. They change in
 * the same step as it does, since neither could go first. */
VvModel *vv_claims_views(const VvSession *session, const VvTable *table);
/* vv_after_write, which applies the views of such a model. `table` is the name of the one whose
 * rows have changed, or NULL. */
VvOk vv_claims_follow(VvSession *session, const VvModel *views, const char *table,
                      VarveError *error);
/* For a failure of what is built on a table: a view that would break refuses the repair. Returns
 * false. */
bool vv_claims_refuse_breakage(VarveError *error);

#endif
