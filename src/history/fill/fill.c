#include "history/fill/fill.h"

#include <inttypes.h>

#include "base/text.h"
#include "history/store/store.h"

/* The columns of fill/broken. */
enum { LOAD, AT, NUMBER, KEY };

static void list_fillable(const VvSql *sql, const VvTable *table, const GPtrArray *columns) {
    vv_scope_list(sql->scope, "fillable");
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        g_autofree char *name = vv_excerpt(column->name, -1);
        g_autofree char *problem =
            g_strdup_printf("column %s is unchanged, but the key has no previous state", name);
        vv_scope_text(vv_scope_add_column(sql->scope, "fillable", sql->engine, table, column),
                      "problem", problem);
    }
}

static VvOk follow_moves(const VvSql *sql) {
    int64_t shortened = 0;
    bool done = vv_sql_make(sql, SQL(fill, moves), &shortened);
    while (done && shortened > 0) {
        done = vv_sql_run_counted(sql, SQL(fill, shorten_moves), &shortened);
    }
    return done && vv_sql_run(sql, SQL(fill, follow_moves));
}

VvOk vv_fill(const VvSql *sql, const VvTable *table, VvFilling *filling) {
    list_fillable(sql, table, filling->columns);
    bool done =
        vv_sql_make(sql, SQL(fill, chain, VV_FLAG("may_interleave", filling->may_interleave)),
                    NULL) &&
        (!filling->has_moves || follow_moves(sql)) &&
        vv_sql_make(sql, SQL(fill, donors), &filling->filled);
    for (guint i = 0; done && i < filling->columns->len; i++) {
        const VvColumn *column = filling->columns->pdata[i];
        done = vv_sql_run(sql, SQL(fill, column, VV_NAME("column", column->stored),
                                   VV_INT("number", column->number)));
    }
    return done && vv_sql_run(sql, SQL(fill, rehash)) &&
           vv_sql_run_counted(sql, SQL(fill, object), &filling->unfilled);
}

VvOk vv_fills_remember(const VvSql *sql) {
    return vv_catalogue_ensure(sql->engine, "fills", sql->error) &&
           vv_sql_run(sql, SQL(fill, remember));
}

static bool refuse(const VvSql *sql, const VvTable *table, const VvLog *log, const char *subject,
                   const VarveRows *broken) {
    const int64_t load = vv_rows_int(broken, LOAD);
    const VvColumn *column =
        vv_columns_find_number(table->columns, (int)vv_rows_int(broken, NUMBER));
    g_autofree char *name = vv_excerpt(column != NULL ? column->name : NULL, -1);
    g_autofree char *key = vv_excerpt(varve_rows_text(broken, KEY, NULL), -1);
    const VvTimeText at = vv_time_text(vv_rows_time(broken, AT));
    if (vv_log_find(log, load) == NULL) {
        vv_fail(sql->error, VARVE_REFUSED,
                "%s has column %s of the key %s unchanged at %s, but the key was removed or told "
                "otherwise since its row before",
                subject, name, key, at.text);
        return vv_hint(sql->error, "give that row its value, or load the rows before it first");
    }
    vv_fail(sql->error, VARVE_REFUSED,
            "%s would alter the state from which load %" PRId64
            " filled the unchanged column %s of the key %s at %s",
            subject, load, name, key, at.text);
    g_autofree char *loads = vv_log_list_standing(log, load);
    return vv_hint(
        sql->error,
        "undo %s, in that order; then run this again, and load those again with --at TIME", loads);
}

VvOk vv_fills_check(const VvSql *sql, const VvTable *table, const VvLog *log, const char *subject,
                    VvTime since) {
    bool has_fills = false;
    const bool is_known = vv_catalogue_has(sql->engine, "fills", &has_fills, sql->error);
    if (!has_fills) {
        return is_known;
    }
    g_autoptr(VarveRows) broken = vv_sql_all(sql, SQL(fill, broken, VV_TIME("since", since)));
    return vv_rows_next(broken, sql->error) ? refuse(sql, table, log, subject, broken)
                                            : vv_rows_ok(broken);
}

static VvOk delete_fills(const VvSql *sql, VvStatement deletion) {
    bool has_fills = false;
    return vv_catalogue_has(sql->engine, "fills", &has_fills, sql->error) &&
           (!has_fills || vv_sql_run(sql, deletion));
}

VvOk vv_fills_forget(const VvSql *sql, VvTime before) {
    return delete_fills(sql, SQL(fill, forget, VV_TIME("before", before)));
}

VvOk vv_fills_erase(const VvSql *sql) {
    return delete_fills(sql, SQL(fill, erase));
}
