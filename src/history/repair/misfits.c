/* Refuses a rebuild under which the table could not hold the rows that it held. */
#include <inttypes.h>

#include "base/text.h"
#include "history/repair/remodelling.h"

static char *cell(const VarveRows *row, size_t column) {
    return vv_excerpt(varve_rows_text(row, column, NULL), -1);
}

/* Adds how many the row's last cell has counted, and the hint. Returns false. */
static bool end_refusal(const VarveRows *row, const char *hint, VarveError *error) {
    const int64_t more = vv_rows_int(row, varve_rows_width(row) - 1) - 1;
    if (more > 0) {
        vv_fail(error, VARVE_REFUSED, "%s; %" PRId64 " more like it", error->message, more);
    }
    return vv_hint(error, "%s", hint);
}

static VvOk check_pair(const VvSql *sql, const VvTable *table, const VvColumn *left,
                       const VvColumn *right) {
    g_autoptr(VarveRows) row =
        vv_sql_all(sql, SQL(rebuild, disagreement, VV_NAME("left", left->stored),
                            VV_NAME("right", right->stored)));
    if (!vv_rows_next(row, sql->error)) {
        return vv_rows_ok(row);
    }
    g_autofree char *key = cell(row, 1);
    g_autofree char *left_value = cell(row, 2);
    g_autofree char *right_value = cell(row, 3);
    vv_fail(sql->error, VARVE_REFUSED,
            "table %s: the columns %s and %s cannot be merged: at %s, key %s has %s and %s",
            table->name, left->name, right->name, vv_time_text(vv_rows_time(row, 0)).text, key,
            left_value, right_value);
    return end_refusal(row,
                       "take the alias out of varve.yml; or undo or replace the loads that have "
                       "both values",
                       sql->error);
}

VvOk vv_rebuild_check_merges(const VvSql *sql, const VvRebuild *rebuild) {
    const VvTable *next = rebuild->next;
    bool fits = true;
    for (guint i = 0; fits && i < next->columns->len; i++) {
        g_autoptr(GPtrArray) sources =
            vv_rebuild_sources(rebuild->old, next, next->columns->pdata[i]);
        for (guint right = 1; right < sources->len; right++) {
            for (guint left = 0; fits && left < right; left++) {
                fits = check_pair(sql, next, sources->pdata[left], sources->pdata[right]);
            }
        }
    }
    return fits;
}

VvOk vv_rebuild_check_key_is_filled(const VvSql *sql, const VvRebuild *rebuild) {
    g_autoptr(VarveRows) row = vv_sql_all(sql, SQL(rebuild, empty_key));
    if (!vv_rows_next(row, sql->error)) {
        return vv_rows_ok(row);
    }
    g_autofree char *names = vv_join(rebuild->next->key, ", ");
    g_autofree char *key = cell(row, 1);
    vv_fail(sql->error, VARVE_REFUSED,
            "table %s: the key (%s) was empty: at %s, in the row with the old key %s",
            rebuild->next->name, names, vv_time_text(vv_rows_time(row, 0)).text, key);
    return end_refusal(row, "choose a key that every row had, or `varve prune` the time without it",
                       sql->error);
}

VvOk vv_rebuild_check_key_is_unique(const VvSql *sql, const VvRebuild *rebuild) {
    g_autoptr(VarveRows) row = vv_sql_all(sql, SQL(rebuild, overlap));
    if (!vv_rows_next(row, sql->error)) {
        return vv_rows_ok(row);
    }
    g_autofree char *names = vv_join(rebuild->next->key, ", ");
    g_autofree char *key = cell(row, 1);
    g_autofree char *first = cell(row, 2);
    g_autofree char *second = cell(row, 3);
    vv_fail(sql->error, VARVE_REFUSED,
            "table %s: the key (%s) was not unique: at %s, %s is in the rows with the old keys %s "
            "and %s",
            rebuild->next->name, names, vv_time_text(vv_rows_time(row, 0)).text, key, first,
            second);
    return end_refusal(row,
                       "add a column to the key; or undo or replace the loads that have such rows",
                       sql->error);
}
