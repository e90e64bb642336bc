/* Keeps what was erased out of a delivery. */
#include "history/erase/private.h"

/* The columns of suppress/bars. */
enum { SECRET, COLUMN_NAMES, NUMBERS };

static char *render_encoding(const VvSql *sql, const VvTable *table, const VarveRows *bar) {
    const char *list = varve_rows_text(bar, COLUMN_NAMES, NULL);
    if (list == NULL) {
        return vv_sql_render(sql, SQL(hash, encode_key));
    }
    g_autoptr(GPtrArray) names =
        vv_option_list(VV_WORDS(vv_option_name(VV_OPT_NAMES), list), VV_OPT_NAMES);
    return vv_render_reference(sql, table, names, varve_rows_text(bar, NUMBERS, NULL));
}

/* A table that lacks a reference's columns refers to nothing. */
static VvOk list_bar(const VvSql *sql, const VvTable *table, const VarveRows *bar, guint *count) {
    g_autofree char *encoding = render_encoding(sql, table, bar);
    if (encoding == NULL || *encoding == '\0') {
        return encoding != NULL;
    }
    g_autofree char *fingerprint =
        vv_render_fingerprint(sql, varve_rows_text(bar, SECRET, NULL), encoding);
    if (fingerprint != NULL) {
        VvScope *item = vv_scope_item(sql->scope, "bars");
        vv_scope_sql(item, "fingerprint", fingerprint);
        vv_scope_flag(item, "is_reference", varve_rows_text(bar, COLUMN_NAMES, NULL) != NULL);
        vv_scope_text(item, "column_names", varve_rows_text(bar, COLUMN_NAMES, NULL));
        ++*count;
    }
    return fingerprint != NULL;
}

static VvOk list_bars(const VvSql *sql, const VvTable *table, guint *count) {
    bool has_references = false;
    g_autoptr(VarveRows) bars =
        vv_catalogue_has(sql->engine, "erased_references", &has_references, sql->error)
            ? vv_sql_all(sql, SQL(suppress, bars, VV_FLAG("has_references", has_references)))
            : NULL;
    bool has_any = false;
    vv_scope_list(sql->scope, "bars");
    for (; vv_rows_next(bars, sql->error); has_any = true) {
        if (!list_bar(sql, table, bars, count)) {
            return false;
        }
    }
    if (vv_rows_ok(bars) && !has_any) {
        vv_fail(sql->error, VARVE_FAILURE,
                "varve_meta.erased_keys lacks the keys that the log has");
        return vv_hint(sql->error, "restore that table from a backup");
    }
    return vv_rows_ok(bars);
}

static VvOk move_erased_rows(const VvSql *sql, const VvTable *table, int64_t *count) {
    guint bars = 0;
    return list_bars(sql, table, &bars) &&
           (bars == 0 || vv_sql_make(sql, SQL(suppress, rows), count)) &&
           (*count == 0 || vv_sql_run(sql, SQL(suppress, delete)));
}

VvOk vv_suppress(const VvSql *sql, const VvTable *table, const VvLog *log, int64_t *count) {
    *count = 0;
    const bool done = (log->erasures == 0 || move_erased_rows(sql, table, count)) &&
                      (table->erased_columns->len == 0 || vv_sql_run(sql, SQL(suppress, redact)));
    vv_scope_flag(sql->scope, "has_suppressed", *count > 0);
    return done;
}
