#include "history/storage.h"

#include "history/catalogue.h"
#include "history/storage_retype.h"
#include "history/table_scope.h"
#include "history/tuning.h"
#include "model/document.h"

/* Each is a name in the table's scope, and has a file storage/create_NAME.sql. */
static const char *const PARTS[] = {"versions", "keys",   "ranges", "partitions",
                                    "spared",   "events", "rejects"};
/* The first so many have the table's columns. The others are the same under every definition. */
enum { SHAPED_PARTS = 2 };

/* What is left to do once the columns are in place. DuckDB cannot alter a table after updating it
 * in the same transaction, so the updates come last. */
typedef struct {
    bool row_hashes, key_hashes, pins;
} Stale;

bool vv_storage_exists(const VvTable *table) {
    return table != NULL && table->key_kind != VV_KEY_OPEN;
}

static bool has_had_load(const VvTable *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->since_load > 0) {
            return true;
        }
    }
    return false;
}

static bool create_parts(VvEngine *engine, const VvTable *table, size_t count, VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strconcat("storage/create_", PARTS[i], NULL);
        if (!vv_sql_run(&sql, name)) {
            return false;
        }
    }
    return vv_tuning_create_indexes(&sql, table);
}

static bool drop_parts(VvEngine *engine, const VvTable *table, size_t count, VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < count; i++) {
        if (!vv_storage_release(&sql, table, PARTS[i]) || !vv_storage_aim(&sql, PARTS[i]) ||
            !vv_sql_run(&sql, "storage/drop")) {
            return false;
        }
    }
    return true;
}

static const VvColumn *column_numbered(const VvTable *table, int number) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->number == number) {
            return column;
        }
    }
    return NULL;
}

static bool is_tracked(const VvTable *table, const VvColumn *column) {
    return vv_table_on_change(table, column) == VV_ON_VERSION && !vv_table_is_key(table, column);
}

/* Hashes skip NULLs, so a new column changes none. */
static bool add_column(const VvSql *outer, const VvTable *table, const VvColumn *column) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    const VvSql sql = {outer->engine, scope, outer->error};
    vv_scope_add_column(scope, "subject", sql.engine, table, column);
    if (!vv_storage_aim(&sql, "versions") || !vv_sql_run(&sql, "storage/add_column")) {
        return false;
    }
    return !vv_table_is_key(table, column) ||
           (vv_storage_aim(&sql, "keys") && vv_sql_run(&sql, "storage/add_column"));
}

/* A fingerprint cannot be converted, so the key could come back under its new spelling. */
static bool check_none_erased(const VvSql *sql, const VvTable *table, const VvColumn *column) {
    int64_t erased = 0;
    if (!vv_sql_int(sql, "erase/count_standing", &erased) || erased == 0) {
        return sql->error->status == VARVE_OK;
    }
    vv_fail(sql->error, VARVE_USAGE,
            "table %s, column %s: a key's type cannot change while keys are erased", table->name,
            column->name);
    return vv_hint(sql->error, "keep the type, and convert the column with a contract's `map`");
}

static bool alter_column(const VvSql *sql, const VvTable *applied, const VvTable *next,
                         const VvColumn *column, Stale *stale) {
    const VvColumn *old = column_numbered(applied, column->number);
    const bool is_key = vv_table_is_key(next, column);
    if (old == NULL) {
        stale->key_hashes |= is_key; /* a key of one column had no encoding */
        return add_column(sql, next, column);
    }
    stale->row_hashes |= is_tracked(applied, old) != is_tracked(next, column);
    if (vv_type_equal(old->type, column->type)) {
        return true;
    }
    stale->row_hashes |= is_tracked(next, column) && old->since_load > 0;
    stale->key_hashes |= is_key;
    return (!is_key ||
            (check_none_erased(sql, next, column) && vv_tuning_drop_indexes(sql, next))) &&
           vv_storage_retype(sql, next, column, old->type);
}

/* The keys may now be matched by another column, which their index must follow. */
static bool rehash_keys(const VvSql *sql, const VvTable *table) {
    return vv_tuning_drop_indexes(sql, table) && vv_run_if_any(sql, "storage/add_key_encoding") &&
           vv_run_if_any(sql, "storage/rehash_keys") && vv_tuning_create_indexes(sql, table);
}

static bool pin_equal_neighbours(const VvSql *sql) {
    return vv_tuning_expect(sql, VV_MANY_ROWS) && vv_sql_run(sql, "storage/pin_equal_neighbours") &&
           vv_tuning_finish(sql, VV_MANY_ROWS, 0);
}

static bool alter_parts(VvEngine *engine, const VvTable *applied, const VvTable *next, Stale *stale,
                        VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, next);
    const VvSql sql = {engine, scope, error};
    for (guint i = 0; i < next->columns->len; i++) {
        const VvColumn *column = next->columns->pdata[i];
        if (column->stored != NULL && !alter_column(&sql, applied, next, column, stale)) {
            return false;
        }
    }
    stale->pins = stale->row_hashes || applied->tracks_source != next->tracks_source ||
                  applied->tracks_contract != next->tracks_contract;
    return (!stale->key_hashes || rehash_keys(&sql, next)) &&
           (!stale->row_hashes || vv_sql_run(&sql, "storage/rehash_versions")) &&
           (!stale->pins || pin_equal_neighbours(&sql));
}

/* Before the first load there are no rows to keep. */
static bool replace_parts(VvEngine *engine, const VvTable *applied, const VvTable *next,
                          VarveError *error) {
    const bool existed = vv_storage_exists(applied);
    const bool exists = vv_storage_exists(next);
    const size_t count = existed && exists ? SHAPED_PARTS : G_N_ELEMENTS(PARTS);
    return (!existed || drop_parts(engine, applied, count, error)) &&
           (!exists || create_parts(engine, next, count, error));
}

static bool check_width(const VvEngine *engine, const VvTable *table, VarveError *error) {
    const int most = vv_engine_dialect(engine)->max_columns;
    int stored = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        stored += column->stored != NULL;
    }
    if (most == 0 || stored <= most) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "table %s has %d columns, and this engine holds at most %d",
            table->name, stored, most);
    return vv_hint(error, "split the extract into tables that share the key, or use DuckDB");
}

static bool same_definition(const VvTable *a, const VvTable *b) {
    g_autofree char *text_a = vv_table_encode(a);
    g_autofree char *text_b = vv_table_encode(b);
    return g_str_equal(text_a, text_b);
}

bool vv_storage_sync(VvEngine *engine, const VvTable *applied, const VvTable *next, bool *changed,
                     VarveError *error) {
    *changed = applied == NULL || !same_definition(applied, next);
    if (!*changed) {
        return true;
    }
    if (!check_width(engine, next, error)) {
        return false;
    }
    if (vv_storage_exists(applied) && has_had_load(applied)) {
        Stale stale = {0};
        if (!alter_parts(engine, applied, next, &stale, error)) {
            return false;
        }
        return stale.row_hashes ? vv_catalogue_save_rehashed_table(engine, next, error)
                                : vv_catalogue_save_table(engine, next, error);
    }
    return replace_parts(engine, applied, next, error) &&
           vv_catalogue_save_table(engine, next, error);
}
