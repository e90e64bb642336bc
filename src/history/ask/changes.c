/* What differs between two times, or what one load changed. */
#include <inttypes.h>

#include "history/ask/ask.h"
#include "model/former.h"

/* The columns of sql/ask/compared_load.sql. */
enum { LOAD, COMPARED_WITH, STATED_AT, LAST_OVERWRITE, NET_CHANGES };

typedef struct {
    VvViewpoint before, after;
    int64_t overwritten_by; /* a later load that deleted both sides, or 0 */
    bool is_load;           /* not two times */
    bool has_net_changes;   /* by the log */
} Sides;

static VvOk compare_times(const VvQuestion *question, Sides *sides) {
    VvViewpoint *before = &sides->before;
    VvViewpoint *after = &sides->after;
    if (vv_option_is_on(question->options, "each")) {
        vv_fail(question->sql.error, VARVE_USAGE, "--each does not go with --from or --to");
        return vv_hint(question->sql.error,
                       "give it --load N; `varve history` lists every version");
    }
    if (vv_option(question->options, "load") != NULL) {
        vv_fail(question->sql.error, VARVE_USAGE, "--load does not go with --from or --to");
        return vv_hint(question->sql.error, "ask about one load, or about two times");
    }
    if (!vv_ask_time(question, "from", &before->at) || !vv_ask_time(question, "to", &after->at)) {
        return false;
    }
    /* Before the first load nothing was known: that is the beginning. */
    before->known_at = before->at == VV_NO_TIME ? 0 : VV_KNOWN_NOW;
    after->known_at = VV_KNOWN_NOW;
    return true;
}

/* Leaves the viewpoints alone if the table has had no load. */
static VvOk compare_load(const VvQuestion *question, Sides *sides) {
    const VvSql *sql = &question->sql;
    int64_t load = -1;
    if (!vv_option_count(question->options, "load", &load, sql->error)) {
        return false;
    }
    vv_scope_flag(sql->scope, "has_load", load >= 0);
    vv_scope_int(sql->scope, "load", load);
    g_autoptr(VarveRows) row = vv_sql_all(sql, SQL(ask, compared_load));
    if (row == NULL) {
        return false;
    }
    if (!varve_rows_next(row, sql->error)) {
        if (load < 0) {
            return true;
        }
        vv_fail(sql->error, VARVE_USAGE, "table %s has no load %" PRId64, question->table->name,
                load);
        return vv_hint(sql->error, "`varve log %s` lists its loads", question->table->name);
    }
    const VvTime at = vv_rows_time(row, STATED_AT);
    const int64_t overwrite = vv_rows_int(row, LAST_OVERWRITE);
    *sides = (Sides){.before = {.at = at, .known_at = vv_rows_int(row, COMPARED_WITH)},
                     .after = {.at = at, .known_at = vv_rows_int(row, LOAD)},
                     .overwritten_by = overwrite > vv_rows_int(row, LOAD) ? overwrite : 0,
                     .is_load = true,
                     .has_net_changes = vv_rows_int(row, NET_CHANGES) > 0};
    return true;
}

static bool find_sides(const VvQuestion *question, Sides *sides) {
    const bool by_time =
        vv_option(question->options, "from") != NULL || vv_option(question->options, "to") != NULL;
    *sides = (Sides){.before.at = VV_NO_TIME, .after.at = VV_NO_TIME};
    return (by_time ? compare_times : compare_load)(question, sides);
}

VvTable *vv_ask_changed_table(const VvQuestion *question) {
    Sides sides = {0};
    if (question->table->former->len > 0 && !find_sides(question, &sides)) {
        return NULL;
    }
    return sides.is_load
               ? vv_table_as_known(question->table, sides.before.known_at, sides.after.known_at)
               : vv_table_copy(question->table);
}

/* Spares the join the bulk of the table. */
static VvOk narrow_versions(const VvQuestion *question, VvViewpoint before, VvViewpoint after) {
    const VvSql *sql = &question->sql;
    const bool by_time = before.known_at == after.known_at;
    vv_scope_flag(sql->scope, "by_time", by_time);
    if (!by_time) {
        vv_scope_int(sql->scope, "early", before.known_at);
        vv_scope_int(sql->scope, "late", after.known_at);
    } else {
        const bool has_late = after.at != VV_NO_TIME;
        vv_scope_flag(sql->scope, "has_late", has_late);
        vv_scope_time(sql->scope, "early", has_late ? MIN(before.at, after.at) : before.at);
        vv_scope_time(sql->scope, "late", MAX(before.at, after.at));
    }
    /* DuckDB is quicker with several scans, but each has buffers for every column. */
    enum { MOST_COLUMNS_APART = 100 };
    const bool apart = vv_engine_dialect(sql->engine)->is_embedded &&
                       question->table->columns->len <= MOST_COLUMNS_APART;
    return vv_sql_define(sql, "versions",
                         apart ? SQL(ask, moved_versions_apart) : SQL(ask, moved_versions));
}

static VvOk define_net(const VvQuestion *question, Sides sides) {
    const VvSql *sql = &question->sql;
    return (sides.before.known_at == 0 || narrow_versions(question, sides.before, sides.after)) &&
           vv_define_rows(sql, "before", sides.before) && vv_define_rows(sql, "after", sides.after);
}

static VvOk define_timeline(const VvSql *sql, const char *key, int64_t known_at) {
    vv_scope_int(sql->scope, "known_at", known_at);
    return vv_sql_define(sql, key, SQL(common, known_versions));
}

static VvOk define_each(const VvSql *sql, Sides sides) {
    vv_scope_int(sql->scope, "early", sides.before.known_at);
    vv_scope_int(sql->scope, "late", sides.after.known_at);
    return vv_sql_define(sql, "versions", SQL(ask, moved_keys)) &&
           define_timeline(sql, "before", sides.before.known_at) &&
           define_timeline(sql, "after", sides.after.known_at);
}

/* The net difference is taken at one time, and a load may have spoken of many. */
static VvOk point_to_each(const VvQuestion *question, Sides sides) {
    g_autoptr(VvScope) scope = vv_scope_new(question->sql.scope);
    const VvSql sql = {question->sql.engine, scope, question->sql.error};
    int64_t changes = 0;
    if (!define_each(&sql, sides) || !vv_sql_int(&sql, SQL(ask, count_each), &changes)) {
        return false;
    }
    if (changes > 0) {
        g_autofree char *hint =
            g_strdup_printf("`varve changes %s --load %" PRId64 " --each` lists them",
                            question->table->name, sides.after.known_at);
        vv_notify(vv_engine_monitor(sql.engine), VARVE_NOTE, hint,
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

static VvOk define_sides(const VvQuestion *question, int64_t *known_at) {
    const VvSql *sql = &question->sql;
    const bool each = vv_option_is_on(question->options, "each");
    Sides sides;
    if (!find_sides(question, &sides)) {
        return false;
    }
    if (sides.overwritten_by != 0) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "load %" PRId64 " overwrote the history that load %" PRId64 " had made",
                  sides.overwritten_by, sides.after.known_at);
    }
    const bool looks_idle = sides.is_load && !sides.has_net_changes && sides.after.at != VV_NO_TIME;
    if (each ? !check_each(question) || !define_each(sql, sides)
             : (looks_idle && !point_to_each(question, sides)) || !define_net(question, sides)) {
        return false;
    }
    *known_at = sides.after.known_at;
    vv_scope_knowledge(sql, question->table, sides.after.known_at);
    vv_scope_flag(sql->scope, "with_old", vv_option_is_on(question->options, "with-old"));
    vv_scope_flag(sql->scope, "each", each);
    return true;
}

char *vv_ask_changes_query(const VvQuestion *question) {
    int64_t known_at = 0;
    return define_sides(question, &known_at) ? vv_sql_render(&question->sql, SQL(ask, differing))
                                             : NULL;
}

VarveRows *vv_ask_changes(const VvQuestion *question) {
    int64_t known_at = 0;
    return define_sides(question, &known_at)
               ? vv_ask_mark_json(vv_sql_stream(&question->sql, SQL(ask, difference)),
                                  question->table)
               : NULL;
}

VarveRows *vv_ask_summary(const VvQuestion *question) {
    static const char *const KINDS[] = {"added", "removed", "changed"};
    int64_t known_at = 0;
    g_autoptr(VarveRows) counts =
        define_sides(question, &known_at) ? vv_sql_row(&question->sql, SQL(ask, summary)) : NULL;
    if (counts == NULL) {
        return NULL;
    }
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "change", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(rows, "column", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(rows, "rows", (VvType){.kind = VARVE_INTEGER});
    size_t cell = 0;
    for (; cell < G_N_ELEMENTS(KINDS); cell++) {
        vv_rows_add(rows, (const char *[]){KINDS[cell], NULL, varve_rows_text(counts, cell, NULL)});
    }
    for (guint i = 0; i < question->table->columns->len; i++) {
        const VvColumn *column = question->table->columns->pdata[i];
        if (vv_is_compared(question->table, column, known_at)) {
            vv_rows_add(rows, (const char *[]){"changed", column->name,
                                               varve_rows_text(counts, cell++, NULL)});
        }
    }
    return rows;
}
