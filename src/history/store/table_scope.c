/* The names of a table's storage, and the values that describe it to the statements. */
#include "history/store/store.h"

static const char *const TYPE_FLAGS[] = {
    [VARVE_TEXT] = "is_text",           [VARVE_INTEGER] = "is_integer",
    [VARVE_DECIMAL] = "is_decimal",     [VARVE_DOUBLE] = "is_double",
    [VARVE_BOOLEAN] = "is_boolean",     [VARVE_DATE] = "is_date",
    [VARVE_TIMESTAMP] = "is_timestamp", [VARVE_BINARY] = "is_binary",
    [VARVE_JSON] = "is_json",           [VARVE_UUID] = "is_uuid",
};

const char *const vv_storage_parts[] = {"versions", "keys",   "ranges",  "partitions",
                                        "spared",   "events", "rejects", NULL};

/* A stem has only letters, digits and "_", so nothing needs escaping. */
VvStorageName vv_storage_table(const VvTable *table, const char *part) {
    g_autofree char *stem = vv_table_stem(table);
    VvStorageName stored;
    g_snprintf(stored.name, sizeof stored.name, "%s__%s", stem, part);
    g_snprintf(stored.sql, sizeof stored.sql, "\"varve_store\".\"%s\"", stored.name);
    return stored;
}

bool vv_storage_exists(const VvTable *table) {
    return table != NULL && table->key_kind != VV_KEY_OPEN;
}

bool vv_storage_encodes_key(const VvTable *table) {
    return table->key->len != 1 || vv_table_is_keyless(table);
}

bool vv_storage_keeps_key_hash(const VvEngine *engine, const VvTable *table) {
    return table->hash == VV_SHA512 && !vv_engine_dialect(engine)->has_sha512;
}

bool vv_storage_is_spare(const char *stored) {
    return stored != NULL && g_str_has_prefix(stored, VV_SPARE_PREFIX);
}

bool vv_storage_is_abandoned(const VvTable *table, const VvColumn *former) {
    return vv_columns_find_stored(table->columns, former->stored) == NULL &&
           vv_columns_find_stored(table->former, former->stored) == former;
}

void vv_scope_kind(VvScope *item, VarveType kind) {
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_FLAGS); i++) {
        vv_scope_flag(item, TYPE_FLAGS[i], kind == i);
    }
}

VvScope *vv_scope_add_column(VvScope *scope, const char *list, const VvEngine *engine,
                             const VvTable *table, const VvColumn *column) {
    VvScope *item = vv_scope_item(scope, list);
    vv_scope_name(item, "column", column->stored);
    vv_scope_name(item, "name", column->name);
    vv_scope_text(item, "label", column->name);
    vv_scope_text(item, "stored_label", column->stored);
    vv_scope_sql(item, "type", vv_engine_type(engine, column->type).text);
    vv_scope_int(item, "number", column->number);
    vv_scope_flag(item, "ends_group", column->number % VV_GROUP_COLUMNS == 0);
    vv_scope_flag(item, "is_key", vv_table_is_key(table, column));
    vv_scope_flag(item, "is_overwritten", vv_table_on_change(table, column) == VV_ON_OVERWRITE);
    vv_scope_flag(item, "is_retired", column->retired);
    vv_scope_flag(item, "is_loose",
                  column->type.kind == VARVE_DECIMAL && vv_storage_is_spare(column->stored));
    vv_scope_kind(item, column->type.kind);
    return item;
}

bool vv_scope_as_shown(VvScope *item, const VvEngine *engine, const VvTable *table,
                       const VvColumn *column) {
    const char *json_type = vv_engine_dialect(engine)->json_type;
    const bool as_json = table->shows_json && column->type.kind == VARVE_JSON && json_type != NULL;
    vv_scope_flag(item, "as_json", as_json);
    if (as_json) {
        vv_scope_sql(item, "type", json_type);
    }
    return as_json;
}

static bool is_among(const VvTable *table, const GPtrArray *names, const VvColumn *column) {
    for (guint i = 0; i < names->len; i++) {
        if (vv_table_column(table, names->pdata[i]) == column) {
            return true;
        }
    }
    return false;
}

static void add_key(VvScope *scope, const VvEngine *engine, const VvTable *table) {
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    const bool composite = vv_storage_encodes_key(table);
    vv_scope_flag(scope, "composite", composite);
    vv_scope_flag(scope, "is_keyless", vv_table_is_keyless(table));
    vv_scope_flag(scope, "stores_key_hash", vv_storage_keeps_key_hash(engine, table));
    vv_scope_flag(scope, "has_partition", partition->len > 0);
    for (guint i = 0; i < table->key->len; i++) {
        const VvColumn *column = vv_table_column(table, table->key->pdata[i]);
        vv_scope_int(vv_scope_add_column(scope, "key", engine, table, column), "number", i + 1);
        if (is_among(table, partition, column)) {
            VvScope *item = vv_scope_add_column(scope, "partition", engine, table, column);
            vv_scope_int(item, "number", i + 1);
        }
        vv_scope_name(scope, "match", composite ? "_key" : column->stored);
    }
}

static gint by_number(gconstpointer a, gconstpointer b) {
    return (*(const VvColumn *const *)a)->number - (*(const VvColumn *const *)b)->number;
}

/* In the order of their numbers, which is the order of the hash's encoding. */
static void add_values(VvScope *scope, const VvEngine *engine, const VvTable *table) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && !vv_table_is_key(table, column)) {
            g_ptr_array_add(values, column);
        }
    }
    g_ptr_array_sort(values, by_number);
    bool seen[VV_ON_OVERWRITE + 1] = {false};
    bool has_retired = false;
    for (guint i = 0; i < values->len; i++) {
        const VvColumn *column = values->pdata[i];
        VvOnChange policy = vv_table_on_change(table, column);
        seen[policy] = true;
        if (policy == VV_ON_VERSION) {
            vv_scope_add_column(scope, "tracked", engine, table, column);
            continue;
        }
        vv_scope_add_column(scope, "untracked", engine, table, column);
        const char *list = policy == VV_ON_IGNORE ? "ignored" : "overwritten";
        vv_scope_add_column(scope, column->retired ? "retired" : list, engine, table, column);
        has_retired = has_retired || column->retired;
    }
    vv_scope_flag(scope, "has_retired", has_retired);
    vv_scope_flag(scope, "has_overwritten", seen[VV_ON_OVERWRITE]);
    vv_scope_flag(scope, "has_untracked", seen[VV_ON_IGNORE] || seen[VV_ON_OVERWRITE]);
}

static void add_hash(VvScope *scope, VvHash hash) {
    vv_scope_text(scope, "algorithm", vv_hash_name(hash));
    vv_scope_flag(scope, "sha256_128", hash == VV_SHA256_128);
    vv_scope_flag(scope, "sha256", hash == VV_SHA256);
    vv_scope_flag(scope, "sha512", hash == VV_SHA512);
    vv_scope_flag(scope, "md5", hash == VV_MD5);
}

void vv_scope_successor(VvScope *item, const char *successor) {
    vv_scope_flag(item, "has_successor", successor != NULL);
    if (successor != NULL) {
        vv_scope_name(item, "successor", successor);
    }
}

static void add_former(VvScope *scope, const VvEngine *engine, const VvTable *table) {
    vv_scope_flag(scope, "has_former", table->former->len > 0);
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *former = table->former->pdata[i];
        if (former->since_load > 0) {
            VvScope *item = vv_scope_add_column(scope, "former", engine, table, former);
            vv_scope_int(item, "until", former->until_load);
            vv_scope_successor(item, former->successor);
        }
        if (vv_storage_is_abandoned(table, former)) {
            vv_scope_add_column(scope, "abandoned", engine, table, former);
        }
    }
}

static void add_horizon(VvScope *scope, const VvHorizon *horizon) {
    vv_scope_flag(scope, "is_rewritten", horizon->rewritten_by != 0);
    vv_scope_flag(scope, "is_pruned", horizon->pruned_by != 0);
    vv_scope_flag(scope, "is_rekeyed", horizon->rekeyed_by != 0);
    vv_scope_int(scope, "rewritten_by", horizon->rewritten_by);
    vv_scope_int(scope, "known_from", horizon->known_from);
    vv_scope_time(scope, "pruned_to", horizon->pruned_to);
    vv_scope_time(scope, "rekeyed_to", horizon->rekeyed_to);
}

VvScope *vv_table_scope(const VvEngine *engine, const VvTable *table) {
    static const char *const LISTS[] = {"columns",   "key",     "partition",   "tracked",
                                        "untracked", "ignored", "overwritten", "former",
                                        "abandoned", "retired", "windows",     "by_value"};
    VvScope *scope = vv_scope_new(NULL);
    for (const char *const *part = vv_storage_parts; *part != NULL; part++) {
        vv_scope_sql(scope, *part, vv_storage_table(table, *part).sql);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        vv_scope_list(scope, LISTS[i]);
    }
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL) {
            vv_scope_add_column(scope, "columns", engine, table, column);
        }
    }
    vv_scope_text(scope, "table_name", table->name);
    vv_scope_flag(scope, "appends", vv_table_appends(table));
    vv_scope_flag(scope, "shows_json", table->shows_json);
    vv_scope_flag(scope, "as_json", false);
    vv_scope_flag(scope, "is_in_function", false);
    vv_scope_flag(scope, "is_loose", false);
    vv_scope_flag(scope, "has_column_v", vv_table_column(table, "v") != NULL);
    vv_scope_flag(scope, "tracks_source", table->tracks_source);
    vv_scope_flag(scope, "tracks_contract", table->tracks_contract);
    vv_scope_sql(scope, "binary_type", vv_engine_type(engine, (VvType){.kind = VARVE_BINARY}).text);
    vv_scope_sql(scope, "text_type", vv_engine_type(engine, (VvType){.kind = VARVE_TEXT}).text);
    add_key(scope, engine, table);
    add_values(scope, engine, table);
    add_hash(scope, table->hash);
    add_former(scope, engine, table);
    add_horizon(scope, &table->horizon);
    return scope;
}

static VvOk define_digest(const VvSql *sql, const char *key, VvStatement encode) {
    g_autofree char *encoding = vv_sql_render(sql, encode);
    return encoding != NULL &&
           vv_sql_define(sql, key, SQL(hash, digest, VV_SQL("encoding", encoding)));
}

VvOk vv_define_key_digest(const VvSql *sql) {
    return define_digest(sql, "key_digest", SQL(hash, encode_key));
}

VvOk vv_define_row_digest(const VvSql *sql) {
    return define_digest(sql, "row_digest", SQL(hash, encode_tracked));
}

VvOk vv_define_empty_digest(const VvSql *sql) {
    return vv_sql_define(sql, "empty_digest", SQL(hash, digest, VV_TEXT("encoding", "")));
}
