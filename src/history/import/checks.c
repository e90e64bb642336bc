/* Refuses a history that cannot be adopted as it is. */
#include <inttypes.h>

#include "base/text.h"
#include "history/import/steps.h"

/* The columns of sql/import/overlaps.sql. */
enum { TOTAL, LINE, NEXT_LINE, NEXT_START, FIRST_KEY_PART };

static void append_rest(GString *list, int64_t total) {
    if (total > VV_IMPORT_PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more", total - VV_IMPORT_PROBLEMS_SHOWN);
    }
}

VvOk vv_import_check_rows(const VvImport *import) {
    VarveError *error = import->sql.error;
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(VarveRows) rows = vv_sql_stream(&import->sql, SQL(import, bad_rows));
    int64_t total = 0;
    while (rows != NULL && varve_rows_next(rows, error)) {
        g_string_append_printf(list, "\n  %s, line %" PRId64 ": %s", import->name,
                               vv_rows_int(rows, 0), varve_rows_text(rows, 1, NULL));
        total = vv_rows_int(rows, 2);
    }
    if (error->status != VARVE_OK || total == 0) {
        return error->status == VARVE_OK;
    }
    append_rest(list, total);
    vv_fail(error, VARVE_REFUSED, "%s has %" PRId64 " bad row%s:%s", import->name, total,
            total == 1 ? "" : "s", list->str);
    return vv_hint(error, "mend the file, or the column's `type` in varve.yml; an import sets no "
                          "row aside, since that would leave a hole in the history");
}

static void append_overlap(GString *list, const VvTable *table, const VarveRows *row) {
    g_string_append(list, "\n  ");
    for (guint i = 0; i < table->key->len; i++) {
        g_autofree char *shown = vv_excerpt(varve_rows_text(row, FIRST_KEY_PART + i, NULL), -1);
        g_string_append_printf(list, "%s%s %s", i > 0 ? ", " : "",
                               (const char *)table->key->pdata[i], shown);
    }
    g_string_append_printf(list, ": lines %" PRId64 " and %" PRId64 " both hold at %s",
                           vv_rows_int(row, LINE), vv_rows_int(row, NEXT_LINE),
                           varve_rows_text(row, NEXT_START, NULL));
}

VvOk vv_import_check_overlaps(const VvImport *import) {
    VarveError *error = import->sql.error;
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(VarveRows) rows = vv_sql_stream(&import->sql, SQL(import, overlaps));
    int64_t total = 0;
    while (rows != NULL && varve_rows_next(rows, error)) {
        append_overlap(list, import->table, rows);
        total = vv_rows_int(rows, TOTAL);
    }
    if (error->status != VARVE_OK || total == 0) {
        return error->status == VARVE_OK;
    }
    append_rest(list, total);
    const char *plural = total == 1 ? "" : "s";
    if (import->request->trims_overlaps) {
        vv_notify(vv_engine_monitor(import->sql.engine), VARVE_WARNING, NULL,
                  "%s: trimmed %" PRId64 " overlap%s:%s", import->name, total, plural, list->str);
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has %" PRId64 " overlap%s between versions of one key:%s",
            import->name, total, plural, list->str);
    return vv_hint(error, "check that the key is complete, then mend the file, or pass "
                          "--overlaps trim to end each version where the next one starts");
}
