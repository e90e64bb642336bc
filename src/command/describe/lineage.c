/* What each table, view and published table of the applied model reads. */
#include "model/lineage/lineage.h"

#include "base/connection.h"
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "command/describe/describe.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"

typedef struct {
    const VvModel *model;
    VarveRows *rows;
    const char *kind, *name;
    GHashTable *read; /* the inputs that have their row */
} Reader;

static Reader reader_new(const VvModel *model, VarveRows *rows, const char *kind,
                         const char *name) {
    return (Reader){model, rows, kind, name,
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void add_input(const Reader *reader, const char *kind, const char *name) {
    if (g_hash_table_add(reader->read, g_strjoin(" ", kind, name, NULL))) {
        vv_rows_add(reader->rows, (const char *[]){reader->kind, reader->name, kind, name});
    }
}

static void reader_finish(const Reader *reader) {
    if (g_hash_table_size(reader->read) == 0) {
        vv_rows_add(reader->rows, (const char *[]){reader->kind, reader->name, NULL, NULL});
    }
    g_hash_table_unref(reader->read);
}

static const char *kind_of(const VvTable *table) {
    return table->derived != NULL ? "derived" : "table";
}

static void add_tables(const Reader *reader, const GPtrArray *tables) {
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *table = tables->pdata[i];
        add_input(reader, kind_of(table), table->name);
    }
}

static void add_source(const Reader *reader, const VvTable *table) {
    const char *connection = table->source.url != NULL ? table->source.url : table->source.odbc;
    if (table->source.files != NULL) {
        g_autofree char *files = vv_location_shown(table->source.files);
        add_input(reader, "files", files);
    } else if (table->source.query != NULL && connection != NULL) {
        g_autofree char *database = vv_connection_redact(connection);
        add_input(reader, "query", database);
    } else if (table->brought_by != NULL) {
        add_input(reader, "source", table->brought_by);
    }
}

static void list_table(const VvModel *model, const VvTable *table, VarveRows *rows) {
    const Reader reader = reader_new(model, rows, kind_of(table), table->name);
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(model, table);
    add_source(&reader, table);
    add_tables(&reader, inputs);
    reader_finish(&reader);
}

static char *published_name(const VvContract *contract, const VvContractTable *table) {
    g_autofree char *schema = vv_contract_schema(contract);
    return g_strjoin(".", schema, table->name, NULL);
}

static void list_contract(const VvModel *model, const VvContract *contract, VarveRows *rows) {
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        g_autofree char *name = published_name(contract, table);
        const Reader reader = reader_new(model, rows, "contract", name);
        g_autoptr(GPtrArray) sources = vv_contract_sources(
            model, &(VvReading){.table = table->name, .structure = contract->version});
        add_tables(&reader, sources);
        reader_finish(&reader);
    }
}

static void add_published(const Reader *reader, const char *schema, const char *name) {
    g_autofree char *folded = vv_name_fold(schema);
    const int64_t version = vv_schema_version(folded);
    const VvContract *contract = version >= 0 ? vv_model_contract(reader->model, version) : NULL;
    for (guint i = 0; contract != NULL && i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        g_autofree char *snapshots = g_strconcat(table->name, "_snapshots", NULL);
        if (vv_name_equal(name, table->name) || vv_name_equal(name, snapshots)) {
            g_autofree char *published = published_name(contract, table);
            add_input(reader, "contract", published);
        }
    }
}

/* Nothing for a name that the model does not explain, such as that of a table made by hand. */
static void add_named(const Reader *reader, const char *schema, const char *name) {
    const VvView *view =
        vv_name_equal(schema, VV_EXPOSED_SCHEMA) ? vv_model_view(reader->model, name) : NULL;
    const VvTable *table = vv_model_owner(reader->model, schema, name);
    if (view != NULL) {
        add_input(reader, "view", view->name);
    } else if (table != NULL) {
        add_input(reader, kind_of(table), table->name);
    } else {
        add_published(reader, schema, name);
    }
}

static void list_view(const VvModel *model, const VvView *view, VarveRows *rows) {
    const Reader reader = reader_new(model, rows, "view", view->name);
    g_autoptr(GPtrArray) words = vv_sql_words(view->sql);
    for (guint i = 0; i < words->len; i++) {
        const GPtrArray *parts = ((const VvWord *)words->pdata[i])->parts;
        for (guint part = 1; part < parts->len; part++) {
            add_named(&reader, parts->pdata[part - 1], parts->pdata[part]);
        }
    }
    reader_finish(&reader);
}

VarveRows *vv_command_lineage(Varve *varve, VarveError *error) {
    static const char *const COLUMNS[] = {"kind", "name", "input_kind", "input"};
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    const VvModel *model = session->applied;
    VarveRows *rows = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        vv_rows_add_column(rows, COLUMNS[i], (VvType){.kind = VARVE_TEXT});
    }
    for (guint i = 0; i < model->tables->len; i++) {
        list_table(model, model->tables->pdata[i], rows);
    }
    for (guint i = 0; i < model->contracts->len; i++) {
        list_contract(model, model->contracts->pdata[i], rows);
    }
    for (guint i = 0; i < model->views->len; i++) {
        list_view(model, model->views->pdata[i], rows);
    }
    return rows;
}
