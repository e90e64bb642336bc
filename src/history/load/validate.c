/* Refuses a delivery for its rows, or counts those that are put aside. */
#include <inttypes.h>

#include "base/text.h"
#include "history/load/state.h"

/* The columns of validate/clashes. */
enum { GROUP, TOTAL, ROWS, PART, LINE, FIRST_KEY_COLUMN };
enum { KEY_COLUMNS_SHOWN = 5 };

VvOk vv_load_check_row_count(VvLoad *load) {
    int64_t expected = load->delivery->expected_rows;
    if (expected < 0 || expected == load->entry.rows) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s has %" PRId64 " row%s, not the expected %" PRId64,
            load->name, load->entry.rows, load->entry.rows == 1 ? "" : "s", expected);
    return vv_hint(load->sql.error, "get the whole extract again, or correct --expect-rows");
}

static const char *part_name(const VvLoad *load, int64_t part) {
    return vv_input_part(load->input, (size_t)part)->source->name;
}

/* Appends a line for each of the first bad rows, and sets the number of all of them. */
static VvOk list_bad_rows(VvLoad *load, VvStatement query, GString *list) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, query);
    while (vv_rows_next(rows, load->sql.error)) {
        const char *path = part_name(load, vv_rows_int(rows, 0));
        g_string_append_printf(list, "\n  %s, line %" PRId64 ": %s", path, vv_rows_int(rows, 1),
                               varve_rows_text(rows, 2, NULL));
        load->entry.rejected = vv_rows_int(rows, 3);
    }
    if (load->entry.rejected > VV_PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more",
                               load->entry.rejected - VV_PROBLEMS_SHOWN);
    }
    return vv_rows_ok(rows);
}

/* A result has no lines to point at, but it has a time. */
static VvOk check_result(VvLoad *load) {
    VarveError *error = load->sql.error;
    g_autoptr(VarveRows) row = vv_sql_all(&load->sql, SQL(validate, first_bad_row));
    if (!vv_rows_next(row, error)) {
        return vv_rows_ok(row);
    }
    vv_fail(error, VARVE_REFUSED, "the query's result at %s has a bad row: %s",
            vv_time_text(vv_rows_time(row, 0)).text, varve_rows_text(row, 1, NULL));
    return vv_hint(error, "correct the input; or give the column a `type` that holds the value, or "
                          "leave such rows out of the query, and run `varve rebuild`");
}

VvOk vv_load_check_bad_rows(VvLoad *load, const VvStep *step) {
    if (vv_load_is_derived(load)) {
        return check_result(load);
    }
    g_autoptr(GString) list = g_string_new("");
    if (!list_bad_rows(load, step->statement, list)) {
        return false;
    }
    int64_t bad = load->entry.rejected;
    if (bad == 0 || load->settings->rejects_bad_rows) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s has %" PRId64 " bad row%s:%s", load->name, bad,
            bad == 1 ? "" : "s", list->str);
    const char *remedy =
        ", or pass --bad-rows reject to load the other rows and keep these in the errors view";
    if (load->delivery->is_captured && load->settings->has_events) {
        return vv_hint(load->sql.error,
                       "the log keeps them, even once they are mended in the source: give the "
                       "column a type that holds them%s",
                       remedy);
    }
    if (load->found.unfilled > 0) {
        return vv_hint(load->sql.error, "first load what came before them%s%s", remedy,
                       load->settings->null_is_unchanged
                           ? "\nfor a first state, in which NULL is a value, pass --unchanged none"
                           : "");
    }
    return vv_input_hint_at_bad_rows(load->input, remedy, load->sql.error);
}

static void append_key(GString *list, const VvTable *table, const VarveRows *rows) {
    g_string_append(list, "\n  ");
    for (guint i = 0; i < MIN(table->key->len, KEY_COLUMNS_SHOWN); i++) {
        g_autofree char *value = vv_excerpt(varve_rows_text(rows, FIRST_KEY_COLUMN + i, NULL), -1);
        g_string_append_printf(list, "%s%s %s", i > 0 ? ", " : "",
                               (const char *)table->key->pdata[i], value);
    }
    g_string_append_printf(
        list, "%s is in %" PRId64 " rows:", table->key->len > KEY_COLUMNS_SHOWN ? ", ..." : "",
        vv_rows_int(rows, ROWS));
}

static VvOk list_clashes(VvLoad *load, VvStatement query, GString *list, int64_t *total) {
    int64_t group = 0;
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, query);
    while (vv_rows_next(rows, load->sql.error)) {
        if (vv_rows_int(rows, GROUP) != group) {
            append_key(list, load->table, rows);
        } else {
            g_string_append_c(list, ',');
        }
        group = vv_rows_int(rows, GROUP);
        *total = vv_rows_int(rows, TOTAL);
        if (vv_input_part_count(load->input) > 1) {
            g_string_append_printf(list, " %s", part_name(load, vv_rows_int(rows, PART)));
        }
        g_string_append_printf(list, " line %" PRId64, vv_rows_int(rows, LINE));
    }
    if (*total > VV_PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more", *total - VV_PROBLEMS_SHOWN);
    }
    return vv_rows_ok(rows);
}

/* Before equal rows are refused, since their way out would drop these too. */
static VvOk check_later_columns(VvLoad *load) {
    g_autoptr(GString) list = g_string_new("");
    int64_t total = 0;
    if (!list_clashes(load, SQL(validate, clashes, VV_FLAG("keyless", false)), list, &total)) {
        return false;
    }
    if (total == 0) {
        return true;
    }
    g_autofree char *later = vv_load_list_later_columns(load);
    vv_fail(load->sql.error, VARVE_REFUSED,
            "%s has rows that differ only in %s; the table has no key, and tells its rows apart by "
            "the columns that it had first:%s",
            load->name, later, list->str);
    g_autofree char *advice = vv_load_advise_key(load->table, NULL);
    return vv_hint(load->sql.error,
                   "to keep only one of such rows, give the table `duplicates: first` in varve.yml "
                   "and run `varve apply`\nto keep them all, it needs another key; %s",
                   advice);
}

static bool refuse_result(VvLoad *load) {
    VarveError *error = load->sql.error;
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(validate, first_clash));
    if (row == NULL) {
        return false;
    }
    g_autoptr(GString) list = g_string_new("");
    append_key(list, load->table, row);
    g_string_truncate(list, list->len - 1);
    vv_fail(error, VARVE_REFUSED, "the query's result at %s has %s:%s",
            vv_time_text(vv_rows_time(row, GROUP)).text,
            vv_count(vv_rows_int(row, TOTAL), "duplicate key").text, list->str);
    return vv_hint(error, "undo or correct the input's load for that time, or change the query or "
                          "the `key` and run `varve rebuild`");
}

VvOk vv_load_check_clashes(VvLoad *load, const VvStep *step) {
    if (vv_load_is_derived(load)) {
        return refuse_result(load);
    }
    g_autoptr(GString) list = g_string_new("");
    int64_t total = 0;
    if ((load->table->key_kind == VV_KEY_FIRST_COLUMNS && !check_later_columns(load)) ||
        !list_clashes(load, step->statement, list, &total)) {
        return false;
    }
    if (total == 0) {
        return true;
    }
    const char *plural = total == 1 ? "" : "s";
    if (vv_load_refuses_equal_rows(load)) {
        vv_fail(load->sql.error, VARVE_REFUSED,
                "%s repeats %" PRId64 " row%s, and the table has no key:%s", load->name, total,
                plural, list->str);
        return vv_hint(load->sql.error, "%s to count equal rows once",
                       load->table->brought_by != NULL
                           ? "give it `duplicates: reject` in varve.yml and run `varve apply`"
                           : "pass --duplicates first");
    }
    vv_fail(load->sql.error, VARVE_REFUSED,
            "%s has %" PRId64 " duplicate key%s with differing values:%s", load->name, total,
            plural, list->str);
    return vv_hint(load->sql.error,
                   "if the key is right, choose a row with --sequence COLUMN or "
                   "--duplicates first|last, or put them aside with --duplicates reject");
}

VvOk vv_load_reject(VvLoad *load, const VvStep *step) {
    int64_t rejected = 0;
    bool done = vv_sql_run_counted(&load->sql, step->statement, &rejected);
    load->entry.rejected += rejected;
    return done;
}
