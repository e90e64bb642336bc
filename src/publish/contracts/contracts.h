/* Publishes stored tables under the applied contracts. */
#ifndef VV_PUBLISH_CONTRACTS_CONTRACTS_H
#define VV_PUBLISH_CONTRACTS_CONTRACTS_H

#include "base/options.h"
#include "engine/engine.h"
#include "history/ask/ask.h"
#include "model/contract/contract.h"

/* One reading of a published table. */
typedef struct {
    const char *table;
    int64_t structure, rules; /* versions; 0 for the latest */
    VvTime at;                /* VV_NO_TIME for the open versions */
    int64_t known_at;         /* a load, or VV_KNOWN_NOW */
    const char *entity;       /* limits the stored tables that have an entity column; or NULL */
    /* If not 0, the rows are as known at this load, whatever `known_at` says of the columns. */
    int64_t rows_known_at;
    VvLoadSpan moved; /* as for vv_define_moved_rows */
} VvReading;

/* Adds `rows` to the scope of a stored table, as vv_define_rows does for the reading's viewpoint.
 */
VvOk vv_reading_define_rows(const VvSql *sql, const VvTable *table, const VvReading *reading);

/* A query for exactly that version's columns, in no order, fit for a stored view. With `known_at`,
 * columns and contracts that are added later do not change its result. */
char *vv_contract_query(VvEngine *engine, const VvModel *model, const VvReading *reading,
                        VarveError *error);
/* The same for an answer or a digest, which have JSON as it is stored. */
char *vv_contract_answer_query(VvEngine *engine, const VvModel *model, const VvReading *reading,
                               VarveError *error);
/* The stored tables (VvTable, borrowed) that such a query reads. */
GPtrArray *vv_contract_sources(const VvModel *model, const VvReading *reading);
/* The published names of its stored table's key, borrowed; none unless it has them all. */
GPtrArray *vv_contract_key(const VvModel *model, const VvReading *reading);
/* Whether each of its rows follows from one stored row alone. */
bool vv_contract_goes_by_row(const VvModel *model, const VvReading *reading);
/* True for a published table that has no view yet, because its rules cannot run before some
 * stored table's first load. */
bool vv_contract_must_wait(VvEngine *engine, const VvModel *model, const VvReading *reading);
/* The reading's rows in key order, as `show` prints them. `page` is as for vv_page_rows. */
VarveRows *vv_contract_rows(VvEngine *engine, const VvModel *model, const VvReading *reading,
                            VvOptions page, VarveError *error);

/* A SELECT such as `from` may hold, outside any contract. */

/* With each table's name standing for its rows at `at`, as known at a load, and its present
 * columns. */
char *vv_from_query(VvEngine *engine, const VvModel *model, const char *from, VvTime at,
                    int64_t known_at, VarveError *error);
/* VARVE_USAGE unless it is one query, whose result depends on the model's tables alone. Needs no
 * storage. */
VvOk vv_from_check(VvEngine *engine, const VvModel *model, const char *from, VarveError *error);
/* The same for a query that binds, where only binding tells what it calls. In a transaction. */
VvOk vv_contracts_check_bound(VvEngine *engine, const char *query, VarveError *error);

/* pub_vN. Free it with g_free. */
char *vv_contract_schema(const VvContract *contract);
/* N for pub_vN, 0 for pub, and -1 for any other schema. Case counts. */
int64_t vv_schema_version(const char *schema);

/* Inside a transaction: tries every rule against every version, then makes pub_vN and pub.
 * A load does not try superseded rules: they cannot be edited, so they could block it for good.
 * `may_lag` is as for vv_lag_create. */
VvOk vv_contracts_publish(VvEngine *engine, const VvModel *model, bool tries_superseded,
                          bool may_lag, VarveError *error);
/* Adds to apply's plan what the versions after `previous` (0: none) do to each published schema. */
VvOk vv_contracts_plan(VvEngine *engine, const VvModel *model, int64_t previous, VarveRows *plan,
                       VarveError *error);

#endif
