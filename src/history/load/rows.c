/* Stages a delivery and deals with its bad rows. */
#include <inttypes.h>

#include "history/erase/suppress.h"
#include "history/load/steps.h"
#include "history/store/tuning.h"

VvOk vv_load_read(VvLoad *load, VvStatement statement) {
    bool read = (load->queried != NULL ? vv_sql_make : vv_sql_bring)(&load->sql, statement,
                                                                     &load->entry.rows);
    return vv_input_check(load->input, load->sql.error) && read;
}

bool vv_load_reads_in_place(const VvLoad *load) {
    return vv_engine_dialect(load->sql.engine)->is_embedded && load->queried == NULL;
}

/* True where a row that equals the version that holds can change nothing, and no later step needs
 * more of it than the key. A correction may replace the `ignore` values that a version began with.
 */
static bool may_skip_repeats(const VvLoad *load, bool in_order) {
    const VvTable *table = load->table;
    const VvSettings *settings = load->settings;
    return settings->mode == VV_FULL && settings->time_column == NULL &&
           settings->batch_column == NULL && table->key_kind != VV_KEY_ALL_COLUMNS &&
           !table->tracks_source && !table->tracks_contract &&
           (in_order || !vv_table_has_policy(table, VV_ON_IGNORE));
}

static bool may_sift(const VvLoad *load, bool in_order) {
    return !vv_engine_dialect(load->sql.engine)->has_slow_statements &&
           load->log->entries->len > 0 && may_skip_repeats(load, in_order);
}

/* Parts the work table `sifted` from the stage, by copying the smaller of the two. */
static VvOk part_sifted(const VvLoad *load, int64_t unchanged) {
    const VvSql *sql = &load->sql;
    if (unchanged >= load->entry.rows / 2) {
        return vv_sql_make(sql, SQL(load, stage_rest), NULL);
    }
    return vv_sql_make(sql, SQL(load, unchanged), NULL) &&
           vv_sql_define(sql, "stage", SQL(load, sifted_as_stage)) &&
           vv_sql_define(sql, "sifted", SQL(load, unchanged_as_sifted)) &&
           vv_sql_run(sql, SQL(load, drop_unchanged));
}

/* Most of a daily extract is yesterday's. Staging only the rest keeps the load in memory. */
static VvOk sift_while_reading(VvLoad *load, bool *is_sifted) {
    int64_t unchanged = 0;
    int64_t twice = 0;
    bool done = vv_load_read(load, SQL(load, sift)) &&
                vv_sql_int(&load->sql, SQL(load, count_unchanged), &unchanged) &&
                part_sifted(load, unchanged) &&
                vv_sql_make(&load->sql, SQL(load, unmatched), NULL) &&
                (unchanged == 0 || vv_sql_int(&load->sql, SQL(load, sifted_twice), &twice));
    *is_sifted = twice == 0; /* settling duplicates takes the whole rows */
    return done && (*is_sifted || vv_load_read(load, SQL(load, stage)));
}

/* The same for a delivery that is staged whole anyway: one join spares all later steps its bulk. */
static VvOk sift_once_staged(VvLoad *load, bool *is_sifted) {
    const VvSql *sql = &load->sql;
    int64_t unpaired = 0;
    int64_t rest = 0;
    if (!vv_load_read(load, SQL(load, deliver)) || !vv_tuning_expect(sql, load->entry.rows) ||
        !vv_sql_make(sql, SQL(load, unpaired), &unpaired) || !vv_tuning_finish(sql, 0, 0) ||
        !vv_tuning_expect_among(sql, unpaired, load->entry.last_row_id) ||
        !vv_sql_make(sql, SQL(load, unpaired_rows), &rest) ||
        !vv_sql_make(sql, SQL(load, unpaired_versions), NULL) ||
        !vv_sql_define(sql, "sifted", SQL(load, paired))) {
        return false;
    }
    int64_t twice = 0;
    vv_scope_int(sql->scope, "paired_rows", load->entry.rows - rest);
    if (!vv_sql_int(sql, SQL(load, paired_twice), &twice)) {
        return false;
    }
    *is_sifted = twice == 0;
    return *is_sifted || vv_sql_define(sql, "stage", SQL(load, whole_stage));
}

/* A first load is mostly faultless, and staging it would double the work. If it has a bad row or
 * a repeated key, it is taken back and goes the usual way. */
static VvOk insert_unchecked(VvLoad *load) {
    const VvSql *sql = &load->sql;
    bool read = vv_sql_run_counted(sql, SQL(load, insert_unchecked), &load->entry.rows);
    int64_t faults = 0;
    if (!vv_input_check(load->input, sql->error) || !read ||
        !vv_sql_define(sql, "stage", SQL(load, versions_as_stage)) ||
        !vv_sql_int(sql, SQL(load, count_misfits), &faults) ||
        (faults == 0 && !vv_sql_int(sql, SQL(load, has_duplicates), &faults))) {
        return false;
    }
    load->is_inserted = faults == 0;
    return load->is_inserted || vv_sql_run(sql, SQL(load, take_back));
}

static VvOk read_input(VvLoad *load, bool in_order) {
    if (!vv_load_sieve(load)) {
        return false;
    }
    bool is_sifted = load->is_sieved;
    bool done = false;
    if (load->is_sieved) {
        done = true;
    } else if (may_sift(load, in_order)) {
        done = (vv_load_reads_in_place(load) ? sift_while_reading : sift_once_staged)(load,
                                                                                      &is_sifted);
    } else {
        done = vv_load_read(load, SQL(load, stage));
    }
    vv_scope_flag(load->sql.scope, "is_sifted", is_sifted);
    return done && (is_sifted ||
                    vv_tuning_expect_among(&load->sql, load->entry.rows, load->entry.last_row_id));
}

/* Appends a line for each of the first bad rows, and sets the number of all of them. */
static VvOk list_bad_rows(VvLoad *load, GString *list, bool *has_short_row) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, SQL(load, bad_rows));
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

static VvOk judge_bad_rows(VvLoad *load) {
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

static VvOk check_row_count(const VvLoad *load) {
    int64_t expected = load->delivery->expected_rows;
    if (expected < 0 || expected == load->entry.rows) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s has %" PRId64 " row%s, not the expected %" PRId64,
            load->name, load->entry.rows, load->entry.rows == 1 ? "" : "s", expected);
    return vv_hint(load->sql.error, "get the whole extract again, or correct --expect-rows");
}

VvOk vv_load_stage(VvLoad *load) {
    VvTime at = vv_load_on_grain(load, load->delivery->at);
    bool in_order = vv_log_ends_before(load->log, at);
    vv_scope_time(load->sql.scope, "at", at);
    vv_scope_flag(load->sql.scope, "in_order", in_order);
    if (in_order && may_skip_repeats(load, in_order) && !vv_load_open_cache(load)) {
        return false;
    }
    bool is_plain_first = load->log->entries->len == 0 && load->settings->time_column == NULL &&
                          load->settings->batch_column == NULL;
    if (is_plain_first && vv_load_reads_in_place(load) && !insert_unchecked(load)) {
        return false;
    }
    if (load->is_inserted) {
        return check_row_count(load);
    }
    return read_input(load, in_order) && check_row_count(load) &&
           vv_suppress(&load->sql, load->log, &load->entry.suppressed) && judge_bad_rows(load);
}
