/* What differs between two times, or what one load changed. */
#include <inttypes.h>

#include "history/ask/private.h"
#include "model/model.h"

/* The columns of ask/compared_load. */
enum { LOAD, COMPARED_WITH, STATED_AT, LAST_OVERWRITE, NET_CHANGES, FIRST_LOAD, WITHDRAWS };

typedef struct {
    VvViewpoint before, after;
    int64_t overwritten_by; /* a later load that deleted both sides, or 0 */
    bool is_load;           /* not two times */
    bool withdraws;         /* an undo or a replacement */
    bool starts_empty;      /* nothing of the table was known before */
    bool has_net_changes;   /* by the log */
} Sides;

static VvOk compare_times(const VvQuestion *question, Sides *sides) {
    VvViewpoint *before = &sides->before;
    VvViewpoint *after = &sides->after;
    if (vv_option_flag(question->options, VV_OPT_EACH)) {
        vv_fail(question->sql.error, VARVE_USAGE, "--each does not go with --from or --to");
        return vv_hint(question->sql.error,
                       "give it --load N; `varve history` lists every version");
    }
    if (vv_option_is_given(question->options, VV_OPT_LOAD)) {
        vv_fail(question->sql.error, VARVE_USAGE, "--load does not go with --from or --to");
        return vv_hint(question->sql.error, "ask about one load, or about two times");
    }
    if (!vv_ask_time(question, VV_OPT_FROM, &before->at) ||
        !vv_ask_time(question, VV_OPT_TO, &after->at)) {
        return false;
    }
    /* Before the first load nothing was known: that is the beginning. */
    before->known_at = before->at == VV_NO_TIME ? 0 : VV_KNOWN_NOW;
    after->known_at = VV_KNOWN_NOW;
    sides->starts_empty = before->known_at == 0;
    return true;
}

/* Leaves the viewpoints alone if the table has had no load. */
static VvOk compare_load(const VvQuestion *question, Sides *sides) {
    const VvSql *sql = &question->sql;
    const int64_t load = vv_option_integer(question->options, VV_OPT_LOAD, -1);
    g_autoptr(VarveRows) row = vv_sql_all(
        sql, SQL(ask, compared_load, VV_FLAG("has_load", load >= 0), VV_INT("load", load)));
    if (!vv_rows_next(row, sql->error)) {
        if (load < 0 || !vv_rows_ok(row)) {
            return vv_rows_ok(row);
        }
        vv_fail(sql->error, VARVE_USAGE, "table %s has no load %" PRId64, question->table->name,
                load);
        return vv_hint(sql->error, "`varve log %s` lists its loads", question->table->name);
    }
    const VvTime at = vv_rows_time(row, STATED_AT);
    const int64_t overwrite = vv_rows_int(row, LAST_OVERWRITE);
    *sides = (Sides){.before = {.at = at, .known_at = vv_rows_int(row, COMPARED_WITH)},
                     .starts_empty = vv_rows_int(row, COMPARED_WITH) < vv_rows_int(row, FIRST_LOAD),
                     .after = {.at = at, .known_at = vv_rows_int(row, LOAD)},
                     .overwritten_by = overwrite > vv_rows_int(row, LOAD) ? overwrite : 0,
                     .is_load = true,
                     .withdraws = vv_rows_flag(row, WITHDRAWS),
                     .has_net_changes = vv_rows_int(row, NET_CHANGES) > 0};
    return true;
}

static VvOk find_sides(const VvQuestion *question, Sides *sides) {
    const bool by_time = vv_option_is_given(question->options, VV_OPT_FROM) ||
                         vv_option_is_given(question->options, VV_OPT_TO);
    *sides = (Sides){.before.at = VV_NO_TIME, .after.at = VV_NO_TIME};
    if (!(by_time ? compare_times : compare_load)(question, sides)) {
        return false;
    }
    const VvTable *table = question->table;
    VarveError *error = question->sql.error;
    const int64_t known_at = sides->is_load ? sides->before.known_at : VV_KNOWN_NOW;
    return vv_horizon_check_question(table, sides->before.at, known_at, error) &&
           vv_horizon_check_question(table, sides->after.at, known_at, error);
}

VvTable *vv_ask_changed_table(const VvQuestion *question) {
    Sides sides = {0};
    if (question->table->former->len > 0 && !find_sides(question, &sides)) {
        return NULL;
    }
    /* A column that leaves with any other load was empty already. */
    const int64_t first = sides.withdraws ? sides.before.known_at : sides.after.known_at;
    return sides.is_load ? vv_table_as_known(question->table, first, sides.after.known_at)
                         : vv_table_copy(question->table);
}

/* The versions that only one side may see. They spare the join the bulk of the table. */
static VvStatement moved_versions(const VvQuestion *question, VvViewpoint before,
                                  VvViewpoint after) {
    if (before.known_at != after.known_at) {
        return vv_moved_by_loads(&question->sql, question->table,
                                 (VvLoadSpan){before.known_at, after.known_at});
    }
    const bool apart = vv_scans_apart(&question->sql, question->table);
    const bool is_open = after.at == VV_NO_TIME;
    const VvArgument has_late = VV_FLAG("has_late", !is_open);
    const VvArgument early = VV_TIME("early", is_open ? before.at : MIN(before.at, after.at));
    const VvArgument late = VV_TIME("late", MAX(before.at, after.at));
    return apart ? SQL(ask, moved_in_time_apart, early, has_late, late)
                 : SQL(ask, moved_in_time, early, has_late, late);
}

/* One side of the net difference: the rows at its time. */
static char *render_rows(const VvQuestion *question, Sides sides, VvViewpoint side) {
    const VvSql *sql = &question->sql;
    if (sides.starts_empty || sides.before.known_at == 0) {
        return vv_render_rows(sql, side, NULL);
    }
    g_autofree char *moved =
        vv_sql_render(sql, moved_versions(question, sides.before, sides.after));
    return moved != NULL ? vv_render_rows(sql, side, moved) : NULL;
}

/* One side of --each: the whole timelines of the keys that differ. */
static char *render_timelines(const VvQuestion *question, Sides sides, VvViewpoint side) {
    const VvSql *sql = &question->sql;
    g_autofree char *moved =
        vv_sql_render(sql, SQL(ask, moved_keys, VV_INT("early", sides.before.known_at),
                               VV_INT("late", sides.after.known_at)));
    const VvArgument known_at = VV_INT("known_at", side.known_at);
    return moved != NULL ? vv_sql_render(sql, SQL(common, known_versions, known_at,
                                                  VV_SQL("versions", moved)))
                         : NULL;
}

/* The net difference is taken at one time, and a load may have spoken of many. */
static VvOk point_to_each(const VvQuestion *question, Sides sides) {
    const VvSql *sql = &question->sql;
    g_autofree char *before = render_timelines(question, sides, sides.before);
    g_autofree char *after = render_timelines(question, sides, sides.after);
    int64_t changes = 0;
    if (before == NULL || after == NULL ||
        !vv_sql_int(sql, SQL(ask, count_each, VV_SQL("before", before), VV_SQL("after", after)),
                    &changes)) {
        return false;
    }
    if (changes > 0) {
        g_autofree char *hint =
            g_strdup_printf("`varve changes %s --load %" PRId64 " --each` lists them",
                            question->table->name, sides.after.known_at);
        vv_notify(vv_engine_monitor(sql->engine), VARVE_NOTE, hint,
                  "load %" PRId64 " left the table at %s as it was, but made %" PRId64
                  " change%s at other times",
                  sides.after.known_at, vv_time_text(sides.after.at).text, changes,
                  changes == 1 ? "" : "s");
    }
    return true;
}

static VvOk check_each(const VvQuestion *question) {
    const VvColumn *column = vv_table_column(question->table, "_at");
    if (column == NULL || column->stored == NULL || !g_str_equal(column->folded, "_at")) {
        return true;
    }
    vv_fail(question->sql.error, VARVE_USAGE, "--each adds the column _at, which %s has already",
            question->table->name);
    return vv_hint(question->sql.error,
                   "give the table's column another name in varve.yml, with aliases: [_at]");
}

/* Binds `before`, `after` and the columns. */
static VvOk define_sides(const VvQuestion *question, Sides *found) {
    const VvSql *sql = &question->sql;
    const bool each = vv_option_flag(question->options, VV_OPT_EACH);
    Sides sides;
    if (!find_sides(question, &sides)) {
        return false;
    }
    if (sides.overwritten_by != 0) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "load %" PRId64 " overwrote the history that load %" PRId64 " had made",
                  sides.overwritten_by, sides.after.known_at);
    }
    vv_scope_comparison(sql, question->table,
                        (VvLoadSpan){sides.before.known_at, sides.after.known_at});
    const bool looks_idle = sides.is_load && !sides.has_net_changes && sides.after.at != VV_NO_TIME;
    *found = sides;
    vv_scope_knowledge(sql, question->table, sides.after.known_at);
    vv_scope_flag(sql->scope, "with_old", vv_option_flag(question->options, VV_OPT_WITH_OLD));
    if (each ? !check_each(question) : looks_idle && !point_to_each(question, sides)) {
        return false;
    }
    char *(*const render)(const VvQuestion *, Sides, VvViewpoint) =
        each ? render_timelines : render_rows;
    g_autofree char *before = render(question, sides, sides.before);
    g_autofree char *after = render(question, sides, sides.after);
    if (before == NULL || after == NULL) {
        return false;
    }
    vv_scope_sql(sql->scope, "before", before);
    vv_scope_sql(sql->scope, "after", after);
    return true;
}

char *vv_ask_changes_query(const VvQuestion *question) {
    const bool each = vv_option_flag(question->options, VV_OPT_EACH);
    Sides sides = {0};
    if (!define_sides(question, &sides)) {
        return NULL;
    }
    const VvStatement net = sides.starts_empty ? SQL(ask, all_added) : SQL(ask, net_changes);
    return vv_sql_render(&question->sql, each ? SQL(ask, each_change) : net);
}

VarveRows *vv_ask_changes(const VvQuestion *question) {
    const bool each = vv_option_flag(question->options, VV_OPT_EACH);
    return define_sides(question, &(Sides){0})
               ? vv_ask_answer(question, each ? SQL(ask, each_difference) : SQL(ask, difference))
               : NULL;
}

VarveRows *vv_summary_rows(const VarveRows *counts, const GPtrArray *names) {
    static const char *const KINDS[] = {"added", "removed", "changed"};
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "change", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(rows, "column", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(rows, "rows", (VvType){.kind = VARVE_INTEGER});
    size_t cell = 0;
    for (; cell < G_N_ELEMENTS(KINDS); cell++) {
        vv_rows_add(rows, (const char *[]){KINDS[cell], NULL, varve_rows_text(counts, cell, NULL)});
    }
    for (guint i = 0; i < names->len; i++) {
        vv_rows_add(rows, (const char *[]){"changed", names->pdata[i],
                                           varve_rows_text(counts, cell++, NULL)});
    }
    return rows;
}

VarveRows *vv_ask_summary(const VvQuestion *question) {
    Sides sides = {0};
    if (!define_sides(question, &sides)) {
        return NULL;
    }
    g_autoptr(VarveRows) counts = vv_sql_row(
        &question->sql, sides.starts_empty ? SQL(ask, summary_of_added) : SQL(ask, summary));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < question->table->columns->len; i++) {
        const VvColumn *column = question->table->columns->pdata[i];
        if (vv_is_compared(question->table, column, sides.after.known_at)) {
            g_ptr_array_add(names, column->name);
        }
    }
    return counts != NULL ? vv_summary_rows(counts, names) : NULL;
}
