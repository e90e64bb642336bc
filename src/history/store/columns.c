#include "history/store/columns.h"

#include "history/store/retype.h"
#include "history/store/table_scope.h"
#include "history/store/tuning.h"
#include "model/former.h"

/* DuckDB cannot alter a table after updating it in the same transaction. So the columns come
 * first, and note here which updates are left to do. */
typedef struct {
    VvSql sql;
    const VvTable *applied, *next;
    bool has_stale_rows, has_stale_keys;
} Change;

const VvColumn *vv_storage_continued(const VvTable *applied, const VvColumn *column) {
    const VvColumn *old =
        column->stored != NULL ? vv_columns_find_number(applied->columns, column->number) : NULL;
    return old != NULL && old->since_load > 0 && old->since_load == column->since_load ? old : NULL;
}

static bool is_tracked(const VvTable *table, const VvColumn *column) {
    return vv_table_on_change(table, column) == VV_ON_VERSION && !vv_table_is_key(table, column);
}

static bool is_key_storage(const VvTable *table, const char *stored) {
    const VvColumn *column = vv_columns_find_stored(table->columns, stored);
    return column != NULL && vv_table_is_key(table, column);
}

/* The column whose values fill the new storage of `column`, or NULL. */
static const VvColumn *find_source(const Change *change, const VvColumn *column) {
    const VvColumn *old = vv_storage_continued(change->applied, column);
    return old != NULL ? old : vv_table_last_former(change->next, column);
}

static VvOk run_on_column(const Change *change, const VvColumn *column, VvStatement statement) {
    g_autoptr(VvScope) scope = vv_scope_new(change->sql.scope);
    const VvSql sql = {change->sql.engine, scope, change->sql.error};
    vv_scope_add_column(scope, "subject", sql.engine, change->next, column);
    return vv_storage_aim(&sql, "versions") && vv_sql_run(&sql, statement);
}

static VvOk retype(const Change *change, const VvColumn *column, const VvColumn *source,
                   VvRetypeStep step) {
    return vv_storage_retype(&change->sql, change->next, column, source, step);
}

/* A fingerprint cannot be converted, so the key could come back under its new spelling. */
static VvOk check_none_erased(const Change *change, const VvColumn *column) {
    const VvSql *sql = &change->sql;
    int64_t erased = 0;
    if (!vv_sql_int(sql, SQL(erase, count_standing), &erased) || erased == 0) {
        return sql->error->status == VARVE_OK;
    }
    vv_fail(sql->error, VARVE_USAGE,
            "table %s, column %s: a key's type cannot change while keys are erased",
            change->next->name, column->name);
    return vv_hint(sql->error, "keep the type, and convert the column with a contract's `map`");
}

/* Hashes skip NULLs, so a new column changes none. */
static VvOk add_storage(const Change *change, const VvColumn *column) {
    const VvColumn *source = find_source(change, column);
    const bool continues = vv_storage_continued(change->applied, column) != NULL;
    return (!continues || retype(change, column, source, VV_CHECK_STANDING_VALUES)) &&
           run_on_column(change, column, SQL(storage, add_column)) &&
           (source == NULL || retype(change, column, source, VV_FILL_VERSIONS));
}

static VvOk add_key_storage(const Change *change, const VvColumn *column) {
    const VvColumn *source = find_source(change, column);
    const bool has_values = source != NULL && is_key_storage(change->applied, source->stored);
    return vv_tuning_drop_indexes(&change->sql, change->next) &&
           run_on_column(change, column, SQL(storage, add_key_column)) &&
           (!has_values || retype(change, column, source, VV_FILL_KEYS));
}

static VvOk alter_column(Change *change, const VvColumn *column) {
    const VvTable *applied = change->applied;
    const VvColumn *old = vv_storage_continued(applied, column);
    const VvColumn *there = vv_columns_find_stored(applied->columns, column->stored);
    there = there != NULL ? there : vv_columns_find_stored(applied->former, column->stored);
    const bool is_key = vv_table_is_key(change->next, column);
    const bool is_retyped = there != NULL && !vv_type_equal(there->type, column->type);
    const bool is_converted = old != NULL && !vv_type_equal(old->type, column->type);
    change->has_stale_rows |=
        (old != NULL && is_tracked(applied, old) != is_tracked(change->next, column)) ||
        (is_converted && is_tracked(change->next, column));
    if (is_key && (is_retyped || is_converted)) {
        change->has_stale_keys = true;
        if (!check_none_erased(change, column) ||
            !vv_tuning_drop_indexes(&change->sql, change->next)) {
            return false;
        }
    }
    return (!is_retyped || retype(change, column, there, VV_RETYPE_IN_PLACE)) &&
           (there != NULL || add_storage(change, column)) &&
           (!is_key || is_key_storage(applied, column->stored) || add_key_storage(change, column));
}

static bool has_same_key_storage(const VvTable *applied, const VvTable *next) {
    bool is_same = applied->key->len == next->key->len;
    for (guint i = 0; is_same && i < next->key->len; i++) {
        is_same = g_str_equal(vv_table_column(applied, applied->key->pdata[i])->stored,
                              vv_table_column(next, next->key->pdata[i])->stored);
    }
    return is_same;
}

static const char *find_key_successor(const Change *change, const VvColumn *old) {
    for (guint i = 0; i < change->next->key->len; i++) {
        const VvColumn *column = vv_table_column(change->next, change->next->key->pdata[i]);
        const VvColumn *source = find_source(change, column);
        if (source != NULL && g_str_equal(source->stored, old->stored)) {
            return column->stored;
        }
    }
    return NULL;
}

static VvOk drop_lost_keys(const Change *change) {
    const VvSql *sql = &change->sql;
    bool loses_columns = false;
    for (guint i = 0; i < change->applied->key->len; i++) {
        const VvColumn *old = vv_table_column(change->applied, change->applied->key->pdata[i]);
        if (!is_key_storage(change->next, old->stored)) {
            vv_scope_successor(
                vv_scope_add_column(sql->scope, "leaving", sql->engine, change->applied, old),
                find_key_successor(change, old));
            loses_columns = true;
        }
    }
    return !loses_columns || (vv_sql_run(sql, SQL(storage, blank_lost_keys)) &&
                              vv_sql_run(sql, SQL(storage, empty_key_columns)));
}

/* The keys may now be matched by another column, which their index must follow. A key of one column
 * had no encoding. */
static VvOk rehash_keys(const Change *change) {
    const VvSql *sql = &change->sql;
    return vv_tuning_drop_indexes(sql, change->next) &&
           vv_sql_run(sql, SQL(storage, add_key_encoding)) && drop_lost_keys(change) &&
           vv_sql_run(sql, SQL(storage, rehash_keys)) &&
           vv_tuning_create_indexes(sql, change->next);
}

static VvOk pin_equal_neighbours(const VvSql *sql) {
    return vv_tuning_expect(sql, VV_MANY_ROWS) && vv_sql_run(sql, SQL(storage, unpin)) &&
           vv_sql_run(sql, SQL(storage, pin_equal_neighbours)) &&
           vv_tuning_finish(sql, VV_MANY_ROWS, 0);
}

VvOk vv_storage_alter(VvEngine *engine, const VvTable *applied, const VvTable *next,
                      bool *is_rehashed, VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, next);
    Change change = {
        {engine, scope, error}, applied, next, false, !has_same_key_storage(applied, next)};
    for (guint i = 0; i < next->columns->len; i++) {
        const VvColumn *column = next->columns->pdata[i];
        if (column->stored != NULL && !alter_column(&change, column)) {
            return false;
        }
    }
    *is_rehashed = change.has_stale_rows;
    const bool has_stale_pins = change.has_stale_rows ||
                                applied->tracks_source != next->tracks_source ||
                                applied->tracks_contract != next->tracks_contract;
    return (!change.has_stale_keys || rehash_keys(&change)) &&
           (!change.has_stale_rows || vv_sql_run(&change.sql, SQL(storage, rehash_versions))) &&
           (!has_stale_pins || pin_equal_neighbours(&change.sql));
}
