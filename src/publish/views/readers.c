/* What else depends on a table, and on which of its columns. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "engine/sql.h"
#include "model/model.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"
#include "publish/query/query.h"
#include "publish/views/views.h"

/* What the SQL that reads a table mentions. */
typedef struct {
    const VvTable *table;
    GPtrArray *names;
    bool needs_all;
} Mentions;

static void add_sql(Mentions *mentions, const char *sql) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql != NULL ? sql : "");
    for (guint i = 0; i < words->len; i++) {
        const VvWord *word = words->pdata[i];
        g_ptr_array_extend_and_steal(mentions->names, vv_strings_copy(word->parts));
    }
}

static bool names_table(const GPtrArray *words, const VvModel *applied, const VvTable *table) {
    for (guint i = 0; i < words->len; i++) {
        const GPtrArray *parts = ((const VvWord *)words->pdata[i])->parts;
        const VvTable *owner =
            parts->len > 0 ? vv_model_owner(applied, table->schema, parts->pdata[parts->len - 1])
                           : NULL;
        if (owner != NULL && vv_name_equal(owner->name, table->name)) {
            return true;
        }
    }
    return false;
}

/* A star hands the columns on to whatever reads the view, or the derived table. */
static void add_view(Mentions *mentions, const VvModel *applied, const char *sql) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql != NULL ? sql : "");
    if (!names_table(words, applied, mentions->table)) {
        return;
    }
    add_sql(mentions, sql);
    for (guint i = 1; i < words->len; i++) {
        mentions->needs_all |=
            vv_word_is_sign(words, i, '*') && !vv_word_is_sign(words, i - 1, '(');
    }
}

static void add_rules(Mentions *mentions, const GPtrArray *rules) {
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        g_ptr_array_add(mentions->names, g_strdup(rule->name));
        add_sql(mentions, rule->value);
    }
}

static void add_contract(Mentions *mentions, const VvContract *contract) {
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *stated = contract->tables->pdata[i];
        g_ptr_array_extend_and_steal(mentions->names, vv_strings_copy(stated->columns));
        add_rules(mentions, stated->map);
        add_rules(mentions, stated->derive);
        add_sql(mentions, stated->from);
        add_sql(mentions, stated->where);
    }
}

static void add_model(Mentions *mentions, const VvModel *model, const VvModel *applied) {
    const VvTable *table = vv_model_table(model, mentions->table->name);
    for (guint i = 0; table != NULL && i < table->check_conditions->len; i++) {
        add_sql(mentions, table->check_conditions->pdata[i]);
    }
    for (guint i = 0; i < model->contracts->len; i++) {
        add_contract(mentions, model->contracts->pdata[i]);
    }
    for (guint i = 0; i < model->tables->len; i++) {
        add_view(mentions, applied, ((const VvTable *)model->tables->pdata[i])->derived);
    }
    for (guint i = 0; i < model->views->len; i++) {
        add_view(mentions, applied, ((const VvView *)model->views->pdata[i])->sql);
    }
}

static bool is_varves(const VvModel *applied, const char *schema, const char *name) {
    return vv_model_owner(applied, schema, name) != NULL || vv_schema_version(schema) >= 0 ||
           (g_str_equal(schema, VV_EXPOSED_SCHEMA) && vv_model_view(applied, name) != NULL);
}

static void list_view(VvScope *scope, VvEngine *engine, const char *start, const char *end) {
    g_autofree char *name = g_strconcat(start, end, NULL);
    g_autofree char *spelling = vv_engine_name(engine, name);
    vv_scope_text(vv_scope_item(scope, "views"), "view", spelling);
}

static VvOk add_foreign_views(Mentions *mentions, VvEngine *engine, const VvModel *applied,
                              VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autofree char *schema = vv_engine_name(engine, mentions->table->schema);
    for (const char *const *suffix = vv_table_view_suffixes(mentions->table); *suffix != NULL;
         suffix++) {
        list_view(scope, engine, mentions->table->name, *suffix);
    }
    for (const char *const *prefix = vv_helper_prefixes;
         *prefix != NULL && vv_table_has_helpers(mentions->table); prefix++) {
        list_view(scope, engine, *prefix, mentions->table->name);
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(&(VvSql){engine, scope, error},
                                              SQL(views, readers, VV_TEXT("root_schema", schema)));
    while (vv_rows_next(rows, error)) {
        const char *in_schema = varve_rows_text(rows, 0, NULL);
        const char *view = varve_rows_text(rows, 1, NULL);
        const char *definition = varve_rows_text(rows, 2, NULL);
        if (!is_varves(applied, in_schema, view)) {
            mentions->needs_all |= definition == NULL;
            add_view(mentions, applied, definition);
        }
    }
    return vv_rows_ok(rows);
}

GPtrArray *vv_readers_find_needed(VvEngine *engine, const VvTable *table, const VvModel *applied,
                                  const VvModel *wanted, VarveError *error) {
    g_autoptr(GPtrArray) names = vv_strings_new();
    Mentions mentions = {table, names, false};
    add_model(&mentions, applied, applied);
    add_model(&mentions, wanted, applied);
    if (!add_foreign_views(&mentions, engine, applied, error)) {
        return NULL;
    }
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < names->len; i++) {
        g_hash_table_add(mentioned, vv_table_column(table, names->pdata[i]));
    }
    GPtrArray *needed = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (column->is_withdrawn && column->stored != NULL &&
            (mentions.needs_all || g_hash_table_contains(mentioned, column))) {
            g_ptr_array_add(needed, column);
        }
    }
    return needed;
}

bool vv_readers_sql_names(const char *sql, const char *schema, const VvModel *applied,
                          const VvTable *table) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql != NULL ? sql : "");
    for (guint i = 0; i < words->len; i++) {
        const GPtrArray *parts = ((const VvWord *)words->pdata[i])->parts;
        const bool may_be_table =
            i > 0 && (vv_word_is(words, i - 1, "FROM") || vv_word_is(words, i - 1, "JOIN"));
        for (guint j = may_be_table ? 0 : 1; j < parts->len; j++) {
            if (vv_model_owner(applied, j > 0 ? parts->pdata[j - 1] : schema, parts->pdata[j]) ==
                table) {
                return true;
            }
        }
    }
    return false;
}

static void clear_reader(void *data) {
    VvReader *reader = data;
    g_free(reader->schema);
    g_free(reader->name);
    g_free(reader->query);
}

GArray *vv_readers_list(VvEngine *engine, const VvModel *applied, const VvTable *table,
                        VarveError *error) {
    g_autoptr(VarveRows) rows = vv_sql_stream(
        &(VvSql){engine, NULL, error}, SQL(exposed, objects, VV_FLAG("has_set_aside", false)));
    g_autoptr(GArray) readers = g_array_new(FALSE, FALSE, sizeof(VvReader));
    g_array_set_clear_func(readers, clear_reader);
    while (vv_rows_next(rows, error)) {
        const char *schema = varve_rows_text(rows, 0, NULL);
        const char *name = varve_rows_text(rows, 1, NULL);
        const char *definition = varve_rows_text(rows, 2, NULL);
        if (!is_varves(applied, schema, name) &&
            vv_readers_sql_names(definition, schema, applied, table)) {
            const VvReader reader = {g_strdup(schema), g_strdup(name), g_strdup(definition)};
            g_array_append_val(readers, reader);
        }
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&readers) : NULL;
}

bool vv_reader_works(VvEngine *engine, const VvReader *reader) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_qualified(scope, "object", reader->schema, reader->name);
    vv_scope_sql(scope, "query", reader->query);
    g_autoptr(VarveRows) rows =
        vv_query_probe(&(VvSql){engine, scope, &(VarveError){0}}, SQL(views, try_reader));
    return rows != NULL;
}
