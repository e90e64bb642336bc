#include "history/verify/verify.h"

#include "history/store/store.h"

VarveRows *vv_findings_new(void) {
    static const char *const NAMES[] = {"table", "check", "key", "detail"};
    VarveRows *findings = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        vv_rows_add_column(findings, NAMES[i], (VvType){.kind = VARVE_TEXT});
    }
    return findings;
}

/* `check` gives the columns _check, _key_id and _detail. */
static VvOk run_check(const VvSql *sql, VvStatement check, const VvTable *table,
                      VarveRows *findings, int64_t *count) {
    g_autofree char *query = vv_sql_render(sql, check);
    g_autoptr(VarveRows) rows =
        query != NULL ? vv_sql_stream(sql, SQL(verify, report, VV_SQL("findings", query))) : NULL;
    while (vv_rows_next(rows, sql->error)) {
        const char *cells[] = {table->name, varve_rows_text(rows, 0, NULL),
                               varve_rows_text(rows, 1, NULL), varve_rows_text(rows, 2, NULL)};
        vv_rows_add(findings, cells);
        (*count)++;
    }
    return vv_rows_ok(rows);
}

VvOk vv_verify_table(VvEngine *engine, const VvTable *table, VarveRows *findings, int64_t *count,
                     VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    bool has_erasures = false;
    bool done = vv_catalogue_has(engine, "erased_counts", &has_erasures, error) &&
                vv_define_row_digest(&sql) && vv_define_key_digest(&sql);
    const VvStatement checks[] = {
        SQL(verify, timeline), SQL(verify, row_ids),
        SQL(verify, keys),     SQL(verify, hashes),
        SQL(verify, loads),    SQL(verify, counts, VV_FLAG("has_erasures", has_erasures))};
    for (size_t i = 0; done && i < G_N_ELEMENTS(checks); i++) {
        done = run_check(&sql, checks[i], table, findings, count);
    }
    return done;
}

VvOk vv_verify_draft(const VvSql *sql, const VvTable *table, VvStatement own_check) {
    g_autoptr(VarveRows) findings = vv_findings_new();
    int64_t count = 0;
    if (!run_check(sql, own_check, table, findings, &count) ||
        !run_check(sql, SQL(verify, timeline), table, findings, &count)) {
        return false;
    }
    if (!vv_rows_next(findings, sql->error)) {
        return true;
    }
    vv_fail(sql->error, VARVE_FAILURE, "the new history of %s is not sound: %s, key %s: %s",
            table->name, varve_rows_text(findings, 1, NULL), varve_rows_text(findings, 2, NULL),
            varve_rows_text(findings, 3, NULL));
    return vv_hint(sql->error, "nothing was written; `varve verify` tells whether the old one is");
}
