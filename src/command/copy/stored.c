/* The original's stored tables, with the columns that they really have. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "command/copy/private.h"

static const char *const PART_NAMES[VV_COPY_PARTS] = {"versions", "keys",   "ranges", "partitions",
                                                      "spared",   "events", "rejects"};
/* The copy has its own format, views and slots, and the stamp is of one server's catalogue. */
static const char *const UNCARRIED[] = {"format",        "behind",        "captures",
                                        "objects_stamp", "catalog_stamp", NULL};

typedef struct {
    const VvCopy *copy;
    GHashTable *widths[2]; /* of the tables of varve_meta and of varve_store, by name */
    GPtrArray *stored;
} Listing;

static const char *const SCHEMAS[] = {"varve_meta", "varve_store"};

static void free_stored(void *data) {
    VvStored *stored = data;
    g_clear_pointer(&stored->shape, varve_rows_free);
    g_clear_pointer(&stored->layout, varve_rows_free);
    g_free(stored->name);
    g_free(stored->sql);
    g_free(stored);
}

bool vv_stored_blame(const VvStored *stored, VarveError *error) {
    if (stored->table == NULL) {
        return vv_error_prefix(error, "varve_meta.%s", stored->name);
    }
    return stored->part == VV_COPY_VERSIONS
               ? vv_error_prefix(error, "table %s", stored->table->name)
               : vv_error_prefix(error, "table %s, its %s", stored->table->name,
                                 PART_NAMES[stored->part]);
}

static VvOk read_widths(const Listing *listing) {
    const VvSql sql = {listing->copy->original->engine, NULL, listing->copy->error};
    g_autoptr(VarveRows) rows = vv_sql_stream(&sql, SQL(copy, widths));
    while (vv_rows_next(rows, sql.error)) {
        const int64_t width = vv_rows_int(rows, 2);
        g_hash_table_insert(
            listing->widths[g_str_equal(varve_rows_text(rows, 0, NULL), SCHEMAS[1])],
            g_strdup(varve_rows_text(rows, 1, NULL)), g_memdup2(&width, sizeof width));
    }
    return vv_rows_ok(rows);
}

/* An engine may fold the case of a name that the copy's keeps. */
static const char *spell_as_stored(const VvCopy *copy, const VvTable *table, const char *name) {
    for (guint i = 0; table != NULL && i < table->columns->len + table->former->len; i++) {
        const VvColumn *column = i < table->columns->len
                                     ? table->columns->pdata[i]
                                     : table->former->pdata[i - table->columns->len];
        g_autofree char *spelling =
            column->stored != NULL ? vv_engine_name(copy->original->engine, column->stored) : NULL;
        if (g_strcmp0(spelling, name) == 0) {
            return column->stored;
        }
    }
    return name;
}

/* The column that has taken this spare one, or NULL. */
static const VvColumn *find_taker(const VvTable *table, const char *spare) {
    const VvColumn *column = vv_columns_find_stored(table->columns, spare);
    return column != NULL ? column : vv_columns_find_stored(table->former, spare);
}

/* A spare column has values only if it is taken, and a decimal then has its taker's precision. */
static void add_to_shape(const VvCopy *copy, VvStored *stored, const char *name, VvType type) {
    const bool is_spare = stored->table != NULL && vv_storage_is_spare(name);
    const VvColumn *taker = is_spare ? find_taker(stored->table, name) : NULL;
    const VvType exact = taker != NULL && taker->type.kind == VARVE_DECIMAL ? taker->type : type;
    const bool is_carried =
        is_spare ? taker != NULL : !g_str_equal(name, "_key_hash") || !copy->dialect->has_sha512;
    const bool stays_spare = is_spare && copy->dialect->ties_dependants;
    if (is_carried) {
        vv_rows_add_column(stored->shape, name, exact);
    }
    if (is_carried || stays_spare) {
        vv_rows_add_column(stored->layout, name, stays_spare && type.precision == 0 ? type : exact);
    }
}

/* On a server, a query also shows the columns that loads have added since the snapshot. They come
 * last, and `width` cuts them off. */
static VvOk read_shape(const VvCopy *copy, VvStored *stored, size_t width) {
    g_autoptr(VarveRows) layout = vv_sql_all(&(VvSql){copy->original->engine, NULL, copy->error},
                                             SQL(retype, layout, VV_SQL("target", stored->sql)));
    stored->shape = vv_rows_in_memory();
    stored->layout = vv_rows_in_memory();
    for (size_t i = 0; layout != NULL && i < MIN(width, varve_rows_width(layout)); i++) {
        const char *name = spell_as_stored(copy, stored->table, varve_rows_name(layout, i));
        add_to_shape(copy, stored, name, vv_rows_full_type(layout, i));
    }
    return layout != NULL;
}

static VvOk add_stored(const Listing *listing, const VvTable *table, VvCopyPart part,
                       const char *name) {
    VarveError *error = listing->copy->error;
    g_autofree char *quoted = vv_sql_quote(name, '"');
    VvStored *stored = g_new0(VvStored, 1);
    *stored = (VvStored){.table = table,
                         .part = part,
                         .name = g_strdup(name),
                         .sql = g_strjoin(".", SCHEMAS[table != NULL], quoted, NULL)};
    g_ptr_array_add(listing->stored, stored);
    const int64_t *width = g_hash_table_lookup(listing->widths[table != NULL], name);
    if (width == NULL) {
        vv_fail(error, VARVE_FAILURE, "the original lacks %s", stored->sql);
        vv_hint(error, "if it was dropped by hand, restore a backup");
    }
    return (width != NULL && read_shape(listing->copy, stored, (size_t)*width)) ||
           vv_stored_blame(stored, error);
}

static VvOk add_catalogue(const Listing *listing) {
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(listing->widths[0]), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name != NULL; name = name->next) {
        if (!g_strv_contains(UNCARRIED, name->data) &&
            !add_stored(listing, NULL, VV_COPY_PARTS, name->data)) {
            return false;
        }
    }
    return true;
}

static VvOk add_storage(const Listing *listing, const VvTable *table) {
    for (VvCopyPart part = 0; vv_storage_exists(table) && part < VV_COPY_PARTS; part++) {
        if (!add_stored(listing, table, part, vv_storage_table(table, PART_NAMES[part]).name)) {
            return false;
        }
    }
    return true;
}

GPtrArray *vv_copy_list_stored(const VvCopy *copy) {
    g_autoptr(GHashTable) meta = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) store = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) stored = g_ptr_array_new_with_free_func(free_stored);
    const Listing listing = {copy, {meta, store}, stored};
    const GPtrArray *tables = copy->original->applied->tables;
    bool is_listed = read_widths(&listing) && add_catalogue(&listing);
    for (guint i = 0; is_listed && i < tables->len; i++) {
        is_listed = add_storage(&listing, tables->pdata[i]);
    }
    return is_listed ? g_steal_pointer(&stored) : NULL;
}

char *vv_stored_query(const VvStored *stored, VvEngine *engine, bool has_one_zero,
                      VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (size_t i = 0; i < varve_rows_width(stored->shape); i++) {
        const VvType type = vv_rows_full_type(stored->shape, i);
        VvScope *item = vv_scope_item(scope, "cells");
        vv_scope_name(item, "column", varve_rows_name(stored->shape, i));
        vv_scope_sql(item, "type", vv_engine_type(engine, type).text);
        vv_scope_flag(item, "has_one_zero", has_one_zero && type.kind == VARVE_DOUBLE);
    }
    return vv_sql_render(&(VvSql){engine, scope, error},
                         SQL(copy, rows, VV_SQL("table", stored->sql)));
}
