/* Notices a column, such as an export time, that alone makes a new version of most rows. */
#include <inttypes.h>

#include "base/text.h"
#include "history/load/steps.h"
#include "history/store/tuning.h"

enum { FEWEST_CHANGES = 20, SAMPLE_ROWS = 500, NEARLY_ALL_PERCENT = 90 };

static gint by_number(gconstpointer a, gconstpointer b) {
    return (*(const VvColumn *const *)a)->number - (*(const VvColumn *const *)b)->number;
}

/* In the order of the scope's list `tracked`. */
static GPtrArray *tracked_columns(const VvTable *table) {
    GPtrArray *tracked = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && !vv_table_is_key(table, column) &&
            vv_table_on_change(table, column) == VV_ON_VERSION) {
            g_ptr_array_add(tracked, column);
        }
    }
    g_ptr_array_sort(tracked, by_number);
    return tracked;
}

/* The position of the only column that differs in the current row, or -1. */
static int sole_difference(const VarveRows *rows) {
    int sole = -1;
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        if (vv_rows_flag(rows, i)) {
            if (sole >= 0) {
                return -1;
            }
            sole = (int)i;
        }
    }
    return sole;
}

static VvOk find_noisy(VvLoad *load, const GPtrArray *tracked, const VvColumn **noisy) {
    vv_scope_int(load->sql.scope, "stride", load->entry.counts.changed / SAMPLE_ROWS + 1);
    if (!vv_sql_make(&load->sql, SQL(load, sample), NULL) ||
        !vv_tuning_join_as_written(&load->sql, true)) {
        return false;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, SQL(load, changed_sample));
    g_autofree int *alone = g_new0(int, tracked->len);
    int sampled = 0;
    for (; rows != NULL && varve_rows_next(rows, load->sql.error); sampled++) {
        int sole = sole_difference(rows);
        if (sole >= 0) {
            alone[sole]++;
        }
    }
    for (guint i = 0; sampled > 0 && i < tracked->len; i++) {
        if (alone[i] * 100 >= sampled * NEARLY_ALL_PERCENT) {
            *noisy = tracked->pdata[i];
        }
    }
    g_clear_pointer(&rows, varve_rows_free);
    return load->sql.error->status == VARVE_OK && vv_tuning_join_as_written(&load->sql, false);
}

VvOk vv_load_warn_of_noise(VvLoad *load) {
    const int64_t changed = load->entry.counts.changed;
    g_autoptr(GPtrArray) tracked = tracked_columns(load->table);
    if (changed < FEWEST_CHANGES || changed * 2 < load->entry.rows || tracked->len < 2) {
        return true;
    }
    int64_t held = 0;
    const VvColumn *noisy = NULL;
    if (!vv_sql_int(&load->sql, SQL(load, count_held), &held) ||
        (changed * 2 >= held && !find_noisy(load, tracked, &noisy))) {
        return false;
    }
    /* A column that has just arrived changes every row, but only once. */
    if (noisy != NULL && noisy->since_load != load->entry.load) {
        g_autofree char *name = vv_excerpt(noisy->name, -1);
        g_autofree char *hint = g_strdup_printf(
            "if its changes are not history, give %s `on_change: ignore` in varve.yml and run "
            "`varve apply`",
            name);
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, hint,
                  "%s: column %s alone causes nearly all of the %" PRId64 " changes", load->name,
                  name, changed);
    }
    return true;
}
