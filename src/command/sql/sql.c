#include "command/sql/sql.h"

#include <string.h>

#include "base/text.h"
#include "command/sql/steps.h"
#include "history/store/catalogue.h"
#include "history/store/storage.h"
#include "history/store/tuning.h"
#include "history/store/upgrade.h"
#include "model/document.h"
#include "publish/views/views.h"

static const VvScriptDialect DIALECTS[] = {
    {"duckdb", "DuckDB", .has_transactions = true, .work_start = "work_"},
    {"postgres", "PostgreSQL", .has_procedures = true, .has_transactions = true, .longest_name = 63,
     .work_start = "work_"},
    {"trino", "Trino", .work_start = NULL},
    {"tsql", "SQL Server", .has_procedures = true, .has_transactions = true, .is_tsql = true,
     .work_start = "#work_"},
};

static const VvScriptDialect *find_dialect(const char *name, VarveError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(DIALECTS); i++) {
        if (g_str_equal(DIALECTS[i].name, name)) {
            return &DIALECTS[i];
        }
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "--dialect cannot be %s", shown);
    vv_hint(error, "give duckdb, postgres, trino or tsql");
    return NULL;
}

/* Varve takes a column that no load has brought for an empty one, which it may drop and remake. */
static void mark_as_loaded(VvTable *table) {
    int64_t latest = 1;
    for (guint i = 0; i < table->columns->len; i++) {
        latest = MAX(latest, ((const VvColumn *)table->columns->pdata[i])->since_load);
    }
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && column->since_load == 0) {
            column->since_load = latest;
        }
    }
}

static void leave_out_extras(VvTable *table, VvMonitor *monitor) {
    if (table->styles != 0 || table->persists || table->check_names->len > 0) {
        vv_notify(monitor, VARVE_WARNING, NULL,
                  "%s: the T-SQL leaves out styles, checks and persist", table->name);
    }
    table->styles = 0;
    table->persists = false;
    g_ptr_array_set_size(table->check_names, 0);
    g_ptr_array_set_size(table->check_conditions, 0);
}

/* PostgreSQL's dollar quote around a body, which no text of the user's can then close. */
static void choose_quote(VvScope *scope, const char *definition) {
    g_autoptr(GString) tag = g_string_new("$body");
    while (strstr(definition, tag->str) != NULL) {
        g_string_append_c(tag, '_');
    }
    vv_scope_sql(scope, "quote", g_string_append_c(tag, '$')->str);
}

/* In another database, the loads that had the former columns never ran. */
static VvTable *for_new_database(const VvTable *table) {
    VvTable *copy = vv_table_copy(table);
    for (guint i = 0; i < copy->former->len; i++) {
        VvColumn *former = copy->former->pdata[i];
        former->since_load = former->until_load = 0;
    }
    return copy;
}

/* The setup accepts the table as it was given, and as it records it there or elsewhere. */
static void describe_definitions(const VvScript *script, const VvTable *given) {
    VvScope *scope = script->sql.scope;
    g_autoptr(VvTable) elsewhere = for_new_database(script->table);
    g_autofree char *before = vv_table_encode(given);
    g_autofree char *after = vv_table_encode(script->table);
    g_autofree char *anew = vv_table_encode(elsewhere);
    vv_scope_text(vv_scope_item(scope, "definitions"), "definition", after);
    if (!g_str_equal(before, after)) {
        vv_scope_text(vv_scope_item(scope, "definitions"), "definition", before);
    }
    if (!g_str_equal(anew, after)) {
        vv_scope_text(vv_scope_item(scope, "definitions"), "definition", anew);
    }
    vv_scope_text(scope, "given_definition", before);
    vv_scope_text(scope, "printed_definition", after);
    vv_scope_text(scope, "new_definition", anew);
    vv_scope_flag(scope, "redefines", !g_str_equal(before, after));
    choose_quote(scope, before);
}

static bool ends_in_comment(const char *sql) {
    const char *last = sql;
    for (const char *next = sql; *next != '\0'; next += vv_script_token(next)) {
        last = next;
    }
    return g_str_has_prefix(last, "--");
}

/* Takes the recorded statements. In T-SQL, those of the setup are each a batch. */
static void take_statements(const VvScript *script, bool is_setup, GString *text) {
    GPtrArray *statements = script->recording.statements;
    const bool is_tsql = script->dialect->is_tsql;
    for (guint i = 0; i < statements->len; i++) {
        g_autofree char *plain = is_setup
                                     ? vv_script_repeatable(script->dialect, statements->pdata[i])
                                     : g_strdup(statements->pdata[i]);
        g_autofree char *code = is_tsql ? vv_script_respell_tsql(plain) : g_strdup(plain);
        g_strchomp(code);
        const bool has_neighbour = i + 1 < statements->len && g_str_has_prefix(code, "DROP ");
        g_string_append_printf(text, "%s%s;\n%s%s", code, ends_in_comment(code) ? "\n" : "",
                               is_tsql && is_setup ? "GO\n" : "", has_neighbour ? "" : "\n");
    }
    g_ptr_array_set_size(statements, 0);
}

static VvOk append(const VvScript *script, VvStatement name, GString *text) {
    g_autofree char *part = vv_sql_render(&script->sql, name);
    if (part != NULL) {
        g_string_append_printf(text, "%s\n", part);
    }
    return part != NULL;
}

static VvOk record_catalogue(VvScript *script) {
    script->recording.answer = "0"; /* there is none yet */
    g_autoptr(VvModel) empty = vv_catalogue_open(script->sql.engine, true, script->sql.error);
    script->recording.answer = NULL;
    return empty != NULL;
}

static VvOk record_stage(const VvScript *script) {
    const VvSql *sql = &script->sql;
    vv_scope_name(sql->scope, "schema", "varve_stage");
    return vv_sql_run(sql, SQL(catalogue, create_schema)) &&
           vv_sql_run(sql, SQL(script, create_stage)) &&
           (script->dialect->has_procedures || vv_sql_run(sql, SQL(script, create_delivery)));
}

static VvOk print_setup(VvScript *script, GString *text) {
    const VvSql *sql = &script->sql;
    g_autoptr(VvTable) recorded = for_new_database(script->table);
    bool changed = false;
    if (!append(script, SQL(script, setup_title), text) || !record_catalogue(script) ||
        !vv_script_refuse(script, SQL(refuse, other_table)) ||
        !vv_upgrade_layout(sql->engine, sql->error) ||
        !vv_storage_sync(sql->engine, NULL, recorded, &changed, sql->error) ||
        !vv_sql_run(sql, SQL(script, redefine)) ||
        !vv_views_publish(sql->engine, NULL, script->table, sql->error) || !record_stage(script)) {
        return false;
    }
    g_autoptr(GString) body = g_string_new("");
    take_statements(script, true, body);
    vv_scope_sql(sql->scope, "body", g_strchomp(body->str));
    return append(script, SQL(script, setup), text);
}

static VvOk print_load(VvScript *script, GString *text) {
    if (!append(script, SQL(script, load_title), text) || !vv_script_record_load(script)) {
        return false;
    }
    g_autoptr(GString) body = g_string_new("");
    take_statements(script, false, body);
    vv_scope_sql(script->sql.scope, "body", g_strchomp(body->str));
    return append(script, SQL(script, load), text);
}

char *vv_script_print(const VvScriptRequest *request, VvMonitor *monitor, VarveError *error) {
    const VvScriptDialect *dialect = find_dialect(request->dialect, error);
    if (dialect == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_copy(request->table);
    mark_as_loaded(table);
    if (dialect->is_tsql) {
        leave_out_extras(table, monitor);
    }
    g_autofree char *stem = vv_table_stem(table);
    g_autofree char *staged_work = g_strconcat("varve_stage.\"", stem, "__work_", NULL);
    g_autoptr(GPtrArray) statements = vv_strings_new();
    const bool is_staged = dialect->work_start == NULL;
    VvScript script = {.recording = {.statements = statements,
                                     .work_start = is_staged ? staged_work : dialect->work_start,
                                     .work_end = is_staged ? "\"" : ""},
                       .dialect = dialect,
                       .table = table,
                       .settings = request->settings};
    g_autoptr(VvEngine) engine = vv_recorder_open(dialect->name, &script.recording, monitor);
    script.sql = (VvSql){engine, NULL, error};
    g_autoptr(VvScope) scope = vv_script_scope(&script);
    script.sql.scope = scope;
    describe_definitions(&script, request->table);
    g_autoptr(GString) text = g_string_new("");
    const bool done = vv_script_check(&script) && append(&script, SQL(script, header), text) &&
                      (!request->with_setup || print_setup(&script, text)) &&
                      (!request->with_load || print_load(&script, text)) &&
                      vv_script_check_names(&script, text->str);
    return done ? g_strconcat(g_strchomp(text->str), "\n", NULL) : NULL;
}
