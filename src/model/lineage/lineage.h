/* Which tables a user's SQL names, and so which derived table reads which. The arrays here hold
 * VvTable items that they borrow from the model. */
#ifndef VV_MODEL_LINEAGE_LINEAGE_H
#define VV_MODEL_LINEAGE_LINEAGE_H

#include "model/model.h"

/* Appends the tables that `sql` names where a table belongs, unless they are listed. */
void vv_find_named_tables(const VvModel *model, const char *sql, GPtrArray *tables);
/* Whether the two texts differ only in layout, and in that a table has `new_name` for `name`. */
bool vv_lineage_only_renames(const char *sql, const char *new_sql, const char *name,
                             const char *new_name);

/* Just the tables of `applied`, with those of `wanted` beside them and in their place. */
VvModel *vv_lineage_overlay(const VvModel *applied, const VvModel *wanted);
/* What its query names, in that order. None for a table that is not derived. */
GPtrArray *vv_lineage_inputs(const VvModel *model, const VvTable *table);
/* The derived tables whose queries name it. */
GPtrArray *vv_lineage_readers(const VvModel *model, const char *name);
/* Appends a derived table after the derived ones that it needs, each unless it is listed. A cycle
 * is VARVE_USAGE. */
VvOk vv_lineage_add(const VvModel *model, const VvTable *table, GPtrArray *order,
                    VarveError *error);
/* The derived tables that read any of `names`, directly or not, each after its inputs. */
GPtrArray *vv_lineage_downstream(const VvModel *model, const GPtrArray *names);

#endif
