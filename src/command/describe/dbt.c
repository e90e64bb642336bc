/* Declares the published views to dbt, as a sources.yml. The engine's catalogue gives the names, so
 * they are spelled as a quoted query needs them. */
#include "base/text.h"
#include "command/describe/describe.h"
#include "model/node/node.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"

/* The columns of describe/columns. */
enum { SCHEMA, OBJECT, COLUMN, TYPE };

static void add_name(GHashTable *names, VvEngine *engine, const char *schema, const char *name) {
    g_autofree char *schema_spelling = vv_engine_name(engine, schema);
    g_autofree char *spelling = vv_engine_name(engine, name);
    g_autofree char *qualified = g_strjoin("\n", schema_spelling, spelling, NULL);
    g_hash_table_add(names, vv_name_fold(qualified));
}

/* Those that the tables and views may have, outside the contracts' schemas. */
static GHashTable *list_names(VvEngine *engine, const VvModel *model) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        for (const char *const *suffix = vv_table_view_suffixes(table); *suffix != NULL; suffix++) {
            g_autofree char *name = g_strconcat(table->name, *suffix, NULL);
            add_name(names, engine, table->schema, name);
        }
        if (vv_table_lists_keys(table)) {
            add_name(names, engine, VV_SURROGATES_SCHEMA, VV_SURROGATES_VIEW);
        }
    }
    for (guint i = 0; i < model->views->len; i++) {
        add_name(names, engine, VV_EXPOSED_SCHEMA, ((const VvView *)model->views->pdata[i])->name);
    }
    return names;
}

static bool is_published(GHashTable *names, const VvModel *model, const VarveRows *row) {
    const char *schema = varve_rows_text(row, SCHEMA, NULL);
    g_autofree char *qualified = g_strjoin("\n", schema, varve_rows_text(row, OBJECT, NULL), NULL);
    g_autofree char *folded = vv_name_fold(qualified);
    return g_hash_table_contains(names, folded) ||
           (model->contracts->len > 0 && vv_schema_version(schema) >= 0);
}

/* dbt runs every text through Jinja, so a brace is written as an expression that gives one. */
static char *escape(const char *text) {
    GString *escaped = g_string_new(text);
    g_string_replace(escaped, "{", "{{ '{' }}", 0);
    return g_string_free(escaped, FALSE);
}

static VvNode *all_quoted(void) {
    VvNode *quoting = vv_node_new(VV_NODE_MAP);
    quoting->is_bare = true;
    vv_node_put(quoting, "schema", vv_node_literal("true"));
    vv_node_put(quoting, "identifier", vv_node_literal("true"));
    return quoting;
}

static VvNode *add_entry(const VvNode *list, const char *name) {
    VvNode *entry = vv_node_new(VV_NODE_MAP);
    g_autofree char *escaped = escape(name);
    vv_node_put(entry, "name", vv_node_text(escaped));
    g_ptr_array_add(list->items, entry);
    return entry;
}

/* The rows come in order, so only the list's last entry can have the name. */
static VvNode *find_entry(const VvNode *list, const char *name) {
    VvNode *last = list->items->len > 0 ? list->items->pdata[list->items->len - 1] : NULL;
    g_autofree char *escaped = escape(name);
    return last != NULL && g_str_equal(vv_node_get(last, "name")->text, escaped) ? last : NULL;
}

static void add_column(const VvNode *sources, const VarveRows *row) {
    VvNode *source = find_entry(sources, varve_rows_text(row, SCHEMA, NULL));
    if (source == NULL) {
        source = add_entry(sources, varve_rows_text(row, SCHEMA, NULL));
        vv_node_put(source, "loader", vv_node_text("varve"));
        vv_node_put(source, "quoting", all_quoted());
        vv_node_put(source, "tables", vv_node_new(VV_NODE_LIST));
    }
    const VvNode *tables = vv_node_get(source, "tables");
    VvNode *table = find_entry(tables, varve_rows_text(row, OBJECT, NULL));
    if (table == NULL) {
        table = add_entry(tables, varve_rows_text(row, OBJECT, NULL));
        vv_node_put(table, "columns", vv_node_new(VV_NODE_LIST));
    }
    VvNode *column = add_entry(vv_node_get(table, "columns"), varve_rows_text(row, COLUMN, NULL));
    column->is_bare = true;
    vv_node_put(column, "data_type", vv_node_text(varve_rows_text(row, TYPE, NULL)));
    vv_node_put(column, "quote", vv_node_literal("true"));
}

char *vv_command_dbt_sources(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    if (session == NULL) {
        return NULL;
    }
    g_autoptr(GHashTable) names = list_names(session->engine, session->applied);
    g_autoptr(VvNode) document = vv_node_new(VV_NODE_MAP);
    vv_node_put(document, "version", vv_node_count(2));
    vv_node_put(document, "sources", vv_node_new(VV_NODE_LIST));
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&(VvSql){session->engine, NULL, error}, SQL(describe, columns));
    while (vv_rows_next(rows, error)) {
        if (is_published(names, session->applied, rows)) {
            add_column(vv_node_get(document, "sources"), rows);
        }
    }
    return vv_rows_ok(rows) ? vv_node_to_yaml(document) : NULL;
}
