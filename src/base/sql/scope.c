#include "base/sql/scope.h"

#include "base/sql/lexer/lexer.h"

struct VvScope {
    const VvScope *parent;
    GHashTable *values;
};

static void value_free(void *data) {
    VvBound *value = data;
    g_free(value->sql);
    g_clear_pointer(&value->items, g_ptr_array_unref);
    g_free(value);
}

VvScope *vv_scope_new(const VvScope *parent) {
    VvScope *scope = g_new(VvScope, 1);
    scope->parent = parent;
    scope->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, value_free);
    return scope;
}

void vv_scope_inherit(VvScope *scope, const VvScope *parent) {
    scope->parent = parent;
}

void vv_scope_free(VvScope *scope) {
    if (scope != NULL) {
        g_hash_table_unref(scope->values);
        g_free(scope);
    }
}

const VvBound *vv_scope_find(const VvScope *scope, const char *key) {
    const VvBound *value = NULL;
    for (; scope != NULL && value == NULL; scope = scope->parent) {
        value = g_hash_table_lookup(scope->values, key);
    }
    return value;
}

const VvBound *vv_scope_find_own(const VvScope *scope, const char *key) {
    return g_hash_table_lookup(scope->values, key);
}

/* Takes `sql` over. */
static VvBound *put(VvScope *scope, const char *key, char *sql) {
    VvBound *value = g_new0(VvBound, 1);
    value->sql = sql;
    g_hash_table_replace(scope->values, g_strdup(key), value);
    return value;
}

void vv_scope_name(VvScope *scope, const char *key, const char *identifier) {
    put(scope, key, vv_sql_quote(identifier, '"'));
}

void vv_scope_qualified(VvScope *scope, const char *key, const char *schema, const char *name) {
    put(scope, key, vv_sql_qualified(schema, name));
}

void vv_scope_text(VvScope *scope, const char *key, const char *text) {
    put(scope, key, text == NULL ? g_strdup("CAST(NULL AS VARCHAR)") : vv_sql_quote(text, '\''));
}

void vv_scope_int(VvScope *scope, const char *key, int64_t number) {
    /* Without the brackets, a minus before the tag would start a comment. */
    put(scope, key,
        g_strdup_printf(number < 0 ? "(%" G_GINT64_FORMAT ")" : "%" G_GINT64_FORMAT, number));
}

void vv_scope_id(VvScope *scope, const char *key, int64_t number) {
    if (number == 0) {
        vv_scope_sql(scope, key, "CAST(NULL AS BIGINT)");
    } else {
        vv_scope_int(scope, key, number);
    }
}

void vv_scope_time(VvScope *scope, const char *key, VvTime time) {
    VvTimeText text = vv_time_full_text(time);
    put(scope, key,
        time == VV_NO_TIME ? g_strdup("CAST(NULL AS TIMESTAMP(6))")
                           : g_strdup_printf("TIMESTAMP '%s'", text.text));
}

void vv_scope_sql(VvScope *scope, const char *key, const char *fragment) {
    put(scope, key, g_strdup(fragment));
}

void vv_scope_flag(VvScope *scope, const char *key, bool on) {
    VvBound *value = put(scope, key, g_strdup(on ? "TRUE" : "FALSE"));
    value->is_flag = true;
    value->is_on = on;
}

static void item_free(void *item) {
    vv_scope_free(item);
}

static VvBound *put_list(VvScope *scope, const char *key) {
    VvBound *list = put(scope, key, NULL);
    list->items = g_ptr_array_new_with_free_func(item_free);
    return list;
}

void vv_scope_list(VvScope *scope, const char *key) {
    put_list(scope, key);
}

VvScope *vv_scope_item(VvScope *scope, const char *key) {
    VvBound *list = g_hash_table_lookup(scope->values, key);
    if (list == NULL || list->items == NULL) {
        list = put_list(scope, key);
    }
    VvScope *item = vv_scope_new(scope);
    g_ptr_array_add(list->items, item);
    return item;
}

static void put_argument(VvScope *scope, const VvArgument *argument) {
    switch (argument->kind) {
    case VV_AS_NAME:
        vv_scope_name(scope, argument->key, argument->text);
        break;
    case VV_AS_TEXT:
        vv_scope_text(scope, argument->key, argument->text);
        break;
    case VV_AS_INT:
        vv_scope_int(scope, argument->key, argument->number);
        break;
    case VV_AS_ID:
        vv_scope_id(scope, argument->key, argument->number);
        break;
    case VV_AS_TIME:
        vv_scope_time(scope, argument->key, argument->number);
        break;
    case VV_AS_SQL:
        vv_scope_sql(scope, argument->key, argument->text);
        break;
    case VV_AS_FLAG:
        vv_scope_flag(scope, argument->key, argument->number != 0);
        break;
    }
}

VvScope *vv_scope_of_statement(const VvStatement *statement, const VvScope *parent) {
    VvScope *scope = vv_scope_new(parent);
    for (size_t i = 0; i < G_N_ELEMENTS(statement->arguments); i++) {
        if (statement->arguments[i].key != NULL) {
            put_argument(scope, &statement->arguments[i]);
        }
    }
    return scope;
}
