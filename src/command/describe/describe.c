#include "command/describe/describe.h"

#include <inttypes.h>
#include <jansson.h>

#include "model/contract/contract.h"
#include "model/document/document.h"

static const VvType TEXT = {.kind = VARVE_TEXT};

char *vv_command_model(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    return session != NULL ? vv_model_to_yaml(session->applied) : NULL;
}

static char *key_as_json(const VvTable *table) {
    json_t *names = json_array();
    for (guint i = 0; i < table->key->len; i++) {
        const VvColumn *column = vv_table_column(table, table->key->pdata[i]);
        json_array_append_new(names,
                              json_string(column != NULL ? column->name : table->key->pdata[i]));
    }
    char *text = json_dumps(names, 0);
    json_decref(names);
    return text;
}

static VarveRows *list_tables(const VvModel *model) {
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "table", TEXT);
    vv_rows_add_column(rows, "schema", TEXT);
    vv_rows_add_column(rows, "mode", TEXT);
    vv_rows_add_column(rows, "key", (VvType){.kind = VARVE_JSON});
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_autofree char *key = key_as_json(table);
        vv_rows_add(rows, (const char *[]){table->name, table->schema,
                                           vv_mode_name(table->settings.mode), key});
    }
    return rows;
}

VarveRows *vv_command_tables(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    return session != NULL ? list_tables(session->applied) : NULL;
}

typedef struct {
    VarveRows *rows;
    const char *version, *table;
} Terms;

static void add_term(const Terms *terms, const char *kind, const char *name, const char *value) {
    vv_rows_add(terms->rows, (const char *[]){terms->version, terms->table, kind, name, value});
}

static void add_rules(const Terms *terms, const char *kind, const GPtrArray *rules) {
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        add_term(terms, kind, rule->name, rule->value);
    }
}

static void add_table(const Terms *terms, const VvContractTable *table, const VvContent *content) {
    for (guint i = 0; i < table->columns->len; i++) {
        add_term(terms, "column", table->columns->pdata[i], NULL);
    }
    add_rules(terms, "renamed", table->renamed);
    add_term(terms, "from", NULL, content->from);
    add_rules(terms, "map", content->map);
    add_rules(terms, "derive", content->derive);
    if (content->where != NULL) {
        add_term(terms, "where", NULL, content->where);
    }
}

static VarveRows *list_contracts(const VvModel *model) {
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "version", (VvType){.kind = VARVE_INTEGER});
    vv_rows_add_column(rows, "table", TEXT);
    vv_rows_add_column(rows, "term", TEXT);
    vv_rows_add_column(rows, "name", TEXT);
    vv_rows_add_column(rows, "value", TEXT);
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        g_autofree char *version = g_strdup_printf("%" PRId64, contract->version);
        for (guint j = 0; j < contract->tables->len; j++) {
            const VvContractTable *table = contract->tables->pdata[j];
            g_autoptr(VvContent) content = vv_model_content(model, table->name, contract->version);
            add_table(&(Terms){rows, version, table->name}, table, content);
        }
    }
    return rows;
}

VarveRows *vv_command_contracts(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    return session != NULL ? list_contracts(session->applied) : NULL;
}
