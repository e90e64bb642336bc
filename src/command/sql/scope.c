/* The values of a printed load's statements, beside those of the table and the settings. */
#include <string.h>

#include "base/text.h"
#include "command/sql/script.h"
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "model/document/document.h"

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

/* Puts a column that steers the load into the stage, unless it is there as a stored one or
 * among those `added` for another role. Returns its name there, and changes *type to the model's if
 * that gives one. */
static const char *stage_steering(VvScope *scope, const VvScript *script, GPtrArray *added,
                                  const char *name, VvType *type) {
    const VvColumn *column = vv_table_column(script->table, name);
    if (column != NULL && (column->stored != NULL || column->type_is_declared)) {
        *type = column->type;
    }
    name = column != NULL ? column->name : name;
    if ((column == NULL || column->stored == NULL || column->retired) &&
        vv_names_find(added, name) < 0) {
        g_ptr_array_add(added, (char *)name);
        add_column(scope, "staged", script, name, *type);
    }
    return name;
}

static void describe_steering(VvScope *scope, const VvScript *script) {
    const VvSettings *settings = script->settings;
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    vv_scope_list(scope, "marker");
    if (settings->time_column != NULL) {
        VvType type = {.kind = VARVE_TIMESTAMP};
        vv_scope_name(scope, "time_column",
                      stage_steering(scope, script, added, settings->time_column, &type));
    }
    if (settings->batch_column != NULL) {
        VvType type = {.kind = VARVE_TIMESTAMP};
        vv_scope_name(scope, "batch_column",
                      stage_steering(scope, script, added, settings->batch_column, &type));
    }
    if (settings->sequence != NULL) {
        VvType type = {.kind = VARVE_DECIMAL, .precision = 38, .scale = 9};
        vv_scope_name(scope, "sequence_column",
                      stage_steering(scope, script, added, settings->sequence, &type));
    }
    if (settings->marker_column != NULL) {
        VvType type = {.kind = VARVE_TEXT};
        const char *name = stage_steering(scope, script, added, settings->marker_column, &type);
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
        if (column->stored == NULL || column->retired) {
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

static void put_amount(VvScope *scope, const char *key, VvLimit limit) {
    char amount[G_ASCII_DTOSTR_BUF_SIZE];
    vv_scope_sql(scope, key, g_ascii_formatd(amount, sizeof amount, "%.15g", limit.amount));
}

/* `counted` is a column of validate/latest_rows. */
static void add_limit(VvScope *scope, VvLimit limit, const char *verb, const char *counted) {
    if (limit.kind != VV_LIMIT_DEFAULT) {
        VvScope *item = vv_scope_item(scope, "limits");
        vv_scope_sql(item, "verb", verb);
        vv_scope_sql(item, "counted", counted);
        vv_scope_flag(item, "is_share", limit.kind == VV_LIMIT_PERCENT);
        put_amount(item, "amount", limit);
    }
}

static void describe_guards(VvScope *scope, const VvScript *script) {
    const VvLimit limit = script->settings->max_deletes;
    add_limit(scope, script->settings->max_changes, "change", "changed");
    add_limit(scope, script->settings->max_adds, "add", "added");
    put_amount(scope, "limit", limit);
    vv_scope_flag(scope, "limits_count", limit.kind == VV_LIMIT_COUNT);
    vv_scope_flag(scope, "limits_share", limit.kind == VV_LIMIT_PERCENT);
    vv_scope_flag(scope, "limits_by_default", limit.kind == VV_LIMIT_DEFAULT);
}

/* A dollar quote around a body, which no text of the user's can then close. */
static void choose_quote(VvScope *scope, const char *definition) {
    g_autoptr(GString) tag = g_string_new("$body");
    while (strstr(definition, tag->str) != NULL) {
        g_string_append_c(tag, '_');
    }
    vv_scope_sql(scope, "quote", g_string_append_c(tag, '$')->str);
}

VvTable *vv_script_table_anew(const VvTable *table) {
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
    g_autoptr(VvTable) elsewhere = vv_script_table_anew(script->table);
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

/* Lets {{key}} stand for a column of a work table that has one row. */
static void refer(const VvScript *script, const char *key, const char *table, const char *column) {
    g_autofree char *query =
        g_strdup_printf("(SELECT %s FROM %s%s%s)", column, script->recording.work_start, table,
                        script->recording.work_end);
    vv_scope_sql(script->sql.scope, key, query);
}

/* first_at is the time of the first delivery, which only rows' own times can precede. */
static void refer_to_times(const VvScript *script) {
    const bool is_batched = script->settings->batch_column != NULL;
    const char *table = is_batched ? "batches" : "this";
    const char *first = is_batched ? "MIN(stated_at)" : "stated_at";
    refer(script, "first_at", table, first);
    if (script->settings->time_column != NULL) {
        refer(script, "earliest_at", "span", "earliest_at");
        refer(script, "latest_at", "span", "latest_at");
        refer(script, "previous_full", "this", "previous_full");
    } else {
        refer(script, "earliest_at", table, first);
        refer(script, "latest_at", "this", "stated_at");
        vv_scope_time(script->sql.scope, "previous_full", VV_NO_TIME);
    }
}

/* What varve would know in C, the printed load finds in its work tables. */
static void refer_to_this_load(const VvScript *script) {
    static const char *const COLUMNS[][2] = {
        {"load", "load_id"},  {"known_at", "load_id - 1"},    {"at", "stated_at"},
        {"source", "source"}, {"last_row_id", "last_row_id"}, {"last_key_id", "last_key_id"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        refer(script, COLUMNS[i][0], "this", COLUMNS[i][1]);
    }
    refer_to_times(script);
    vv_scope_flag(script->sql.scope, "one_source", true);
    vv_scope_id(script->sql.scope, "contract", 0);
}

VvOk vv_script_bind(const VvScript *script, const VvTable *given) {
    const VvSql *sql = &script->sql;
    const VvScriptFacts *facts = &script->dialect->script;
    VvScope *scope = sql->scope;
    vv_scope_sql(scope, "version", VARVE_VERSION);
    vv_scope_sql(scope, "engine_title", script->dialect->title);
    vv_scope_flag(scope, "has_procedures", facts->has_procedures);
    vv_scope_flag(scope, "has_transactions", facts->has_transactions);
    vv_scope_flag(scope, "wipes", script->settings->mode == VV_OVERWRITE);
    vv_scope_text(scope, "mode", vv_mode_name(script->settings->mode));
    vv_scope_flag(scope, "by_day", script->table->by_day);
    name_objects(scope, script);
    describe_columns(scope, script);
    describe_steering(scope, script);
    describe_guards(scope, script);
    describe_definitions(script, given);
    refer_to_this_load(script);
    g_autofree char *delivered_at = vv_sql_render(sql, SQL(script, delivered_at));
    if (delivered_at != NULL) {
        vv_scope_sql(scope, "delivered_at", g_strchomp(delivered_at));
    }
    return delivered_at != NULL && vv_define_row_digest(sql);
}
