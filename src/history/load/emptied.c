/* Finds the columns that a delivery empties in most rows, as a broken export does. It asks the
 * engine only if most rows changed, and then of a sample first. */
#include <inttypes.h>

#include "base/text.h"
#include "history/load/state.h"
#include "history/store/store.h"

enum { FEWEST_ROWS = 20, FEWEST_SAMPLED = 250, NAMES_SHOWN = 5 };

/* The rows of which most must lose a value. For a delta that is the table's: its own few rows may
 * well have one story. */
static int64_t count_compared(const VvLoad *load) {
    const VvLogEntry *entry = &load->entry;
    const int64_t rows = vv_entry_kept_rows(entry);
    return load->is_full ? MIN(rows - entry->counts.added, load->facts.last_key_id)
                         : load->facts.last_key_id;
}

/* A column that the delivery lacks is left to the warning of that, or to its contract. Where the
 * settings excuse it, nothing else would tell. */
static bool is_watched(const VvLoad *load, const VvColumn *column) {
    if (column->stored == NULL || vv_table_is_key(load->table, column) ||
        vv_table_on_change(load->table, column) == VV_ON_IGNORE) {
        return false;
    }
    return vv_input_has_column(load->input, column) ||
           (load->settings->empties_missing && !column->varies_by_contract);
}

/* Keeps those of `columns` that one key in `stride` shows to be emptied in over `least` rows. Sets
 * *fewest to the lowest of their counts. */
static VvOk keep_emptied(VvLoad *load, GPtrArray *columns, int64_t stride, int64_t least,
                         int64_t *fewest) {
    vv_scope_list(load->sql.scope, "watched");
    for (guint i = 0; i < columns->len; i++) {
        vv_scope_add_column(load->sql.scope, "watched", load->sql.engine, load->table,
                            columns->pdata[i]);
    }
    g_autoptr(VarveRows) row =
        vv_sql_row(&load->sql, SQL(notices, count_emptied, VV_FLAG("of_sample", stride > 1)));
    *fewest = INT64_MAX;
    for (guint i = columns->len; row != NULL && i-- > 0;) {
        const int64_t emptied = vv_rows_int(row, i) * stride;
        if (emptied > least) {
            *fewest = MIN(*fewest, emptied);
        } else {
            g_ptr_array_remove_index(columns, i);
        }
    }
    return row != NULL;
}

static void warn(const VvLoad *load, const GPtrArray *columns, int64_t fewest) {
    const bool is_one = columns->len == 1;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < columns->len; i++) {
        g_ptr_array_add(names, ((const VvColumn *)columns->pdata[i])->name);
    }
    g_autofree char *list = vv_quote_some(names, NAMES_SHOWN);
    vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING,
              "if the extract has lost those values, mend it, and undo this load if it went "
              "through; a column that is no longer in use takes `retired: true` in varve.yml",
              "%s: %s %s %s empty in %s%" PRId64 " rows that had a value", load->name,
              is_one ? "column" : "columns", list, is_one ? "turns" : "turn",
              is_one ? "" : "at least ", fewest);
}

VvOk vv_load_warn_of_emptied(VvLoad *load) {
    const int64_t compared = count_compared(load);
    const int64_t touched = load->entry.counts.changed + load->found.refreshed;
    if (compared < FEWEST_ROWS || touched * 2 <= compared) {
        return true;
    }
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (guint i = 0; i < load->table->columns->len; i++) {
        if (is_watched(load, load->table->columns->pdata[i])) {
            g_ptr_array_add(columns, load->table->columns->pdata[i]);
        }
    }
    if (!vv_load_count_held(load)) {
        return false;
    }
    const int64_t stride = vv_sample_stride(load->found.held);
    const bool samples = columns->len > 0 && stride > 1 && touched >= stride * FEWEST_SAMPLED;
    int64_t fewest = 0;
    if ((samples && !(vv_load_take_sample(load) &&
                      keep_emptied(load, columns, stride, compared / 4, &fewest))) ||
        !vv_tuning_join_as_written(&load->sql, true) ||
        (columns->len > 0 && !keep_emptied(load, columns, 1, compared / 2, &fewest))) {
        return false;
    }
    load->found.warned_of_emptied = columns->len > 0;
    if (columns->len > 0) {
        warn(load, columns, fewest);
    }
    return vv_tuning_join_as_written(&load->sql, false);
}
