/* Compares a delivery's number of rows with those in the log, and so costs no statement. */
#include <inttypes.h>

#include "history/load/state.h"

/* Below these, nothing is usual yet, or no difference is worth a word. */
enum { FEWEST_ROWS = 20, LEAST_DIFFERENCE = 50 };
enum { FEWEST_FULLS = 3, RECENT_FULLS = 7, FULL_FACTOR = 2 };
/* Deltas follow the week and the month, however often they come. */
enum { FEWEST_DELTAS = 7, RECENT_DELTAS = 30, RECENT_DAYS = 35, DELTA_FACTOR = 4 };

/* Otherwise its size depends on which batches, partitions, entities or commits it happens to hold.
 */
static bool has_fixed_scope(const VvLoad *load) {
    const VvTable *table = load->table;
    return !load->delivery->is_captured && load->settings->batch_column == NULL &&
           (table->partition->len == 0 || !load->is_full) &&
           (table->entity_column == NULL || load->entry.entity != NULL);
}

static bool is_comparable(const VvLoad *load, const VvLogEntry *past) {
    const bool had_batches = !past->has_row_times && past->earliest_at != past->latest_at;
    return !vv_entry_is(past, "import") && vv_mode_is_full(vv_entry_mode(past)) == load->is_full &&
           !had_batches && g_strcmp0(past->entity, load->entry.entity) == 0 &&
           past->delivered_at <= load->entry.delivered_at;
}

static gint latest_first(gconstpointer a, gconstpointer b) {
    const VvLogEntry *one = *(const VvLogEntry *const *)a;
    const VvLogEntry *other = *(const VvLogEntry *const *)b;
    if (one->delivered_at != other->delivered_at) {
        return one->delivered_at < other->delivered_at ? 1 : -1;
    }
    return one->load < other->load ? 1 : -1;
}

/* The rows of the recent deliveries like this one, the latest first. */
static GArray *recent_sizes(const VvLoad *load) {
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    bool is_first = true; /* a delta that starts a table is all of it */
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_has_say(past) && vv_entry_shares_entity(past, load->entry.entity)) {
            if (is_comparable(load, past) && (load->is_full || !is_first)) {
                g_ptr_array_add(earlier, (gpointer)past);
            }
            is_first = false;
        }
    }
    g_ptr_array_sort(earlier, latest_first);
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const VvTime since = load->entry.delivered_at - RECENT_DAYS * VV_DAY;
    for (guint i = 0; i < earlier->len; i++) {
        const VvLogEntry *past = earlier->pdata[i];
        if (load->is_full ? i < RECENT_FULLS : i < RECENT_DELTAS || past->delivered_at >= since) {
            g_array_append_val(sizes, past->rows);
        }
    }
    return sizes;
}

static gint rising(gconstpointer a, gconstpointer b) {
    const int64_t one = *(const int64_t *)a;
    const int64_t other = *(const int64_t *)b;
    return (one > other) - (one < other);
}

static bool is_outside(int64_t rows, int64_t least, int64_t most, double factor) {
    return (rows - most >= LEAST_DIFFERENCE && (double)rows >= (double)most * factor) ||
           (least - rows >= LEAST_DIFFERENCE && (double)rows * factor <= (double)least);
}

/* Sorts `sizes`, and sets *usual to their median. The latest size counts as usual too, so that a
 * lasting change warns once. A delta must be further from all the others than they are apart. */
static bool is_unusual(const VvLoad *load, GArray *sizes, int64_t *usual) {
    const int64_t rows = load->entry.rows;
    const int64_t latest = g_array_index(sizes, int64_t, 0);
    g_array_sort(sizes, rising);
    *usual = g_array_index(sizes, int64_t, sizes->len / 2);
    if (load->is_full) {
        return is_outside(rows, MIN(*usual, latest), MAX(*usual, latest), FULL_FACTOR);
    }
    const int64_t least = g_array_index(sizes, int64_t, 0);
    const int64_t most = g_array_index(sizes, int64_t, sizes->len - 1);
    return is_outside(rows, least, most, MAX(DELTA_FACTOR, (double)most / (double)MAX(least, 1)));
}

void vv_load_warn_of_size(const VvLoad *load) {
    const int64_t rows = load->entry.rows;
    if (!has_fixed_scope(load) || load->delivery->expected_rows >= 0) {
        return;
    }
    g_autoptr(GArray) sizes = recent_sizes(load);
    int64_t usual = 0;
    if (sizes->len < (load->is_full ? FEWEST_FULLS : FEWEST_DELTAS) ||
        !is_unusual(load, sizes, &usual) || usual < FEWEST_ROWS ||
        (rows < usual && load->found.warned_of_removals)) {
        return;
    }
    vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING,
              rows < usual ? "if the extract is cut short, undo this load and get it again"
                           : "if it is the wrong extract or holds rows twice, undo this load; "
                             "`max_adds` and `max_changes` in varve.yml can refuse such a one",
              "%s has %" PRId64 " row%s, far from the usual %" PRId64, load->name, rows,
              rows == 1 ? "" : "s", usual);
}
