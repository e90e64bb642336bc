/* The values that are known when printing. script_load.c adds those known only when it runs. */
#include "command/sql/steps.h"
#include "history/store/table_scope.h"

enum { KEY_COLUMNS_SHOWN = 5 };

/* A line end in a name must not end the comment that shows it. */
static void put_comment(VvScope *scope, const char *key, const char *schema, const char *name) {
    g_autoptr(GString) text = g_string_new("");
    const char *parts[] = {schema, name};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GString) part = g_string_new(parts[i]);
        bool is_plain = g_regex_match_simple("\\A[a-z_][a-z0-9_]*\\z", part->str, 0, 0);
        g_string_replace(part, "\"", "\"\"", 0);
        g_string_append_printf(text, is_plain ? "%s%s" : "%s\"%s\"", i > 0 ? "." : "", part->str);
    }
    for (char *next = text->str; *next != '\0'; next++) {
        *next = g_ascii_iscntrl(*next) ? '?' : *next;
    }
    vv_scope_sql(scope, key, text->str);
}

static void name_objects(VvScope *scope, const VvScript *script) {
    const VvTable *table = script->table;
    const bool is_usual = script->settings->mode == table->settings.mode;
    g_autofree char *stem = vv_table_stem(table);
    g_autofree char *delivery = g_strconcat(stem, "__delivery", NULL);
    g_autofree char *label = g_strconcat("varve_stage.", delivery, NULL);
    g_autofree char *procedure =
        g_strconcat("update_", table->name, is_usual ? "" : "_",
                    is_usual ? "" : vv_mode_name(script->settings->mode), NULL);
    vv_scope_qualified(scope, "stage_table", "varve_stage", table->name);
    vv_scope_qualified(scope, "delivery_table", "varve_stage", delivery);
    vv_scope_qualified(scope, "procedure", table->schema, procedure);
    vv_scope_text(scope, "delivery_label", label);
    vv_scope_text(vv_scope_item(scope, "lock"), "name", "warehouse");
    put_comment(scope, "table_comment", table->schema, table->name);
    put_comment(scope, "stage_comment", "varve_stage", table->name);
    put_comment(scope, "delivery_comment", "varve_stage", delivery);
    put_comment(scope, "procedure_comment", table->schema, procedure);
    put_comment(scope, "store_comment", "varve_store", stem);
}

static VvScope *add_column(VvScope *scope, const char *list, const VvScript *script,
                           const char *name, VvType type) {
    VvScope *item = vv_scope_item(scope, list);
    vv_scope_name(item, "name", name);
    vv_scope_sql(item, "type", vv_engine_type(script->sql.engine, type).text);
    vv_scope_flag(item, "is_text", type.kind == VARVE_TEXT);
    vv_scope_flag(item, "is_json", type.kind == VARVE_JSON);
    return item;
}

/* Puts a column that steers the load into the stage, unless it is there as a stored one. Returns
 * its name there, and changes *type to the model's if that gives one. */
static const char *stage_steering(VvScope *scope, const VvScript *script, const char *name,
                                  VvType *type) {
    const VvColumn *column = vv_table_column(script->table, name);
    if (column != NULL && (column->stored != NULL || column->type_is_declared)) {
        *type = column->type;
    }
    name = column != NULL ? column->name : name;
    if (column == NULL || column->stored == NULL) {
        add_column(scope, "staged", script, name, *type);
    }
    return name;
}

static void describe_steering(VvScope *scope, const VvScript *script) {
    const VvSettings *settings = script->settings;
    vv_scope_flag(scope, "has_row_times", settings->time_column != NULL);
    vv_scope_flag(scope, "sequenced", settings->sequence != NULL);
    vv_scope_flag(scope, "marked", settings->marker_column != NULL);
    vv_scope_list(scope, "marker");
    if (settings->time_column != NULL) {
        VvType type = {.kind = VARVE_TIMESTAMP};
        vv_scope_name(scope, "time_column",
                      stage_steering(scope, script, settings->time_column, &type));
    }
    if (settings->sequence != NULL) {
        VvType type = {.kind = VARVE_DECIMAL, .precision = 38, .scale = 9};
        vv_scope_name(scope, "sequence_column",
                      stage_steering(scope, script, settings->sequence, &type));
    }
    if (settings->marker_column != NULL) {
        VvType type = {.kind = VARVE_TEXT};
        const char *name = stage_steering(scope, script, settings->marker_column, &type);
        VvScope *marker = add_column(scope, "marker", script, name, type);
        for (guint i = 0; i < settings->marker_values->len; i++) {
            g_autofree char *value = g_strstrip(g_strdup(settings->marker_values->pdata[i]));
            vv_scope_text(vv_scope_item(marker, "marker_values"), "value", value);
        }
    }
}

static void describe_columns(VvScope *scope, const VvScript *script) {
    const VvTable *table = script->table;
    g_autoptr(GString) numbers = g_string_new("");
    vv_scope_list(scope, "required");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL) {
            continue;
        }
        add_column(scope, "staged", script, column->name, column->type);
        g_string_append_printf(numbers, "%s%d", numbers->len > 0 ? "," : "", column->number);
        if (column->required) {
            vv_scope_add_column(scope, "required", script->sql.engine, table, column);
        }
    }
    for (guint i = 0; i < MIN(table->key->len, KEY_COLUMNS_SHOWN); i++) {
        vv_scope_add_column(scope, "shown_key", script->sql.engine, table,
                            vv_table_column(table, table->key->pdata[i]));
    }
    vv_scope_text(scope, "column_numbers", numbers->str);
}

static void describe_guards(VvScope *scope, const VvScript *script) {
    const VvDeleteLimit limit = script->settings->max_deletes;
    char amount[G_ASCII_DTOSTR_BUF_SIZE];
    vv_scope_sql(scope, "limit", g_ascii_formatd(amount, sizeof amount, "%.15g", limit.amount));
    vv_scope_flag(scope, "limits_count", limit.kind == VV_LIMIT_COUNT);
    vv_scope_flag(scope, "limits_share", limit.kind == VV_LIMIT_PERCENT);
    vv_scope_flag(scope, "limits_by_default", limit.kind == VV_LIMIT_DEFAULT);
    vv_scope_flag(scope, "keyless",
                  script->table->key_kind == VV_KEY_ALL_COLUMNS &&
                      script->settings->duplicates == VV_DUPLICATES_UNSET);
}

/* What `varve load` decides anew each time is fixed here, at the choice that is always exact. */
static void fix_choices(VvScope *scope) {
    static const char *const OFF[] = {
        "is_first",  "is_sifted",    "is_sieved",    "has_suppressed", "has_prints",
        "in_order",  "batched",      "has_rejects",  "whole_entity",   "withdraws_reload",
        "last_wins", "in_procedure", "skips_repeats"};
    static const char *const ON[] = {"one_source", "may_be_covered", "has_reloads"};
    for (size_t i = 0; i < G_N_ELEMENTS(OFF); i++) {
        vv_scope_flag(scope, OFF[i], false);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ON); i++) {
        vv_scope_flag(scope, ON[i], true);
    }
    vv_scope_id(scope, "contract", 0);
    vv_scope_int(scope, "withdrawn", 0);
}

VvScope *vv_script_scope(const VvScript *script) {
    const VvScriptDialect *dialect = script->dialect;
    const VvMode mode = script->settings->mode;
    VvScope *scope = vv_table_scope(script->sql.engine, script->table);
    vv_scope_sql(scope, "version", VARVE_VERSION);
    vv_scope_sql(scope, "engine_title", dialect->title);
    vv_scope_flag(scope, "has_procedures", dialect->has_procedures);
    vv_scope_flag(scope, "has_transactions", dialect->has_transactions);
    vv_scope_flag(scope, "restates", !dialect->is_tsql);
    vv_scope_text(scope, "mode", vv_mode_name(mode));
    vv_scope_flag(scope, "is_full", mode != VV_DELTA);
    vv_scope_flag(scope, "is_reload", mode == VV_RELOAD);
    vv_scope_flag(scope, "by_day", script->table->by_day);
    vv_scope_flag(scope, "sequence_spans_loads",
                  mode == VV_DELTA && script->settings->sequence != NULL);
    name_objects(scope, script);
    describe_columns(scope, script);
    describe_steering(scope, script);
    describe_guards(scope, script);
    fix_choices(scope);
    return scope;
}
