/* What the files of a derivation share. */
#ifndef VV_COMMAND_DERIVE_PRIVATE_H
#define VV_COMMAND_DERIVE_PRIVATE_H

#include "command/derive/derive.h"
#include "history/derived/derived.h"
#include "history/load/load.h"
#include "source/database/database.h"

typedef struct {
    char *name;
    VvResultType given;
    bool is_left_out; /* of the delivery */
} VvOutput;

/* A query that binds. The model is the applied one, and may change while this lives. */
struct VvResult {
    VvSql sql; /* without a scope */
    const VvModel *model;
    char *query;
    GArray *outputs; /* VvOutput */
};

static inline VvOutput *vv_output(const VvResult *result, guint place) {
    return &g_array_index(result->outputs, VvOutput, place);
}

/* result.c */

VvResult *vv_result_bind(VvEngine *engine, const VvModel *model, const char *query,
                         VarveError *error);
/* The output that fills this column of the table, or NULL. */
VvOutput *vv_result_find(const VvResult *result, const VvTable *table, const VvColumn *column);
/* A query for the deliveries at `times`. With more than one it has VV_BATCH_COLUMN. */
char *vv_result_query(const VvResult *result, const VvTable *table, const VvDerivation *derivation,
                      const GArray *times);
/* With the lists `outputs` and `delivered`. */
VvScope *vv_result_scope(const VvResult *result, const VvTable *table);

/* types.c */

/* Gives a type to each new column whose numbers have no stated scale. That runs the query. */
VvOk vv_result_declare_numbers(const VvResult *result, VvTable *table);
/* Gives such a type to those outputs themselves, unless `wanted` declares one. */
VvOk vv_result_scale_numbers(VvResult *result, const VvTable *wanted);
/* Gives the table's columns the types that the query has now, or with `only_exact` just more
 * digits. Returns whether any was another. */
bool vv_result_retype(const VvResult *result, VvTable *table, bool only_exact);
bool vv_output_is_number_for(const VvOutput *output, const VvColumn *column);

/* sift.c; for a delivery at one time. `applied` may be NULL. */

bool vv_result_may_sift(const VvResult *result, const VvTable *applied, const VvTable *table);
/* Runs *query, and replaces it by one for the rows that may differ, unless a key comes twice. */
VvOk vv_result_sift(const VvResult *result, const VvTable *applied, VvTime at, char **query,
                    VvSifted *sifted);

/* check.c */

/* The first input that has no storage yet, or NULL. */
const VvTable *vv_derived_unstored_input(const VvModel *names, const VvModel *applied,
                                         const VvTable *table);
/* What needs no storage. */
VvOk vv_derived_check_text(VvEngine *engine, const VvModel *names, const VvTable *table,
                           VarveError *error);
/* The rest, which gives *result. That is NULL, and *awaited an input, if the query cannot bind
 * before that one's first load. */
VvOk vv_derived_check_bound(VvEngine *engine, const VvModel *applied, const VvTable *table,
                            VvResult **result, const VvTable **awaited, VarveError *error);
bool vv_derived_refuse_row_times(const VvTable *input, VarveError *error);

/* derive.c. Delivers the results at the arrears' times. It takes `table`, the definition for the
 * first load. */
VvOk vv_derive_deliver(VvSession *session, VvTable *table, const VvResult *result,
                       const VvArrears *arrears, GArray *loads, VvWritten *written);

#endif
