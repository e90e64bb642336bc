#include "command/sql/sql.h"

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "command/sql/script.h"
#include "engine/respell.h"
#include "history/migrate/migrate.h"
#include "history/store/store.h"
#include "publish/views/views.h"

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

static bool has_named_zone(const VvTable *table) {
    const char *zone = table->settings.time_zone;
    return zone != NULL && zone[0] != '+' && zone[0] != '-' && !g_str_equal(zone, "UTC");
}

/* Returns the styles that can be printed all the same. The definition loses them too: earlier
 * releases recorded it so, and their storage would else count as another table's. */
static unsigned leave_out_extras(VvTable *table, VvMonitor *monitor) {
    unsigned styles = table->styles;
    if (table->persists || vv_table_persists_vault(table) || table->check_names->len > 0) {
        vv_notify(monitor, VARVE_WARNING, NULL, "%s: the T-SQL leaves out checks and persist",
                  table->name);
    }
    if (vv_table_has_style(table, VV_BRAGI) && has_named_zone(table)) {
        vv_notify(monitor, VARVE_WARNING, "it is printed for UTC, and for an offset such as +01:00",
                  "%s: the T-SQL leaves out the style bragi, whose dates need the time zone %s",
                  table->name, table->settings.time_zone);
        styles &= ~(1U << VV_BRAGI);
    }
    table->styles = 0;
    table->persists = table->style_options.persists_vault = false;
    g_ptr_array_set_size(table->check_names, 0);
    g_ptr_array_set_size(table->check_conditions, 0);
    return styles;
}

static bool ends_in_comment(const char *sql) {
    VvToken last = vv_sql_token(sql, VV_SYNTAX_STANDARD);
    while (*vv_token_end(last) != '\0') {
        last = vv_sql_token(vv_token_end(last), VV_SYNTAX_STANDARD);
    }
    return last.kind == VV_TOKEN_COMMENT;
}

static VvOk append(const VvScript *script, VvStatement statement, GString *text) {
    g_autofree char *part = vv_sql_render(&script->sql, statement);
    if (part != NULL) {
        g_string_append_printf(text, "%s\n", part);
    }
    return part != NULL;
}

/* Takes the recorded statements, and appends them in their frame. */
static VvOk append_recorded(const VvScript *script, bool is_setup, GString *text) {
    GPtrArray *statements = script->recording.statements;
    const char *batch_end = is_setup ? script->dialect->script.batch_end : NULL;
    g_autoptr(GString) body = g_string_new("");
    for (guint i = 0; i < statements->len; i++) {
        g_autofree char *code =
            vv_respell(script->dialect, statements->pdata[i], is_setup, script->sql.error);
        if (code == NULL) {
            return false;
        }
        g_string_append_printf(body, "%s%s;\n", code, ends_in_comment(code) ? "\n" : "");
        if (batch_end != NULL) {
            g_string_append_printf(body, "%s\n", batch_end);
        }
        g_string_append(body, g_str_has_prefix(code, "DROP ") ? "" : "\n");
    }
    g_ptr_array_set_size(statements, 0);
    g_strchomp(body->str);
    return append(script,
                  is_setup ? SQL(script, setup, VV_SQL("body", body->str))
                           : SQL(script, load, VV_SQL("body", body->str)),
                  text);
}

static VvOk record_catalogue(VvScript *script) {
    script->recording.answer = "0"; /* there is none yet */
    g_autoptr(VvModel) empty = vv_catalogue_open(script->sql.engine, true, script->sql.error);
    const bool done = empty != NULL &&
                      (!script->table->has_imported_ids || script->styles == 0 ||
                       vv_catalogue_ensure(script->sql.engine, "imported_ids", script->sql.error));
    script->recording.answer = NULL;
    return done;
}

/* SurrogateKeys is of all tables, which the SQL for one cannot know. */
static VvOk record_views(const VvScript *script) {
    VvEngine *engine = script->sql.engine;
    g_autoptr(VvTable) table = vv_table_copy(script->table);
    table->styles = script->styles;
    if (vv_table_lists_keys(table)) {
        vv_notify(vv_engine_monitor(engine), VARVE_WARNING, "the view T_keys has the same ids",
                  "%s: the SQL leaves out the view SurrogateKeys", table->name);
    }
    if (vv_table_has_helpers(table) && !vv_engine_dialect(engine)->has_table_functions) {
        vv_notify(vv_engine_monitor(engine), VARVE_WARNING, NULL,
                  "%s: the SQL leaves out Bragi's helpers, since %s has no table functions",
                  table->name, script->dialect->title);
    }
    table->style_options.lists_keys = false;
    return vv_views_publish(engine, NULL, table, script->sql.error);
}

static VvOk record_stage(const VvScript *script) {
    const VvSql *sql = &script->sql;
    return vv_sql_run(sql, SQL(catalogue, create_schema, VV_NAME("schema", "varve_stage"))) &&
           vv_sql_run(sql, SQL(script, create_stage)) &&
           (script->dialect->script.has_procedures ||
            vv_sql_run(sql, SQL(script, create_delivery)));
}

static VvOk print_setup(VvScript *script, GString *text) {
    const VvSql *sql = &script->sql;
    g_autoptr(VvTable) recorded = vv_script_table_anew(script->table);
    const VvStatement identify = SQL(tuning, identify, VV_FLAG("is_published", false));
    bool changed = false;
    return append(script, SQL(script, setup_title), text) && record_catalogue(script) &&
           vv_script_record_check(script, SQL(validate, other_table), false) &&
           vv_sql_run(sql, identify) && vv_upgrade_layout(sql->engine, sql->error) &&
           vv_storage_sync(sql->engine, NULL, recorded, &changed, sql->error) &&
           vv_sql_run(sql, SQL(script, redefine)) && record_views(script) && record_stage(script) &&
           vv_sql_run(sql, identify) && append_recorded(script, true, text);
}

static VvOk print_load(const VvScript *script, GString *text) {
    if (script->table->names_source_in_full) {
        vv_notify(vv_engine_monitor(script->sql.engine), VARVE_WARNING,
                  "give each load its record source in the parameter `source`",
                  "%s: the SQL leaves out record_source", script->table->name);
    }
    return append(script, SQL(script, load_title), text) && vv_script_record_load(script) &&
           append_recorded(script, false, text);
}

char *vv_script_print(const VvScriptRequest *request, VvMonitor *monitor, VarveError *error) {
    const VvDialect *dialect = vv_dialect_named(request->dialect, error);
    if (dialect == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_copy(request->table);
    mark_as_loaded(table);
    const unsigned styles =
        dialect->script.has_extras ? table->styles : leave_out_extras(table, monitor);
    g_autofree char *stem = vv_table_stem(table);
    g_autofree char *staged_work = g_strconcat("varve_stage.\"", stem, "__work_", NULL);
    g_autoptr(GPtrArray) statements = vv_strings_new();
    const bool is_staged = dialect->script.work_start == NULL;
    VvScript script = {
        .recording = {.statements = statements,
                      .work_start = is_staged ? staged_work : dialect->script.work_start,
                      .work_end = is_staged ? "\"" : ""},
        .dialect = dialect,
        .table = table,
        .settings = request->settings,
        .styles = styles};
    g_autoptr(VvEngine) engine = vv_recorder_open(dialect->name, &script.recording, monitor);
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    script.sql = (VvSql){engine, scope, error};
    g_autoptr(GString) text = g_string_new("");
    const bool done = vv_script_check(&script) && vv_script_bind(&script, request->table) &&
                      append(&script, SQL(script, header), text) &&
                      (!request->with_setup || print_setup(&script, text)) &&
                      (!request->with_load || print_load(&script, text)) &&
                      vv_script_check_names(&script, text->str);
    return done ? g_strconcat(g_strchomp(text->str), "\n", NULL) : NULL;
}
