#include "history/verify/verify.h"

#include "history/ask/viewpoint.h"
#include "history/store/table_scope.h"

/* Each gives the columns _check, _key_id and _detail. */
static const VvStatement CHECKS[] = {SQL(verify, timeline), SQL(verify, row_ids),
                                     SQL(verify, keys),     SQL(verify, hashes),
                                     SQL(verify, loads),    SQL(verify, counts)};

VarveRows *vv_findings_new(void) {
    static const char *const NAMES[] = {"table", "check", "key", "detail"};
    VarveRows *findings = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        vv_rows_add_column(findings, NAMES[i], (VvType){.kind = VARVE_TEXT});
    }
    return findings;
}

static VvOk run_check(const VvSql *sql, VvStatement check, const VvTable *table,
                      VarveRows *findings, int64_t *count) {
    if (!vv_sql_define(sql, "findings", check)) {
        return false;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, SQL(verify, report));
    if (rows == NULL) {
        return false;
    }
    while (varve_rows_next(rows, sql->error)) {
        const char *cells[] = {table->name, varve_rows_text(rows, 0, NULL),
                               varve_rows_text(rows, 1, NULL), varve_rows_text(rows, 2, NULL)};
        vv_rows_add(findings, cells);
        (*count)++;
    }
    return sql->error->status == VARVE_OK;
}

VvOk vv_verify_table(VvEngine *engine, const VvTable *table, VarveRows *findings, int64_t *count,
                     VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    int64_t erasures = 0;
    if (!vv_sql_int(&sql, SQL(erase, count_earlier), &erasures)) {
        return false;
    }
    vv_scope_flag(scope, "has_erasures", erasures > 0);
    if (!vv_define_row_digest(&sql) || !vv_define_key_digest(&sql)) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        if (!run_check(&sql, CHECKS[i], table, findings, count)) {
            return false;
        }
    }
    return true;
}
