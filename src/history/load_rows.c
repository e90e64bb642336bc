/* Stages a delivery and deals with its bad rows. */
#include <inttypes.h>

#include "history/load_steps.h"

static bool read_input(VvLoad *load) {
    bool staged = vv_sql_make(&load->sql, "stage", "load/stage", &load->entry.rows);
    return vv_input_check(load->input, load->sql.error) && staged;
}

/* Appends a line for each of the first bad rows, and sets the number of all of them. */
static bool list_bad_rows(VvLoad *load, GString *list, bool *has_short_row) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, "load/bad_rows");
    while (rows != NULL && varve_rows_next(rows, load->sql.error)) {
        const char *path = load->delivery->paths[vv_rows_int(rows, 0)];
        g_string_append_printf(list, "\n  %s, line %" PRId64 ": %s", path, vv_rows_int(rows, 1),
                               varve_rows_text(rows, 2, NULL));
        load->entry.rejected = vv_rows_int(rows, 3);
        *has_short_row |= g_str_has_prefix(varve_rows_text(rows, 2, NULL), VV_SHORT_ROW);
    }
    if (load->entry.rejected > VV_PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more",
                               load->entry.rejected - VV_PROBLEMS_SHOWN);
    }
    return load->sql.error->status == VARVE_OK;
}

static bool judge_bad_rows(VvLoad *load) {
    g_autoptr(GString) list = g_string_new("");
    bool has_short_row = false;
    if (!list_bad_rows(load, list, &has_short_row)) {
        return false;
    }
    int64_t bad = load->entry.rejected;
    if (bad == 0 || load->settings->rejects_bad_rows) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s has %" PRId64 " bad row%s:%s", load->name, bad,
            bad == 1 ? "" : "s", list->str);
    return vv_hint(load->sql.error,
                   "mend the file, or pass --bad-rows reject to load the other "
                   "rows and keep these in the errors view%s",
                   has_short_row ? "\nif missing cells mean NULL, pass --short-rows pad" : "");
}

static bool check_row_count(const VvLoad *load) {
    int64_t expected = load->delivery->expected_rows;
    if (expected < 0 || expected == load->entry.rows) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s has %" PRId64 " row%s, not the expected %" PRId64,
            load->name, load->entry.rows, load->entry.rows == 1 ? "" : "s", expected);
    return vv_hint(load->sql.error, "get the whole extract again, or correct --expect-rows");
}

bool vv_load_stage(VvLoad *load) {
    return read_input(load) && check_row_count(load) && judge_bad_rows(load);
}
