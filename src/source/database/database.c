/* A whole database as a source: its relations, and their rows in one snapshot. */
#include "base/connection.h"
#include "base/text.h"
#include "source/database/catalog.h"
#include "source/database/extract.h"

struct VvDatabase {
    const VvDatabaseSource *source;
    VvClient *client;
    GPtrArray *entries; /* VvEntry */
    VvTime time;
    bool is_lost; /* whatever is read from here on would be of another time */
};

static void warn_of_loose_reading(const VvDatabase *database) {
    const VvClient *client = database->client;
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    for (guint i = 0; i < database->entries->len; i++) {
        const VvEntry *entry = database->entries->pdata[i];
        if (entry->kind == VV_LOOSE_TABLE) {
            g_ptr_array_add(loose, entry->relation.qualified);
        }
    }
    if (loose->len > 0) {
        g_autofree char *names = vv_join(loose, ", ");
        vv_notify(client->monitor, VARVE_WARNING,
                  "sync while nothing writes to them, or convert them to InnoDB",
                  "%s: tables without transactions are read outside the snapshot: %s",
                  database->source->name, names);
    }
    if (client->product == VV_OTHER_PRODUCT && !client->is_serializable) {
        vv_notify(client->monitor, VARVE_WARNING, "sync while nothing writes to it",
                  "%s: its driver does not promise one snapshot of all tables",
                  database->source->name);
    }
}

VvDatabase *vv_database_open(const VvDatabaseSource *source, VvMonitor *monitor,
                             VarveError *error) {
    return vv_database_import(source, NULL, monitor, error);
}

VvDatabase *vv_database_import(const VvDatabaseSource *source, const VvExporter *exporter,
                               VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvDatabase) database = g_new0(VvDatabase, 1);
    VvClient *client = vv_client_open(source->url, source->odbc, VV_FOR_SNAPSHOT, monitor, error);
    database->source = source;
    database->client = client;
    if (client != NULL) {
        database->entries = vv_snapshot_take(client, source, exporter, &database->time, error);
    }
    if (database->entries != NULL && vv_catalog_complete(client, database->entries, error)) {
        warn_of_loose_reading(database);
        return g_steal_pointer(&database);
    }
    if (client != NULL && client->failed_stage == VV_ASKING && error->status == VARVE_FAILURE &&
        !atomic_load(&monitor->interrupted)) {
        vv_hint(error, "check that the source's user may read the database's catalog");
    }
    vv_error_prefix(error, "%s", source->name);
    return NULL;
}

void vv_database_close(VvDatabase *database) {
    if (database != NULL) {
        g_clear_pointer(&database->client, vv_client_close);
        g_clear_pointer(&database->entries, g_ptr_array_unref);
        g_free(database);
    }
}

const GPtrArray *vv_database_relations(const VvDatabase *database) {
    return database->entries;
}

const char *vv_database_name(const VvDatabase *database) {
    return database->client->database;
}

VvTime vv_database_time(const VvDatabase *database) {
    return database->time;
}

static VvExtract *new_extract(const VvDatabase *database, const VvSourceRelation *relation) {
    const VvDatabaseSource *source = database->source;
    g_autofree char *name = g_strdup_printf("%s: %s", source->name, relation->qualified);
    VvExtract *extract = vv_extract_new(name);
    extract->label = vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    const char *path = vv_database_name(database);
    const char *own = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    extract->full_label = g_strdup_printf("%s.%s.%s", source->name, own, relation->qualified);
    return extract;
}

VvClient *vv_database_client(const VvDatabase *database) {
    return database->client;
}

bool vv_array_is_read_as_json(const VvTable *table, const char *array) {
    const VvColumn *column = vv_table_column(table, array);
    return table->shows_json ? vv_table_takes_type(table, array, VARVE_JSON)
                             : column != NULL && column->type.kind == VARVE_JSON;
}

/* Lists the entry's columns in the scope, and adds the arrays that are read as JSON to `json`.
 * False if there are none. */
static bool convert_arrays(const VvClient *client, const VvEntry *entry, const VvTable *table,
                           VvScope *scope, GPtrArray *json) {
    const guint before = json->len;
    for (guint i = 0; i < entry->columns->len; i++) {
        const char *name = entry->columns->pdata[i];
        const bool is_converted =
            vv_names_find(entry->arrays, name) >= 0 && vv_array_is_read_as_json(table, name);
        VvScope *item = vv_scope_item(scope, "listed");
        vv_client_name(client, item, "column", name);
        vv_scope_flag(item, "is_converted", is_converted);
        if (is_converted) {
            g_ptr_array_add(json, g_strdup(name));
        }
    }
    return json->len > before;
}

/* `table` and `json` are as for convert_arrays, or both NULL. */
static char *query_of(VvDatabase *database, const VvSourceRelation *relation, const VvTable *table,
                      GPtrArray *json, VarveError *error) {
    database->client->failed_stage = VV_CONNECTING;
    database->client->is_contended = false;
    if (database->is_lost) {
        vv_fail(error, VARVE_FAILURE, "the snapshot is lost");
        vv_hint(error, "nothing was loaded; run the command again");
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvEntry *entry = (const VvEntry *)relation;
    vv_entry_describe(entry, database->client, scope);
    const bool converts =
        table != NULL && convert_arrays(database->client, entry, table, scope, json);
    return vv_client_render(database->client,
                            converts ? SQL(source, rows_with_json) : SQL(source, all_rows), scope,
                            error);
}

/* In place of the hints that speak of a query. */
static void hint_at_relation(const VvClient *client, const VvSourceRelation *relation,
                             bool has_watermark, VarveError *error) {
    if (client->is_contended) {
        vv_hint(error, "nothing was loaded; run the command again");
    } else if (client->failed_stage == VV_ASKING && error->status == VARVE_USAGE) {
        vv_hint(error, "leave it out with \"!%s\" in `tables`", relation->qualified);
    } else if (client->failed_stage == VV_ASKING) {
        vv_hint(error, "grant SELECT on it, %sor leave it out with \"!%s\" in `tables`",
                has_watermark ? "check that >= applies to its watermark, " : "",
                relation->qualified);
    } else if (error->status == VARVE_REFUSED) {
        vv_hint(error,
                "mend the value; or leave the table out with \"!%s\" in `tables`, and give it a "
                "query that converts the column",
                relation->qualified);
    }
}

/* Takes the extract. A driver that has connected anew by itself has no snapshot to resume. */
static VvExtract *conclude(VvDatabase *database, VvExtract *extract, bool is_read,
                           VarveError *error) {
    VarveError later = {0};
    database->is_lost =
        database->is_lost || !vv_snapshot_resume(database->client, is_read ? error : &later);
    if (is_read && !database->is_lost) {
        return extract;
    }
    vv_error_prefix(error, "%s", extract->name);
    vv_extract_free(extract);
    return NULL;
}

VvExtract *vv_database_extract(VvDatabase *database, const VvSourceRelation *relation,
                               const VvTable *table, VvWatermark from, VvOptions read,
                               VarveError *error) {
    VvClient *client = database->client;
    VvExtract *extract = new_extract(database, relation);
    const VvEntry *entry = (const VvEntry *)relation;
    g_autoptr(GPtrArray) json = vv_strings_copy(entry->json);
    g_autofree char *query = query_of(database, relation, table, json, error);
    const VvFetch fetch = {client, query, table, from, .json = json, .error = error};
    const bool is_read = query != NULL && vv_extract_fill(extract, fetch, read) &&
                         vv_snapshot_confirm(client, entry, error);
    if (!is_read) {
        hint_at_relation(client, relation, table->source.watermark != NULL, error);
    }
    return conclude(database, extract, is_read, error);
}

VvExtract *vv_database_describe(VvDatabase *database, const VvSourceRelation *relation,
                                VarveError *error) {
    VvClient *client = database->client;
    VvExtract *extract = new_extract(database, relation);
    g_autofree char *query = query_of(database, relation, NULL, NULL, error);
    const bool is_read = query != NULL && vv_extract_describe(extract, client, query, error);
    const bool is_declined = !is_read && client->failed_stage == VV_ASKING;
    extract = conclude(database, extract, is_read, error);
    if (is_declined && !database->is_lost) {
        error->status = VARVE_REFUSED;
    }
    return extract;
}
