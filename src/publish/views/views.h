/* The views and table functions through which SQL users read a table. */
#ifndef VV_PUBLISH_VIEWS_VIEWS_H
#define VV_PUBLISH_VIEWS_VIEWS_H

#include "engine/engine.h"
#include "model/model.h"
#include "publish/lag/lag.h"

/* Inside a transaction, after vv_storage_sync changed the table. `applied` is the definition before
 * that, or NULL. Never replaces an object that varve did not make. */
VvOk vv_views_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                      VarveError *error);
/* The same, where views that are in use may be left behind. */
VvOk vv_views_follow(VvEngine *engine, const VvTable *applied, const VvTable *table,
                     VvLagging lagging, VarveError *error);
VvOk vv_views_drop(VvEngine *engine, const VvTable *table, VarveError *error);
/* After the storage was renamed. */
VvOk vv_views_rename(VvEngine *engine, const VvTable *table, const VvTable *renamed,
                     VarveError *error);
/* Inside a transaction. With `persist`, T_current or T_vault is a table: this rewrites those of its
 * rows that differ from the history. */
VvOk vv_persisted_refresh(VvEngine *engine, const VvTable *table, VarveError *error);
/* Warns of each check that current rows fail, and of one that cannot be evaluated. That may spoil
 * an open transaction, so commit first. */
void vv_checks_warn(VvEngine *engine, const VvTable *table);

/* The withdrawn columns of `table` that a check, contract, view or derived table of either model
 * may name, or a view that was made by hand. It errs on the side of too many. The caller frees the
 * array. */
GPtrArray *vv_readers_find_needed(VvEngine *engine, const VvTable *table, const VvModel *applied,
                                  const VvModel *wanted, VarveError *error);

/* Whether the SQL names one of the table's views: with its schema, or without where it stands in
 * that same `schema`. */
bool vv_readers_sql_names(const char *sql, const char *schema, const VvModel *applied,
                          const VvTable *table);

typedef struct {
    char *schema, *name, *query;
} VvReader;

/* A VvReader for each view and routine that names the table's views, and that varve did not
 * make. */
GArray *vv_readers_list(VvEngine *engine, const VvModel *applied, const VvTable *table,
                        VarveError *error);
/* Whether the engine can read from it. A routine cannot be tried, and counts as broken. */
bool vv_reader_works(VvEngine *engine, const VvReader *reader);

#endif
