/* The layout of varve.yml, and of a stored source, table or view. model/settings has what is in
 * them. */
#include "model/document/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "model/contract/contract.h"
#include "model/settings/settings.h"

enum { LARGEST_FILE = 16 << 20 };

/* `state` is NULL for varve.yml. The catalogue adds it, and holds names as members. */
static VvOk check_members(const VvNode *node, const char *noun, const char *name, GPtrArray *known,
                          const VvSetting *state, VarveError *error) {
    if (state != NULL) {
        vv_settings_list(state, known);
        g_ptr_array_add(known, "name");
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    g_autofree char *what = g_strdup_printf("%s %s", noun, shown);
    return vv_node_check_map(node, what, (const char *const *)known->pdata, error);
}

static VvOk read_column(const VvNode *node, VvColumn *column, const VvSetting *state,
                        VarveError *error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    vv_settings_list(vv_column_settings, known);
    /* Values first: an unquoted decimal(12,2) inside braces also leaves a stray member "2)". */
    return vv_settings_read(vv_column_settings, node, column, error) &&
           check_members(node, "column", column->name, known, state, error) &&
           (state == NULL || vv_settings_read(state, node, column, error));
}

static VvOk read_table_settings(const VvNode *node, VvTable *table, const VvSetting *state,
                                VarveError *error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    vv_settings_list(vv_table_settings, known);
    vv_settings_list(vv_delivery_settings, known);
    g_ptr_array_add(known, "columns");
    if (state != NULL) {
        g_ptr_array_add(known, "former");
    }
    return check_members(node, "table", table->name, known, state, error) &&
           vv_settings_read(vv_table_settings, node, table, error) &&
           vv_settings_read(vv_delivery_settings, node, &table->settings, error) &&
           (state == NULL || vv_settings_read(state, node, table, error));
}

static VvOk read_columns(const VvNode *node, VvTable *table, VarveError *error) {
    if (!vv_node_check_map(node, "columns", NULL, error)) {
        return false;
    }
    for (guint i = 0; i < node->keys->len; i++) {
        const VvNode *name = node->keys->pdata[i];
        VvColumn *column = vv_table_add_column(table, name->text);
        if (!read_column(node->items->pdata[i], column, NULL, error)) {
            return false;
        }
    }
    return true;
}

static VvOk check_table(const VvNode *node, const VvTable *table, VarveError *error) {
    VvCulprit culprit = {0};
    if (vv_table_find_fault(table, &table->settings, &culprit, error)) {
        return true;
    }
    const VvNode *owner =
        culprit.column != NULL ? vv_node_get(vv_node_get(node, "columns"), culprit.column) : node;
    const VvNode *setting = culprit.setting != NULL ? vv_node_get(owner, culprit.setting) : NULL;
    return vv_node_locate(setting != NULL ? setting : owner, error);
}

static VvOk check_watermark(const VvNode *node, const VvModel *model, const VvTable *table,
                            VarveError *error) {
    if (table->source.watermark == NULL || table->source.query != NULL || model->sources->len > 0) {
        return true;
    }
    vv_node_fail(vv_node_get(node, "source"), error,
                 "source needs a query, and either url or odbc");
    return vv_hint(error, "a watermark alone is for a table that one of `sources` brings");
}

static VvOk read_table(const VvNode *name, const VvNode *node, VvModel *model, VarveError *error) {
    const VvTable *twin = vv_model_table(model, name->text);
    if (twin != NULL) {
        g_autofree char *first = vv_excerpt(twin->name, -1);
        g_autofree char *second = vv_excerpt(name->text, -1);
        vv_node_fail(name, error, "the tables %s and %s have the same name", first, second);
        return vv_hint(error, "names ignore case and outer spaces; rename or remove one");
    }
    VvTable *table = vv_table_new(name->text);
    vv_model_put_table(model, table);
    const VvNode *columns = vv_node_get(node, "columns");
    return read_table_settings(node, table, NULL, error) &&
           check_watermark(node, model, table, error) &&
           (columns == NULL || read_columns(columns, table, error)) &&
           (vv_model_check_table_name(model, table, error) || vv_node_locate(name, error)) &&
           check_table(node, table, error);
}

static VvOk read_source_settings(const VvNode *node, VvDatabaseSource *source, VarveError *error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    vv_settings_list(vv_source_settings, known);
    /* A bare connection must not be quoted back. */
    if (node->kind == VV_NODE_MAP &&
        !(check_members(node, "source", source->name, known, NULL, error) &&
          vv_settings_read(vv_source_settings, node, source, error))) {
        return false;
    }
    if (source->follows_log && source->odbc != NULL) {
        vv_node_fail(vv_node_get(node, "capture"), error,
                     "source %s cannot follow a log through odbc", source->name);
        return vv_hint(error, "give it a postgresql:// url; for another database, Debezium's "
                              "files can be loaded with `read: {envelope: debezium}`");
    }
    if ((source->url == NULL) != (source->odbc == NULL)) {
        return true;
    }
    vv_node_fail(node, error, "source %s needs either url or odbc", source->name);
    return vv_hint(error, "write it like {url: \"postgresql://user:${PASSWORD}@host/db\", tables: "
                          "[\"public.*\"]}");
}

static VvOk read_source(const VvNode *name, const VvNode *node, VvModel *model, VarveError *error) {
    if (vv_name_equal(name->text, "") || vv_model_source(model, name->text) != NULL) {
        g_autofree char *shown = vv_excerpt(name->text, -1);
        vv_node_fail(name, error, "the name of source %s is blank or taken", shown);
        return vv_hint(error, "names ignore case and outer spaces; give each source its own");
    }
    return read_source_settings(node, vv_model_add_source(model, name->text), error);
}

/* A value that was merely left blank removes nothing. */
static bool asks_for_removal(const VvNode *node) {
    return node->kind == VV_NODE_NULL && node->text != NULL && node->text[0] != '\0';
}

static VvOk read_view(const VvNode *name, const VvNode *node, VvModel *model, VarveError *error) {
    static const char *const KNOWN[] = {"sql", "persist", NULL};
    g_autofree char *shown = vv_excerpt(name->text, -1);
    g_autofree char *what = g_strdup_printf("view %s", shown);
    if (vv_name_equal(name->text, "") || vv_model_view(model, name->text) != NULL) {
        vv_node_fail(name, error, "the name of %s is blank or taken", what);
        return vv_hint(error, "names ignore case and outer spaces; give each view its own");
    }
    VvView *view = vv_model_add_view(model, name->text);
    if (asks_for_removal(node)) {
        return true;
    }
    if (node->kind != VV_NODE_TEXT && (!vv_node_check_map(node, what, KNOWN, error) ||
                                       !vv_settings_read(vv_view_settings, node, view, error))) {
        return false;
    }
    if (view->sql != NULL) {
        vv_statement_trim(view->sql);
    }
    if (view->sql == NULL || view->sql[0] == '\0') {
        vv_node_fail(name, error, "%s has no `sql`", what);
        return vv_hint(error, "write NAME: {sql: \"SELECT ...\"}, or NAME: null to remove it");
    }
    return true;
}

typedef VvOk (*EntryReader)(const VvNode *name, const VvNode *node, VvModel *model,
                            VarveError *error);

static VvOk read_section(const VvNode *root, const char *section, EntryReader read, VvModel *model,
                         VarveError *error) {
    const VvNode *node = vv_node_get(root, section);
    bool ok = node == NULL || vv_node_check_map(node, section, NULL, error);
    for (guint i = 0; ok && node != NULL && i < node->keys->len; i++) {
        ok = read(node->keys->pdata[i], node->items->pdata[i], model, error);
    }
    return ok;
}

VvModel *vv_model_parse(const char *text, size_t length, const char *path, VarveError *error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_ptr_array_add(known, "tables");
    g_ptr_array_add(known, "contracts");
    vv_settings_list(vv_model_settings, known);
    g_ptr_array_add(known, "views");
    g_ptr_array_add(known, "sources");
    g_autoptr(VvNode) root = vv_node_from_yaml(text, length, path, error);
    g_autoptr(VvModel) model = vv_model_new();
    if (root == NULL ||
        !vv_node_check_map(root, "the model", (const char *const *)known->pdata, error) ||
        !read_section(root, "views", read_view, model, error) ||
        !vv_settings_read(vv_model_settings, root, model, error) ||
        !read_section(root, "sources", read_source, model, error) ||
        !read_section(root, "tables", read_table, model, error) ||
        !vv_contracts_read(vv_node_get(root, "contracts"), model, error)) {
        return NULL;
    }
    return g_steal_pointer(&model);
}

/* Returns 0 or an errno. The limit stops a data file that was given by mistake. */
static int read_whole(const char *path, GString *text) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return errno;
    }
    char block[BUFSIZ];
    size_t length = sizeof block;
    while (length == sizeof block && text->len <= LARGEST_FILE) {
        length = fread(block, 1, sizeof block, file);
        g_string_append_len(text, block, (gssize)length);
    }
    int problem = ferror(file) ? errno : 0;
    (void)fclose(file);
    return text->len > LARGEST_FILE ? EFBIG : problem;
}

VvModel *vv_model_read_file(const char *path, VarveError *error) {
    g_autoptr(GString) text = g_string_new("");
    int problem = read_whole(path, text);
    if (problem != 0) {
        vv_fail(error, VARVE_USAGE, "cannot read the model %s: %s", path, g_strerror(problem));
        vv_hint(error, "--model takes the path of a YAML file such as varve.yml");
        return NULL;
    }
    return vv_model_parse(text->str, text->len, path, error);
}

static VvNode *write_table_settings(const VvTable *table) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_table_settings, table, node);
    vv_settings_write(vv_delivery_settings, &table->settings, node);
    return node;
}

static VvNode *write_column_settings(const VvColumn *column) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    node->is_bare = true;
    vv_settings_write(vv_column_settings, column, node);
    return node;
}

static VvNode *write_table(const VvTable *table) {
    g_autoptr(GPtrArray) no_key = g_ptr_array_new();
    VvTable shown = *table;
    shown.key = vv_table_is_keyless(table) ? no_key : table->key;
    VvNode *node = write_table_settings(&shown);
    g_autoptr(VvNode) columns = vv_node_new(VV_NODE_MAP);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        g_autoptr(VvNode) settings = write_column_settings(column);
        if (column->stored != NULL ||
            (settings->items->len > 0 && !g_str_equal(column->name, VV_BATCH_COLUMN))) {
            vv_node_put(columns, column->name, vv_node_ref(settings));
        }
    }
    if (columns->items->len > 0) {
        vv_node_put(node, "columns", vv_node_ref(columns));
    }
    return node;
}

static VvNode *write_view(const VvView *view) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_view_settings, view, node);
    return node;
}

static VvNode *write_views(const VvModel *model) {
    VvNode *node = model->views->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < model->views->len; i++) {
        const VvView *view = model->views->pdata[i];
        vv_node_put(node, view->name, write_view(view));
    }
    return node;
}

static VvNode *write_source(const VvDatabaseSource *source) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_source_settings, source, node);
    return node;
}

static VvNode *write_sources(const VvModel *model) {
    VvNode *node = model->sources->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < model->sources->len; i++) {
        const VvDatabaseSource *source = model->sources->pdata[i];
        vv_node_put(node, source->name, write_source(source));
    }
    return node;
}

char *vv_model_to_yaml(const VvModel *model) {
    g_autoptr(VvNode) root = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_model_settings, model, root);
    vv_node_put(root, "sources", write_sources(model));
    VvNode *tables = vv_node_new(VV_NODE_MAP);
    vv_node_put(root, "tables", tables);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        vv_node_put(tables, table->name, write_table(table));
    }
    vv_node_put(root, "contracts", vv_contracts_write(model));
    vv_node_put(root, "views", write_views(model));
    return vv_node_to_yaml(root);
}

static VvNode *encode_columns(const GPtrArray *columns) {
    VvNode *list = vv_node_new(VV_NODE_LIST);
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        VvNode *item = write_column_settings(column);
        vv_settings_write(vv_column_state, column, item);
        vv_node_put(item, "name", vv_node_text(column->name));
        g_ptr_array_add(list->items, item);
    }
    return list;
}

char *vv_table_encode(const VvTable *table) {
    g_autoptr(VvNode) node = write_table_settings(table);
    vv_settings_write(vv_table_state, table, node);
    vv_node_put(node, "name", vv_node_text(table->name));
    vv_node_put(node, "columns", encode_columns(table->columns));
    vv_node_put(node, "former", table->former->len > 0 ? encode_columns(table->former) : NULL);
    return vv_node_to_json(node);
}

static const char *decode_name(const VvNode *node, VarveError *error) {
    const VvNode *name = vv_node_get(node, "name");
    if (name == NULL || name->kind != VV_NODE_TEXT) {
        vv_fail(error, VARVE_FAILURE, "a table or column has no name");
        return NULL;
    }
    return name->text;
}

static VvOk decode_columns(const VvNode *list, VvTable *table, VarveError *error) {
    if (list->kind != VV_NODE_LIST) {
        return vv_fail(error, VARVE_FAILURE, "its columns are not a list");
    }
    for (guint i = 0; i < list->items->len; i++) {
        const VvNode *node = list->items->pdata[i];
        const char *name = decode_name(node, error);
        if (name == NULL ||
            !read_column(node, vv_table_add_column(table, name), vv_column_state, error)) {
            return false;
        }
    }
    return true;
}

static VvOk decode_former(const VvNode *list, VvTable *table, VarveError *error) {
    g_autoptr(VvTable) past = vv_table_new(table->name);
    const bool is_read = decode_columns(list, past, error);
    g_ptr_array_unref(table->former);
    table->former = g_ptr_array_ref(past->columns);
    return is_read;
}

VvTable *vv_table_decode(const char *text, VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    const char *name = node != NULL ? decode_name(node, error) : NULL;
    g_autoptr(VvTable) table = name != NULL ? vv_table_new(name) : NULL;
    const VvNode *columns = vv_node_get(node, "columns");
    const VvNode *former = vv_node_get(node, "former");
    if (table != NULL && read_table_settings(node, table, vv_table_state, error) &&
        (former == NULL || decode_former(former, table, error)) &&
        (columns == NULL || decode_columns(columns, table, error))) {
        return g_steal_pointer(&table);
    }
    vv_fail(error, VARVE_FAILURE, "cannot read the model stored in the warehouse: %s",
            error->message);
    vv_hint(error, "a newer varve may have written it; upgrade varve");
    return NULL;
}

char *vv_source_encode(const VvDatabaseSource *source) {
    g_autoptr(VvNode) node = write_source(source);
    return vv_node_to_json(node);
}

VvOk vv_source_decode_into(VvModel *model, const char *name, const char *text, VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    g_ptr_array_remove(model->sources, vv_model_source(model, name));
    if (node != NULL && read_source_settings(node, vv_model_add_source(model, name), error)) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "cannot read the source stored in the warehouse");
    return vv_hint(error, "a newer varve may have written it; upgrade varve");
}

char *vv_view_encode(const VvView *view) {
    g_autoptr(VvNode) node = write_view(view);
    vv_settings_write(vv_view_state, view, node);
    return vv_node_to_json(node);
}

VvOk vv_view_decode(VvModel *model, const char *text, VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    VvView *view = vv_model_add_view(model, NULL);
    if (node != NULL && vv_settings_read(vv_view_settings, node, view, error) &&
        vv_settings_read(vv_view_state, node, view, error) && view->name != NULL &&
        view->sql != NULL) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "cannot read the view stored in the warehouse");
    return vv_hint(error, "a newer varve may have written it; upgrade varve");
}
