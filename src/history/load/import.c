/* An imported history has no deliveries to place a late one among, so it cannot change. But the
 * source may go on sending the rows that it was made of. */
#include <inttypes.h>

#include "history/load/steps.h"

const VvLogEntry *vv_load_import_after(const VvLoad *load, VvTime time) {
    for (guint i = 0; load->settings->mode != VV_OVERWRITE && i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_is(past, "import") && vv_entry_stands(load->log, past)) {
            return past->stated_at > time ? past : NULL;
        }
    }
    return NULL;
}

/* `query` gives the part, line and time of the first statement that is news, if there is one. */
static VvOk refuse_news(const VvLoad *load, const VvLogEntry *import, VvStatement query) {
    VarveError *error = load->sql.error;
    g_autoptr(VarveRows) rows = vv_sql_all(&load->sql, query);
    if (rows == NULL || !varve_rows_next(rows, error)) {
        return error->status == VARVE_OK;
    }
    const char *line = varve_rows_text(rows, 1, NULL);
    g_autofree char *subject =
        line != NULL ? g_strdup_printf("%s, line %s: the row",
                                       load->delivery->paths[vv_rows_int(rows, 0)], line)
                     : g_strdup_printf("%s lacks a key, and so", load->name);
    const VvTimeText until = vv_time_text(import->stated_at);
    vv_fail(error, VARVE_REFUSED,
            "%s differs from the history at %s, which the import in load %" PRId64
            " fixed up to %s",
            subject, vv_time_text(vv_rows_time(rows, 2)).text, import->load, until.text);
    return vv_hint(error,
                   load->entry.has_row_times
                       ? "leave such rows out, or give them a time of %s or later"
                       : "date it %s or later with --at, or load it into another table",
                   until.text);
}

/* Its undo would else take the imported boundaries at those times for its own. */
static VvOk give_up_coverage(const VvLoad *load, const VvLogEntry *import) {
    vv_scope_time(load->sql.scope, "import_end", import->stated_at);
    return vv_sql_run(&load->sql, SQL(import, drop_deliveries));
}

VvOk vv_load_drop_imported(VvLoad *load, int64_t *statements) {
    const VvLogEntry *import = vv_load_import_after(load, VV_NO_TIME);
    if (import == NULL) {
        return true;
    }
    vv_scope_time(load->sql.scope, "import_end", import->stated_at);
    int64_t dropped = 0;
    const bool done = refuse_news(load, import, SQL(import, new_statement)) &&
                      vv_sql_run_counted(&load->sql, SQL(import, drop_statements), &dropped) &&
                      give_up_coverage(load, import);
    *statements -= dropped;
    return done;
}

VvOk vv_load_check_imported(VvLoad *load) {
    const VvLogEntry *import = vv_load_import_after(load, load->entry.stated_at);
    return refuse_news(load, import, SQL(import, new_difference)) && give_up_coverage(load, import);
}
