#include <inttypes.h>

#include "history/store/store.h"
#include "model/contract/contract.h"
#include "model/document/document.h"

static VvOk create_catalogue(const VvSql *sql) {
    return vv_sql_run(sql, SQL(catalogue, create_schema, VV_NAME("schema", "varve_meta"))) &&
           vv_sql_run(sql, SQL(catalogue, create_schema, VV_NAME("schema", "varve_store"))) &&
           vv_sql_run(sql, SQL(catalogue, create_format, VV_INT("format_version", VV_FORMAT))) &&
           vv_sql_run(sql, SQL(catalogue, create_objects)) &&
           vv_sql_run(sql, SQL(catalogue, create_models)) &&
           vv_sql_run(sql, SQL(catalogue, create_loads)) &&
           vv_sql_run(sql, SQL(catalogue, create_deliveries)) &&
           vv_sql_run(sql, SQL(catalogue, create_snapshots)) &&
           vv_sql_run(sql, SQL(catalogue, create_snapshot_tables)) &&
           vv_sql_run(sql, SQL(catalogue, create_snapshot_sources)) &&
           vv_sql_run(sql, SQL(catalogue, create_snapshot_columns));
}

static VvOk read_format(const VvSql *sql, int64_t *version) {
    if (!vv_sql_int(sql, SQL(catalogue, format), version)) {
        return false;
    }
    if (*version > VV_FORMAT) {
        vv_fail(sql->error, VARVE_FAILURE,
                "the warehouse has format version %" PRId64
                ", which is newer than this varve's (%d)",
                *version, VV_FORMAT);
        return vv_hint(sql->error, "upgrade varve; any SQL client can still read the views");
    }
    return true;
}

struct VvCatalogue {
    GHashTable *tables; /* VvTable, by its JSON */
    bool was_made;      /* perhaps in a transaction that was rolled back */
    bool is_there;      /* for good */
};

VvCatalogue *vv_catalogue_new(void) {
    VvCatalogue *catalogue = g_new0(VvCatalogue, 1);
    catalogue->tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)vv_table_free);
    return catalogue;
}

void vv_catalogue_free(VvCatalogue *catalogue) {
    g_hash_table_unref(catalogue->tables);
    g_free(catalogue);
}

static VvOk read_table(VvCatalogue *catalogue, VvModel *model, const char *definition,
                       VarveError *error) {
    VvTable *table = g_hash_table_lookup(catalogue->tables, definition);
    if (table == NULL) {
        table = vv_table_decode(definition, error);
        if (table == NULL) {
            return false;
        }
        g_hash_table_insert(catalogue->tables, g_strdup(definition), table);
    }
    /* Without a search for its name: a table keeps its first spelling, so each is listed once. */
    g_ptr_array_add(model->tables, vv_table_copy(table));
    return true;
}

static VvOk read_definition(VvCatalogue *catalogue, VvModel *model, const char *kind,
                            const char *name, const char *definition, VarveError *error) {
    if (g_str_equal(kind, "source")) {
        return vv_source_decode_into(model, name, definition, error);
    }
    if (g_str_equal(kind, "table")) {
        return read_table(catalogue, model, definition, error);
    }
    if (g_str_equal(kind, "contract")) {
        return vv_contract_decode(model, definition, error);
    }
    if (g_str_equal(kind, "view")) {
        return vv_view_decode(model, definition, error);
    }
    vv_fail(error, VARVE_FAILURE, "this kind of definition is unknown");
    return vv_hint(error, "a newer varve may have written it; upgrade varve");
}

static VvModel *read_model(VvCatalogue *catalogue, const VvSql *sql) {
    g_autoptr(VvModel) model = vv_model_new();
    g_autoptr(VarveRows) rows =
        read_format(sql, &model->format) ? vv_sql_stream(sql, SQL(catalogue, definitions)) : NULL;
    while (vv_rows_next(rows, sql->error)) {
        const char *kind = varve_rows_text(rows, 0, NULL);
        const char *name = varve_rows_text(rows, 1, NULL);
        if (!read_definition(catalogue, model, kind, name, varve_rows_text(rows, 2, NULL),
                             sql->error)) {
            vv_error_prefix(sql->error, "varve_meta.models, %s %s", kind, name);
            return NULL;
        }
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&model) : NULL;
}

VvOk vv_catalogue_has(VvEngine *engine, const char *name, bool *has, VarveError *error) {
    int64_t tables = 0;
    bool done = vv_sql_int(&(VvSql){engine, NULL, error},
                           SQL(catalogue, exists, VV_TEXT("name", name)), &tables);
    *has = tables > 0;
    return done;
}

VvOk vv_catalogue_exists(VvEngine *engine, bool *exists, VarveError *error) {
    return vv_catalogue_has(engine, "format", exists, error);
}

const char *const vv_catalogue_extras[] = {
    "runs",  "erased_keys", "erased_counts", "erased_references", "purges",
    "fills", "captures",    "imported_ids",  "snapshot_erasures", NULL};

VvOk vv_catalogue_ensure(VvEngine *engine, const char *name, VarveError *error) {
    const VvTypeText binary = vv_engine_type(engine, (VvType){.kind = VARVE_BINARY});
    const VvArgument binary_type = VV_SQL("binary_type", binary.text);
    /* By vv_catalogue_extras: the table, and its indexes if it has any. */
    const VvStatement statements[][2] = {{SQL(runs, create), SQL(runs, index)},
                                         {SQL(erase, create_keys, binary_type)},
                                         {SQL(erase, create_counts)},
                                         {SQL(erase, create_references, binary_type)},
                                         {SQL(catalogue, create_purges)},
                                         {SQL(fill, create)},
                                         {SQL(captures, create)},
                                         {SQL(imported, create)},
                                         {SQL(catalogue, create_snapshot_erasures)}};
    const VvStatement *create = statements[vv_choice_find(vv_catalogue_extras, name)];
    const VvSql sql = {engine, NULL, error};
    bool has = false;
    return vv_catalogue_has(engine, name, &has, error) &&
           (has || (vv_sql_run(&sql, create[0]) &&
                    (create[1].name == NULL || vv_sql_run(&sql, create[1]))));
}

VvModel *vv_catalogue_read(VvCatalogue *catalogue, VvEngine *engine, bool may_create,
                           VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    bool exists = catalogue->is_there;
    if (!exists && !vv_catalogue_exists(engine, &exists, error)) {
        return NULL;
    }
    if (exists) {
        catalogue->is_there |= !catalogue->was_made || !vv_engine_may_have_altered(engine);
        return read_model(catalogue, &sql);
    }
    if (!may_create) {
        vv_fail(error, VARVE_FAILURE, "this database holds no varve warehouse yet");
        vv_hint(error, "start one with `varve load TABLE FILE --key COLUMN`, or pass another --db");
        return NULL;
    }
    g_autoptr(VvModel) model = vv_model_new();
    model->format = VV_FORMAT;
    catalogue->was_made = true;
    return create_catalogue(&sql) ? g_steal_pointer(&model) : NULL;
}

VvModel *vv_catalogue_open(VvEngine *engine, bool may_create, VarveError *error) {
    VvCatalogue *catalogue = vv_catalogue_new();
    VvModel *model = vv_catalogue_read(catalogue, engine, may_create, error);
    vv_catalogue_free(catalogue);
    return model;
}

char *vv_catalogue_revision(VvEngine *engine, VarveError *error) {
    bool has_runs = false;
    g_autoptr(VarveRows) marks =
        vv_catalogue_has(engine, "runs", &has_runs, error)
            ? vv_sql_row(&(VvSql){engine, NULL, error},
                         SQL(catalogue, revision, VV_FLAG("has_runs", has_runs)))
            : NULL;
    if (marks == NULL) {
        return NULL;
    }
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < varve_rows_width(marks); i++) {
        const char *mark = varve_rows_text(marks, i, NULL);
        g_string_append_printf(text, "%s,", mark != NULL ? mark : "");
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static VvOk save(VvEngine *engine, const char *kind, const char *name, const char *definition,
                 bool rehashed, VarveError *error) {
    return vv_sql_run(&(VvSql){engine, NULL, error},
                      SQL(catalogue, save, VV_TEXT("kind", kind), VV_TEXT("name", name),
                          VV_TEXT("definition", definition), VV_TIME("now", vv_time_now()),
                          VV_FLAG("rehashed", rehashed)));
}

VvOk vv_catalogue_save(VvEngine *engine, const char *kind, const char *name, const char *definition,
                       VarveError *error) {
    return save(engine, kind, name, definition, false, error);
}

VvOk vv_catalogue_save_table(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autofree char *definition = vv_table_encode(table);
    return save(engine, "table", table->name, definition, false, error);
}

VvOk vv_catalogue_save_rehashed_table(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autofree char *definition = vv_table_encode(table);
    return save(engine, "table", table->name, definition, true, error);
}
