/* The steps of history/load/steps.h as one straight list. What C would read from the engine and put
 * into the next template stays in a work table of one row, and a branch not taken gets no rows. */
#include "base/sql/scope.h"
#include "base/text.h"
#include "command/sql/steps.h"
#include "publish/views/current.h"

typedef struct {
    const VvScript *script;
    const VvSql *sql;
    GPtrArray *work_tables; /* the SQL that names each */
    bool is_full, has_row_times, is_partitioned;
} Load;

static const char *value_of(const VvSql *sql, const char *key) {
    return vv_scope_find(sql->scope, key)->sql;
}

static VvOk define(const VvSql *sql, const char *key, VvStatement name) {
    g_autofree char *text = vv_sql_render(sql, name);
    if (text != NULL) {
        vv_scope_sql(sql->scope, key, g_strchomp(text));
    }
    return text != NULL;
}

/* Moves the comment that opens `query` before the statement just recorded, which wraps it. */
static void lift_comment(const VvScript *script, const char *query) {
    GPtrArray *statements = script->recording.statements;
    const char *code = query;
    while (g_str_has_prefix(code, "--")) {
        code += vv_script_token(code) + 1;
    }
    g_autofree char *comment = g_strndup(query, (size_t)(code - query));
    if (*comment != '\0') {
        g_autofree char *wrapped = g_ptr_array_steal_index(statements, statements->len - 1);
        GString *text = g_string_new(wrapped);
        g_string_replace(text, comment, "", 1);
        g_ptr_array_add(statements, g_string_free(g_string_prepend(text, comment), FALSE));
    }
}

VvOk vv_script_refuse(const VvScript *script, VvStatement name) {
    const VvSql *sql = &script->sql;
    if (!define(sql, "query", name) || !vv_sql_run(sql, SQL(script, raise))) {
        return false;
    }
    lift_comment(script, value_of(sql, "query"));
    return true;
}

static VvOk make(const Load *load, const char *key, VvStatement name) {
    const VvRecording *recording = &load->script->recording;
    char *table = g_strconcat(recording->work_start, key, recording->work_end, NULL);
    g_ptr_array_add(load->work_tables, table);
    vv_scope_sql(load->sql->scope, "table", table);
    if (!define(load->sql, "query", name) || !vv_sql_run(load->sql, SQL(script, make))) {
        return false;
    }
    lift_comment(load->script, value_of(load->sql, "query"));
    vv_scope_sql(load->sql->scope, key, table);
    return true;
}

/* Lets {{key}} stand for a column of a work table that has one row. */
static void refer(const Load *load, const char *key, const char *table, const char *column) {
    g_autofree char *query =
        g_strdup_printf("(SELECT %s FROM %s)", column, value_of(load->sql, table));
    vv_scope_sql(load->sql->scope, key, query);
}

static VvOk stage(const Load *load) {
    const VvSql *sql = load->sql;
    if (!vv_script_refuse(load->script, SQL(refuse, start)) ||
        !define(sql, "encoding", SQL(ask, encode_tracked)) ||
        !define(sql, "row_digest", SQL(hash, digest)) ||
        !define(sql, "input", SQL(script, input)) ||
        !define(sql, "delivered_at", SQL(script, delivered_at)) ||
        !make(load, "stage", SQL(script, stage)) || !make(load, "this", SQL(script, this))) {
        return false;
    }
    static const char *const COLUMNS[][2] = {{"load", "load_id"},
                                             {"known_at", "load_id - 1"},
                                             {"at", "stated_at"},
                                             {"earliest_at", "stated_at"},
                                             {"latest_at", "stated_at"},
                                             {"delivered_at", "delivered_at"},
                                             {"source", "source"},
                                             {"last_row_id", "last_row_id"},
                                             {"previous_full", "previous_full"}};
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        refer(load, COLUMNS[i][0], "this", COLUMNS[i][1]);
    }
    if (!load->has_row_times) {
        return true;
    }
    if (!make(load, "span", SQL(script, span))) {
        return false;
    }
    refer(load, "earliest_at", "span", "earliest_at");
    refer(load, "latest_at", "span", "latest_at");
    return true;
}

/* Trino cannot roll back, so this counts before the keys and partitions are recorded. */
static VvOk guard_removals(const Load *load) {
    g_autoptr(VvScope) scope = vv_scope_new(load->sql->scope);
    VvScript inner = *load->script;
    inner.sql.scope = scope;
    return define(&inner.sql, "keyed", SQL(script, known_keys)) &&
           define(&inner.sql, "partitions", SQL(script, staged_partitions)) &&
           vv_script_refuse(&inner, SQL(refuse, removals));
}

static VvOk guard(const Load *load) {
    const bool merges_duplicates = !load->script->dialect->is_tsql;
    return (!merges_duplicates || make(load, "duplicates", SQL(load, duplicates))) &&
           vv_script_refuse(load->script, SQL(refuse, delivery)) &&
           (!merges_duplicates || vv_sql_run(load->sql, SQL(load, drop_duplicates))) &&
           (!load->is_full || guard_removals(load));
}

static VvOk record_coverage(const Load *load) {
    const VvSql *sql = load->sql;
    const char *of_full = load->is_partitioned ? "partitions" : "all";
    const char *of_delta = load->has_row_times ? "events" : "ranges";
    vv_scope_text(sql->scope, "scope", load->is_full ? of_full : of_delta);
    return vv_sql_run(sql, SQL(script, add_delivery)) && vv_sql_run(sql, SQL(load, add_keys)) &&
           make(load, "keyed", SQL(load, keyed)) &&
           (load->is_full || load->has_row_times || vv_sql_run(sql, SQL(coverage, add_ranges))) &&
           (!load->is_partitioned || vv_sql_run(sql, SQL(coverage, add_partitions)));
}

static VvOk restate(const Load *load) {
    const VvStatement tables[] = {SQL(restate, affected), SQL(restate, old),  SQL(restate, covered),
                                  SQL(restate, points),   SQL(restate, runs), SQL(restate, wanted)};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!make(load, strchr(tables[i].name, '/') + 1, tables[i])) {
            return false;
        }
    }
    return vv_sql_run(load->sql, SQL(restate, retire)) &&
           vv_sql_run(load->sql, SQL(restate, close)) &&
           vv_sql_run(load->sql, SQL(restate, insert));
}

static VvOk close_and_insert(const Load *load, const char *difference) {
    g_autoptr(VvScope) scope = vv_scope_new(load->sql->scope);
    const VvSql sql = {load->sql->engine, scope, load->sql->error};
    vv_scope_sql(scope, "difference", value_of(load->sql, difference));
    return vv_sql_run(&sql, SQL(load, close)) && vv_sql_run(&sql, SQL(load, insert));
}

static VvOk write_one_time(const Load *load) {
    if (!make(load, "difference", SQL(load, difference)) ||
        !make(load, "counts", SQL(script, counts))) {
        return false;
    }
    if (load->script->dialect->is_tsql) {
        return close_and_insert(load, "difference");
    }
    return make(load, "news", SQL(script, news)) && close_and_insert(load, "news") &&
           make(load, "statements", SQL(script, late)) && restate(load);
}

static VvOk write_row_times(const Load *load) {
    return (!load->is_full || make(load, "absences", SQL(load, absences))) &&
           make(load, "statements", SQL(load, statements)) &&
           vv_sql_run(load->sql, SQL(coverage, add_events)) && restate(load) &&
           make(load, "counts", SQL(log, count_changes));
}

static VvOk clean_up(const Load *load) {
    bool done =
        load->script->dialect->has_procedures || vv_sql_run(load->sql, SQL(script, take_delivery));
    for (guint i = 0; done && i < load->work_tables->len; i++) {
        vv_scope_sql(load->sql->scope, "table", load->work_tables->pdata[i]);
        done = vv_sql_run(load->sql, SQL(script, drop));
    }
    return done;
}

VvOk vv_script_record_load(VvScript *script) {
    const VvSql *sql = &script->sql;
    g_autoptr(GPtrArray) work_tables = vv_strings_new();
    g_autoptr(GPtrArray) partition = vv_table_partition(script->table);
    const bool is_full = script->settings->mode != VV_DELTA;
    const Load load = {.script = script,
                       .sql = sql,
                       .work_tables = work_tables,
                       .is_full = is_full,
                       .has_row_times = script->settings->time_column != NULL,
                       .is_partitioned = is_full && partition->len > 0};
    vv_scope_flag(sql->scope, "in_procedure", true);
    vv_scope_flag(sql->scope, "partitioned", load.is_partitioned);
    return stage(&load) && guard(&load) && record_coverage(&load) &&
           (load.has_row_times ? write_row_times(&load) : write_one_time(&load)) &&
           vv_sql_run(sql, SQL(script, append)) &&
           vv_current_refresh(sql->engine, script->table, sql->error) && clean_up(&load);
}
