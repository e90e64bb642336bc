/* Finds the keys that a user gave, in each form that the table has had. */
#include "history/ask/ask.h"
#include "history/erase/private.h"

static void clear_erased(void *data) {
    g_free(((VvErased *)data)->secret);
}

VvErasure *vv_erasure_new(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(VvErasure) erasure = g_new0(VvErasure, 1);
    erasure->sql = (VvSql){engine, vv_table_scope(engine, table), error};
    erasure->tables = g_array_new(FALSE, FALSE, sizeof(VvErased));
    g_array_set_clear_func(erasure->tables, clear_erased);
    erasure->referrers = g_array_new(FALSE, FALSE, sizeof(VvReferrer));
    erasure->unknown = g_array_new(FALSE, FALSE, sizeof(guint));
    if (!vv_catalogue_has(engine, "erased_keys", &erasure->has_registry, error)) {
        return NULL;
    }
    const VvErased first = {.table = table, .secret = vv_erasure_secret(erasure, table)};
    g_array_append_val(erasure->tables, first);
    return first.secret != NULL ? g_steal_pointer(&erasure) : NULL;
}

void vv_erasure_free(VvErasure *erasure) {
    vv_scope_free(erasure->sql.scope);
    g_array_unref(erasure->tables);
    g_array_unref(erasure->referrers);
    g_array_unref(erasure->unknown);
    g_free(erasure);
}

VvScope *vv_erasure_scope(const VvErasure *erasure, const VvTable *table, guint place) {
    VvScope *scope = vv_table_scope(erasure->sql.engine, table);
    vv_scope_inherit(scope, erasure->sql.scope);
    vv_scope_int(scope, "place", place);
    return scope;
}

GPtrArray *vv_table_forms(const VvTable *table) {
    GPtrArray *forms = g_ptr_array_new_with_free_func((GDestroyNotify)vv_table_free);
    g_ptr_array_add(forms, vv_table_copy(table));
    int64_t until = 0;
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *column = table->former->pdata[i];
        if (column->until_load != until) {
            until = column->until_load;
            g_ptr_array_add(forms, vv_table_as_known(table, until - 1, until - 1));
        }
    }
    return forms;
}

/* Lists those of the keys that this form can hold. `unfit` tells of one that it cannot. */
static guint list_given(const VvSql *sql, const VvTable *form, const GArray *keys,
                        VarveError *unfit) {
    for (guint i = 0; i < form->key->len; i++) {
        const VvColumn *column = vv_table_column(form, form->key->pdata[i]);
        vv_scope_name(vv_scope_add_column(sql->scope, "given_key", sql->engine, form, column),
                      "value", column->stored);
    }
    guint count = 0;
    for (guint place = 0; place < keys->len; place++) {
        g_autoptr(GPtrArray) values =
            vv_key_parse(form, g_array_index(keys, VvGivenKey, place).parts, unfit);
        if (values == NULL) {
            continue;
        }
        VvScope *row = vv_scope_item(sql->scope, "given_rows");
        vv_scope_int(row, "place", place);
        for (guint i = 0; i < values->len; i++) {
            vv_scope_text(vv_scope_item(row, "parts"), "text", values->pdata[i]);
        }
        count++;
    }
    return count;
}

/* Adds to the work table `named`, unless no key fits the form. */
static VvOk look_up(const VvErasure *erasure, const VvTable *form, bool is_former,
                    const GArray *keys, bool *has_named, VarveError *unfit) {
    const VvSql *own = &erasure->sql;
    g_autoptr(VvScope) scope = vv_table_scope(own->engine, form);
    const VvSql sql = {own->engine, scope, own->error};
    if (list_given(&sql, form, keys, unfit) == 0) {
        return true;
    }
    g_autofree char *typed = vv_sql_render(&sql, SQL(keys, typed));
    g_autofree char *encoding = vv_sql_render(&sql, SQL(hash, encode_key));
    const VvStatement query = is_former ? SQL(keys, named_lost, VV_SQL("encoding", encoding),
                                              VV_FLAG("has_named", *has_named))
                                        : SQL(keys, named);
    *has_named = true;
    return typed != NULL && encoding != NULL &&
           vv_sql_make(own, SQL(keys, given, VV_SQL("typed", typed)), NULL) &&
           vv_sql_make(own, query, NULL);
}

static VvOk list_unknown(VvErasure *erasure, guint count) {
    const VvSql *sql = &erasure->sql;
    g_autofree char *fingerprint =
        vv_render_fingerprint(sql, vv_erased(erasure, 0)->secret, "_encoding");
    if (fingerprint == NULL || !vv_sql_make(sql,
                                            SQL(keys, found, VV_SQL("fingerprint", fingerprint),
                                                VV_FLAG("has_registry", erasure->has_registry)),
                                            NULL)) {
        return false;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, SQL(keys, found_places));
    bool has_row = vv_rows_next(rows, sql->error);
    for (guint place = 0; place < count; place++) {
        if (has_row && vv_rows_int(rows, 0) == place) {
            erasure->erased_by = MAX(erasure->erased_by, vv_rows_int(rows, 1));
            has_row = vv_rows_next(rows, sql->error);
        } else {
            g_array_append_val(erasure->unknown, place);
        }
    }
    return vv_rows_ok(rows);
}

VvOk vv_erasure_find(VvErasure *erasure, const GArray *keys) {
    const VvTable *table = vv_erased(erasure, 0)->table;
    VarveError *error = erasure->sql.error;
    g_autoptr(GPtrArray) forms = vv_table_forms(table);
    VarveError unfit = {0};
    bool has_named = false;
    for (guint i = 0; i < forms->len; i++) {
        if (!look_up(erasure, forms->pdata[i], i > 0, keys, &has_named,
                     i == 0 ? &unfit : &(VarveError){0})) {
            return false;
        }
    }
    if (has_named && !list_unknown(erasure, keys->len)) {
        return false;
    }
    if (has_named && erasure->unknown->len < keys->len) {
        return true;
    }
    if (unfit.status != VARVE_OK) {
        *error = unfit;
        return false;
    }
    vv_fail(error, VARVE_USAGE, "table %s has %s, and never had", table->name,
            keys->len == 1 ? "no such key" : "none of these keys");
    return vv_hint(error, "keys compare exactly; `varve show %s --search TEXT` finds the spelling",
                   table->name);
}
