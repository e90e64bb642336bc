/* What a load that went through has to say beyond its row of counts. */
#include <inttypes.h>

#include "base/text.h"
#include "history/load/state.h"
#include "history/store/store.h"

enum { FEWEST_CHANGES = 20, SAMPLE_ROWS = 500, NEARLY_ALL_PERCENT = 90 };

int64_t vv_sample_stride(int64_t held) {
    return INT64_C(1) << (g_bit_storage(held / SAMPLE_ROWS) - 1);
}

VvOk vv_load_count_held(VvLoad *load) {
    return load->found.held > 0 ||
           vv_sql_int(&load->sql, SQL(notices, count_held), &load->found.held);
}

VvOk vv_load_take_sample(VvLoad *load) {
    const VvArgument stride = VV_INT("stride", vv_sample_stride(load->found.held));
    load->found.has_sample = load->found.has_sample ||
                             (vv_sql_make(&load->sql, SQL(notices, sample_before, stride), NULL) &&
                              vv_sql_make(&load->sql, SQL(notices, sample_after, stride), NULL));
    return load->found.has_sample;
}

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
    g_autoptr(VarveRows) rows =
        vv_load_take_sample(load) ? vv_sql_all(&load->sql, SQL(notices, changed_sample)) : NULL;
    g_autofree int *alone = g_new0(int, tracked->len);
    int sampled = 0;
    for (; vv_rows_next(rows, load->sql.error); sampled++) {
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
    return vv_rows_ok(rows);
}

/* Of a column, such as an export time, that alone makes a new version of most rows. */
VvOk vv_load_warn_of_noise(VvLoad *load) {
    const int64_t changed = load->entry.counts.changed;
    g_autoptr(GPtrArray) tracked = tracked_columns(load->table);
    if (changed < FEWEST_CHANGES || changed * 2 < load->entry.rows || tracked->len < 2 ||
        load->found.warned_of_emptied) {
        return true;
    }
    const VvColumn *noisy = NULL;
    if (!vv_load_count_held(load) ||
        (changed * 2 >= load->found.held && !find_noisy(load, tracked, &noisy))) {
        return false;
    }
    /* A column that has just arrived changes every row, but only once. */
    if (noisy != NULL && noisy->since_load != load->entry.load) {
        g_autofree char *name = vv_excerpt(noisy->name, -1);
        g_autofree char *hint = g_strdup_printf(
            "if its changes are not history, give %s `on_change: ignore` in varve.yml and run "
            "`varve apply`, or `varve rebuild` to collapse the versions that it caused as well",
            name);
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, hint,
                  "%s: column %s alone causes nearly all of the %" PRId64 " changes", load->name,
                  name, changed);
    }
    return true;
}

/* A spreadsheet makes 7 of 007, and then that key is removed and another added. */
VvOk vv_load_warn_of_zeros(VvLoad *load) {
    enum { PART, LINE, TOTAL, FIRST_PAIR };
    const VvTable *table = load->table;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (guint i = 0; !vv_table_is_keyless(table) && i < table->key->len; i++) {
        VvColumn *column = vv_table_column(table, table->key->pdata[i]);
        if (column->type.kind == VARVE_TEXT) {
            g_ptr_array_add(texts, column);
        }
    }
    int64_t may_have_zeros = 0;
    const bool is_asked =
        texts->len == 0 || vv_sql_int(&load->sql, SQL(notices, may_have_zeros), &may_have_zeros);
    if (may_have_zeros == 0) {
        return is_asked;
    }
    g_autoptr(VarveRows) row = vv_sql_all(&load->sql, SQL(notices, unpadded_keys));
    if (!vv_rows_next(row, load->sql.error)) {
        return vv_rows_ok(row);
    }
    guint text = 0;
    while (text + 1 < texts->len &&
           g_strcmp0(varve_rows_text(row, FIRST_PAIR + 2 * text, NULL),
                     varve_rows_text(row, FIRST_PAIR + 2 * text + 1, NULL)) == 0) {
        text++;
    }
    g_autofree char *name = vv_excerpt(((const VvColumn *)texts->pdata[text])->name, -1);
    g_autofree char *given = vv_excerpt(varve_rows_text(row, FIRST_PAIR + 2 * text, NULL), -1);
    g_autofree char *removed =
        vv_excerpt(varve_rows_text(row, FIRST_PAIR + 2 * text + 1, NULL), -1);
    g_autofree char *more =
        g_strdup_printf(", and so do %" PRId64 " more", vv_rows_int(row, TOTAL) - 1);
    g_autofree char *hint = g_strdup_printf(
        "if they are one key, export it with its zeros as they were, and undo this load if it went "
        "through; where they never count, start the table with `type: integer` on column %s",
        name);
    vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, hint,
              "%s, line %" PRId64
              ": the key %s differs from the removed %s only by leading zeros%s",
              vv_input_part(load->input, (size_t)vv_rows_int(row, PART))->source->name,
              vv_rows_int(row, LINE), given, removed, vv_rows_int(row, TOTAL) > 1 ? more : "");
    return true;
}

static void warn_of_line_end(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *previous = vv_log_latest_standing(load->log);
    if (!load->entry.ends_with_line_end && previous != NULL && previous->ends_with_line_end) {
        vv_notify(monitor, VARVE_WARNING, "check its last row; --expect-rows refuses a short file",
                  "%s stops without a line end, unlike earlier files, and may be cut short",
                  load->name);
    }
}

static void warn_of_future(const VvLoad *load, VvMonitor *monitor) {
    const VvTime latest = MAX(load->entry.latest_at, load->entry.delivered_at);
    if (latest > vv_time_now() + VV_DAY) {
        vv_notify(monitor, VARVE_WARNING,
                  load->settings->mode == VV_OVERWRITE
                      ? "if that is a mistake, load it again with the right time and --yes"
                      : "if that is a mistake, undo the load",
                  "%s speaks of %s, more than a day ahead", load->name, vv_time_text(latest).text);
    }
}

/* The standing load that speaks of the latest time after this one's, for its entity; or NULL. */
static const VvLogEntry *find_later(const VvLoad *load) {
    const VvLogEntry *later = NULL;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past) && vv_entry_shares_entity(past, load->entry.entity) &&
            past->latest_at > (later != NULL ? later->latest_at : load->entry.stated_at)) {
            later = past;
        }
    }
    return later;
}

static void warn_unless_current(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *later =
        load->delivery->at_is_now && load->settings->mode != VV_OVERWRITE ? find_later(load) : NULL;
    if (later != NULL) {
        g_autofree char *hint = g_strdup_printf(
            "if load %" PRId64 " has the wrong time, undo it; `varve log` lists the times",
            later->load);
        vv_notify(monitor, VARVE_WARNING, hint,
                  "%s is for %s, and is not current where load %" PRId64 " speaks, up to %s",
                  load->name, vv_time_text(load->entry.delivered_at).text, later->load,
                  vv_time_text(later->latest_at).text);
    }
}

static void warn_of_rejects(const VvLoad *load, VvMonitor *monitor) {
    const int64_t rejected = load->entry.rejected;
    if (rejected > 0) {
        g_autofree char *hint =
            g_strdup_printf("see the view %s.%s_errors", load->table->schema, load->table->name);
        vv_notify(monitor, VARVE_WARNING, hint, "%s: %" PRId64 " row%s rejected", load->name,
                  rejected, rejected == 1 ? " was" : "s were");
    }
}

/* Such as one whose only event is a removal, at another time than its own. */
static void note_unless_counted(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *entry = &load->entry;
    if (load->restatement.retired + load->restatement.closed > 0 &&
        entry->versions + entry->counts.added + entry->counts.changed + entry->counts.removed ==
            0) {
        g_autofree char *hint = g_strdup_printf("`varve changes %s --load %" PRId64
                                                " --each` lists those of tracked columns",
                                                load->table->name, entry->load);
        vv_notify(monitor, VARVE_NOTE, hint, "%s began no version, but made changes to stored ones",
                  load->name);
    }
}

/* The replaced load takes its values with it, and this one stores none. */
static void warn_of_retired(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *replaced = vv_log_find(load->log, load->delivery->replaces);
    for (guint i = 0; replaced != NULL && i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        if (column->retired &&
            (column->stored != NULL ? vv_entry_brought(replaced, column->number)
                                    : vv_table_last_former(load->table, column) != NULL)) {
            g_autofree char *name = vv_excerpt(column->name, -1);
            vv_notify(monitor, VARVE_WARNING,
                      "to keep them, take back `retired`, run `varve apply`, and replace this load "
                      "in turn",
                      "column %s is retired, so the values that load %" PRId64
                      " gave it are withdrawn and not replaced",
                      name, replaced->load);
        }
    }
}

void vv_load_warn_of_oddities(const VvLoad *load) {
    VvMonitor *monitor = vv_engine_monitor(load->sql.engine);
    vv_load_warn_of_size(load);
    warn_of_line_end(load, monitor);
    warn_of_future(load, monitor);
    warn_unless_current(load, monitor);
    warn_of_rejects(load, monitor);
    warn_of_retired(load, monitor);
    note_unless_counted(load, monitor);
    if (load->displaced != 0 && load->entry.counts.removed > 0) {
        vv_notify(monitor, VARVE_WARNING,
                  "if they are parts of one delivery, undo this load, and load them together with "
                  "--at TIME",
                  "%s takes the place of the other files of its time, in load %" PRId64, load->name,
                  load->displaced);
    }
}
