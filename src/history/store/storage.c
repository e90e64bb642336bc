#include "history/store/storage.h"

#include "history/log/log.h"
#include "history/store/catalogue.h"
#include "history/store/columns.h"
#include "history/store/retype.h"
#include "history/store/table_scope.h"
#include "history/store/tuning.h"
#include "model/document.h"
#include "model/former.h"

static const struct {
    const char *name; /* in the table's scope */
    VvStatement create;
} PARTS[] = {
    {"versions", SQL(storage, create_versions)}, {"keys", SQL(storage, create_keys)},
    {"ranges", SQL(storage, create_ranges)},     {"partitions", SQL(storage, create_partitions)},
    {"spared", SQL(storage, create_spared)},     {"events", SQL(storage, create_events)},
    {"rejects", SQL(storage, create_rejects)},
};
/* The first so many have the table's columns. The others are the same under every definition. */
enum { SHAPED_PARTS = 2 };

bool vv_storage_exists(const VvTable *table) {
    return table != NULL && table->key_kind != VV_KEY_OPEN;
}

static VvOk create_parts(VvEngine *engine, const VvTable *table, size_t count, VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < count; i++) {
        if (!vv_sql_run(&sql, PARTS[i].create)) {
            return false;
        }
    }
    return vv_tuning_create_indexes(&sql, table);
}

static VvOk drop_parts(VvEngine *engine, const VvTable *table, size_t count, VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < count; i++) {
        if (!vv_storage_release(&sql, table, PARTS[i].name) ||
            !vv_storage_aim(&sql, PARTS[i].name) || !vv_sql_run(&sql, SQL(storage, drop))) {
            return false;
        }
    }
    return true;
}

/* Before the first load there are no rows to keep. */
static VvOk replace_parts(VvEngine *engine, const VvTable *applied, const VvTable *next,
                          VarveError *error) {
    const bool existed = vv_storage_exists(applied);
    const bool exists = vv_storage_exists(next);
    const size_t count = existed && exists ? SHAPED_PARTS : G_N_ELEMENTS(PARTS);
    return (!existed || drop_parts(engine, applied, count, error)) &&
           (!exists || create_parts(engine, next, count, error));
}

static VvOk check_width(const VvEngine *engine, const VvTable *table, VarveError *error) {
    const int most = vv_engine_dialect(engine)->max_columns;
    int stored = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        stored += column->stored != NULL;
    }
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *former = table->former->pdata[i];
        stored += vv_columns_find_stored(table->columns, former->stored) == NULL &&
                  vv_columns_find_stored(table->former, former->stored) == former;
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

/* Gives `column` storage of its own, and leaves `old` as it is for the time before the last undo.
 */
static void leave_behind(VvTable *table, const VvColumn *column, const VvColumn *old,
                         int64_t last_undo) {
    VvColumn *former = vv_table_keep_former(table, column, last_undo);
    g_free(former->stored);
    former->stored = g_strdup(old->stored);
    former->type = old->type;
    vv_table_settle(table, &table->settings, false);
    former->successor = g_strdup(column->stored);
}

static VvOk plan_retype(VvEngine *engine, VvTable *next, const VvColumn *column,
                        const VvColumn *old, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, next->name, error);
    if (log == NULL || vv_log_last_undo(log) == 0) {
        return log != NULL;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, next);
    const bool is_in_place = g_str_equal(old->stored, column->stored);
    if (is_in_place &&
        vv_storage_retype(&(VvSql){engine, scope, error}, next, column, old, VV_CHECK_ALL_VALUES)) {
        return true;
    }
    if (is_in_place && error->status != VARVE_USAGE) {
        return false;
    }
    vv_error_clear(error);
    leave_behind(next, column, old, vv_log_last_undo(log));
    return true;
}

VvOk vv_storage_plan_retypes(VvEngine *engine, const VvTable *applied, VvTable *next,
                             VarveError *error) {
    for (guint i = 0; applied != NULL && i < next->columns->len; i++) {
        const VvColumn *column = next->columns->pdata[i];
        const VvColumn *old = vv_storage_continued(applied, column);
        if (old != NULL && !vv_type_equal(old->type, column->type) &&
            !plan_retype(engine, next, column, old, error)) {
            return false;
        }
    }
    return true;
}

VvOk vv_storage_sync(VvEngine *engine, const VvTable *applied, const VvTable *next, bool *changed,
                     VarveError *error) {
    *changed = applied == NULL || !same_definition(applied, next);
    if (!*changed) {
        return true;
    }
    if (!check_width(engine, next, error)) {
        return false;
    }
    if (vv_storage_exists(applied) && vv_table_has_past(applied)) {
        bool is_rehashed = false;
        return vv_storage_alter(engine, applied, next, &is_rehashed, error) &&
               (is_rehashed ? vv_catalogue_save_rehashed_table(engine, next, error)
                            : vv_catalogue_save_table(engine, next, error));
    }
    return replace_parts(engine, applied, next, error) &&
           vv_catalogue_save_table(engine, next, error);
}
