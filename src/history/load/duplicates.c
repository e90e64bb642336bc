/* Settles rows that speak of one key at one time. */
#include <inttypes.h>

#include "base/text.h"
#include "history/load/steps.h"

/* The columns of sql/load/clashes.sql. */
enum { GROUP, TOTAL, ROWS, PART, LINE, FIRST_KEY_COLUMN };
enum { KEY_COLUMNS_SHOWN = 5 };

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

static VvOk list_clashes(VvLoad *load, GString *list, int64_t *total) {
    const char *const *paths = load->delivery->paths;
    int64_t group = 0;
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, SQL(load, clashes));
    while (rows != NULL && varve_rows_next(rows, load->sql.error)) {
        if (vv_rows_int(rows, GROUP) != group) {
            append_key(list, load->table, rows);
        } else {
            g_string_append_c(list, ',');
        }
        group = vv_rows_int(rows, GROUP);
        *total = vv_rows_int(rows, TOTAL);
        if (paths[1] != NULL) {
            g_string_append_printf(list, " %s", paths[vv_rows_int(rows, PART)]);
        }
        g_string_append_printf(list, " line %" PRId64, vv_rows_int(rows, LINE));
    }
    if (*total > VV_PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more", *total - VV_PROBLEMS_SHOWN);
    }
    return load->sql.error->status == VARVE_OK;
}

static VvOk refuse_clashes(VvLoad *load) {
    /* Without a key, equal rows may be two real things, which history cannot tell apart. */
    bool keyless = load->table->key_kind == VV_KEY_ALL_COLUMNS &&
                   load->settings->duplicates == VV_DUPLICATES_UNSET;
    vv_scope_int(load->sql.scope, "allowed_kinds", keyless ? 0 : 1);
    g_autoptr(GString) list = g_string_new("");
    int64_t total = 0;
    if (!list_clashes(load, list, &total) || total == 0) {
        return load->sql.error->status == VARVE_OK;
    }
    const char *plural = total == 1 ? "" : "s";
    if (keyless) {
        vv_fail(load->sql.error, VARVE_REFUSED,
                "%s repeats %" PRId64 " row%s, and the table has no key:%s", load->name, total,
                plural, list->str);
        return vv_hint(load->sql.error, "pass --duplicates first to count equal rows once");
    }
    vv_fail(load->sql.error, VARVE_REFUSED,
            "%s has %" PRId64 " duplicate key%s with differing values:%s", load->name, total,
            plural, list->str);
    return vv_hint(load->sql.error,
                   "if the key is right, choose a row with --sequence COLUMN or "
                   "--duplicates first|last, or put them aside with --duplicates reject");
}

static VvOk add_rejected(VvLoad *load, VvStatement statement) {
    int64_t rejected = 0;
    bool done = vv_sql_run_counted(&load->sql, statement, &rejected);
    load->entry.rejected += rejected;
    return done;
}

static VvOk choose_rows(VvLoad *load) {
    VvDuplicates policy = load->settings->duplicates;
    vv_scope_flag(load->sql.scope, "last_wins", policy == VV_DUPLICATES_LAST);
    bool refuses = policy == VV_DUPLICATES_UNSET || policy == VV_DUPLICATES_REFUSE;
    return vv_sql_make(&load->sql, SQL(load, duplicates), NULL) &&
           (!refuses || refuse_clashes(load)) &&
           (policy != VV_DUPLICATES_REJECT || add_rejected(load, SQL(load, reject_duplicates))) &&
           vv_sql_run_counted(&load->sql, SQL(load, drop_duplicates), &load->entry.duplicates);
}

VvOk vv_load_settle_duplicates(VvLoad *load) {
    if (load->is_inserted) {
        return true;
    }
    int64_t repeated = 0;
    if (!vv_sql_int(&load->sql, SQL(load, has_duplicates), &repeated) ||
        (repeated > 0 && !choose_rows(load))) {
        return false;
    }
    /* Events stand each for themselves: a bad one takes no good one with it. */
    bool are_events = load->entry.has_row_times && !load->is_full;
    return load->entry.rejected == 0 || are_events ||
           add_rejected(load, SQL(load, reject_companions));
}
