/* What differs between two times, or what one load changed. */
#include <inttypes.h>

#include "history/ask.h"

static bool compare_times(const VvQuestion *question, VvViewpoint *before, VvViewpoint *after) {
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
static bool compare_load(const VvQuestion *question, VvViewpoint *before, VvViewpoint *after) {
    const VvSql *sql = &question->sql;
    int64_t load = -1;
    if (!vv_option_count(question->options, "load", &load, sql->error)) {
        return false;
    }
    vv_scope_flag(sql->scope, "has_load", load >= 0);
    vv_scope_int(sql->scope, "load", load);
    g_autoptr(VarveRows) row = vv_sql_all(sql, "ask/compared_load");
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
    *after = (VvViewpoint){.at = vv_rows_time(row, 2), .known_at = vv_rows_int(row, 0)};
    *before = (VvViewpoint){.at = after->at, .known_at = vv_rows_int(row, 1)};
    const int64_t overwrite = vv_rows_int(row, 3);
    if (overwrite > after->known_at) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "load %" PRId64 " overwrote the history that load %" PRId64 " had made",
                  overwrite, after->known_at);
    }
    return true;
}

/* Spares the join the bulk of the table. */
static bool narrow_versions(const VvQuestion *question, VvViewpoint before, VvViewpoint after) {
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
                         apart ? "ask/moved_versions_apart" : "ask/moved_versions");
}

static bool define_sides(const VvQuestion *question, int64_t *known_at) {
    const VvSql *sql = &question->sql;
    VvViewpoint before = {.at = VV_NO_TIME};
    VvViewpoint after = {.at = VV_NO_TIME};
    const bool by_time =
        vv_option(question->options, "from") != NULL || vv_option(question->options, "to") != NULL;
    if (!(by_time ? compare_times : compare_load)(question, &before, &after) ||
        (before.known_at > 0 && !narrow_versions(question, before, after)) ||
        !vv_define_rows(sql, "before", before) || !vv_define_rows(sql, "after", after)) {
        return false;
    }
    *known_at = after.known_at;
    vv_scope_knowledge(sql, question->table, after.known_at);
    vv_scope_flag(sql->scope, "with_old", vv_option_is_on(question->options, "with-old"));
    return true;
}

char *vv_ask_changes_query(const VvQuestion *question) {
    int64_t known_at = 0;
    return define_sides(question, &known_at) ? vv_sql_render(&question->sql, "ask/differing")
                                             : NULL;
}

VarveRows *vv_ask_changes(const VvQuestion *question) {
    int64_t known_at = 0;
    return define_sides(question, &known_at)
               ? vv_ask_mark_json(vv_sql_stream(&question->sql, "ask/difference"), question->table)
               : NULL;
}

VarveRows *vv_ask_summary(const VvQuestion *question) {
    static const char *const KINDS[] = {"added", "removed", "changed"};
    int64_t known_at = 0;
    g_autoptr(VarveRows) counts =
        define_sides(question, &known_at) ? vv_sql_row(&question->sql, "ask/summary") : NULL;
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
