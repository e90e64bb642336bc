#include "command/describe/describe.h"

#include <inttypes.h>
#include <jansson.h>

#include "base/text.h"
#include "model/contract/contract.h"
#include "model/document/document.h"

static const VvType TEXT = {.kind = VARVE_TEXT};

char *vv_command_model(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    return session != NULL ? vv_model_to_yaml(session->applied) : NULL;
}

static json_t *column_names(const VvTable *table, const GPtrArray *written) {
    json_t *names = json_array();
    for (guint i = 0; i < written->len; i++) {
        const VvColumn *column = vv_table_column(table, written->pdata[i]);
        json_array_append_new(names,
                              json_string(column != NULL ? column->name : written->pdata[i]));
    }
    return names;
}

/* Takes `value`. */
static char *dump(json_t *value) {
    char *text = json_dumps(value, 0);
    json_decref(value);
    return text;
}

static char *references_as_json(const VvModel *model, const VvTable *table) {
    json_t *references = json_array();
    for (guint i = 0; i < table->references->len; i++) {
        const VvReference *reference = table->references->pdata[i];
        const VvTable *target = vv_model_table(model, reference->table);
        json_array_append_new(references,
                              json_pack("{ssso}", "table",
                                        target != NULL ? target->name : reference->table, "columns",
                                        column_names(table, reference->columns)));
    }
    return dump(references);
}

static VarveRows *list_tables(const VvModel *model) {
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "table", TEXT);
    vv_rows_add_column(rows, "schema", TEXT);
    vv_rows_add_column(rows, "mode", TEXT);
    vv_rows_add_column(rows, "key", (VvType){.kind = VARVE_JSON});
    vv_rows_add_column(rows, "time_zone", TEXT);
    vv_rows_add_column(rows, "references", (VvType){.kind = VARVE_JSON});
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_autofree char *key = dump(column_names(table, table->key));
        g_autofree char *references =
            table->references->len > 0 ? references_as_json(model, table) : NULL;
        vv_rows_add(rows,
                    (const char *[]){table->name, table->schema, vv_mode_name(table->settings.mode),
                                     key, table->settings.time_zone, references});
    }
    return rows;
}

VarveRows *vv_command_tables(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    return session != NULL ? list_tables(session->applied) : NULL;
}

typedef struct {
    VarveRows *rows;
    const VvModel *model;
    const char *version, *table;
    const VvTable *source; /* the stored table behind its latest version, or NULL */
} Terms;

/* The same under each name that `renamed`, or the stored column's aliases, give one column. */
static char *identify(const Terms *terms, const char *name) {
    g_autoptr(GPtrArray) names = vv_model_column_names(terms->model, terms->table, name);
    for (guint i = 0; terms->source != NULL && i < names->len; i++) {
        const VvColumn *stored = vv_table_column(terms->source, names->pdata[i]);
        if (stored != NULL) {
            return vv_name_fold(stored->name);
        }
    }
    return vv_name_fold(names->pdata[0]);
}

static void add_term(const Terms *terms, const char *kind, const char *name, const char *value) {
    g_autofree char *identity = name != NULL ? identify(terms, name) : NULL;
    vv_rows_add(terms->rows,
                (const char *[]){terms->version, terms->table, kind, name, value, identity});
}

static const VvTable *latest_source(const VvModel *model, const char *table) {
    g_autoptr(VvContent) content =
        vv_model_content(model, table, vv_model_contract(model, 0)->version);
    return vv_model_table(model, content->from_is_query ? table : content->from);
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
    vv_rows_add_column(rows, "identity", TEXT);
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        g_autofree char *version = g_strdup_printf("%" PRId64, contract->version);
        for (guint j = 0; j < contract->tables->len; j++) {
            const VvContractTable *table = contract->tables->pdata[j];
            g_autoptr(VvContent) content = vv_model_content(model, table->name, contract->version);
            const Terms terms = {rows, model, version, table->name,
                                 latest_source(model, table->name)};
            add_table(&terms, table, content);
        }
    }
    return rows;
}

VarveRows *vv_command_contracts(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    return session != NULL ? list_contracts(session->applied) : NULL;
}
