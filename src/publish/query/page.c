/* A page of a result: searched, sorted and cut by the engine. */
#include <string.h>

#include "base/text.h"
#include "history/ask/ask.h"
#include "publish/query/query.h"

GPtrArray *vv_shape_names(const VarveRows *shape) {
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        g_ptr_array_add(names, (char *)varve_rows_name(shape, i));
    }
    return names;
}

GPtrArray *vv_order_by_key(GPtrArray *key, const GPtrArray *names) {
    GPtrArray *order = g_ptr_array_copy(key, NULL, NULL);
    for (guint i = 0; i < names->len; i++) {
        if (vv_names_find(key, names->pdata[i]) < 0) {
            g_ptr_array_add(order, names->pdata[i]);
        }
    }
    return order;
}

static VvOk refuse_sort(const char *sort, const GPtrArray *names, VarveError *error) {
    g_autofree char *shown = vv_excerpt(sort, -1);
    const char *nearest = vv_nearest(sort, (const char *const *)names->pdata);
    vv_fail(error, VARVE_USAGE, "--sort: there is no column %s", shown);
    return nearest != NULL ? vv_hint(error, "did you mean %s?", nearest)
                           : vv_hint(error, "name a column of the result");
}

static VvOk list_order(VvScope *scope, const VarveRows *shape, const GPtrArray *order,
                       VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) names = vv_shape_names(shape);
    const char *sort = vv_option_text(options, VV_OPT_SORT);
    const bool descends = vv_option_flag(options, VV_OPT_DESCENDING);
    const int first = sort != NULL ? vv_names_find(names, sort) : -1;
    if (sort != NULL && first < 0) {
        return refuse_sort(sort, names, error);
    }
    vv_scope_list(scope, "order");
    if (sort != NULL) {
        vv_scope_flag(vv_shape_add_column(scope, "order", shape, (size_t)first, false), "descends",
                      descends);
    }
    for (guint i = 0; i < order->len; i++) {
        const int column = vv_names_find(names, order->pdata[i]);
        if (column >= 0 && column != first) {
            vv_scope_flag(vv_shape_add_column(scope, "order", shape, (size_t)column, false),
                          "descends", descends && sort == NULL);
        }
    }
    return true;
}

static VvOk describe_search(VvScope *scope, const VarveRows *shape, const char *search,
                            VarveError *error) {
    if (search != NULL && !g_utf8_validate(search, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "--search is not UTF-8 text");
        return vv_hint(error, "check the terminal's encoding");
    }
    vv_scope_text(scope, "search", search);
    vv_scope_list(scope, "searched");
    if (search != NULL && *search != '\0') {
        vv_shape_add_columns(scope, "searched", shape, false);
    }
    return true;
}

/* The column whose name and "=" begin `term`, the longest if several do; or -1. */
static int find_matched(const GPtrArray *names, const char *term, const char **text) {
    int column = -1;
    for (const char *sign = strchr(term, '='); sign != NULL; sign = strchr(sign + 1, '=')) {
        g_autofree char *name = g_strndup(term, (gsize)(sign - term));
        const int found = vv_names_find(names, name);
        *text = found >= 0 ? sign + 1 : *text;
        column = found >= 0 ? found : column;
    }
    return column;
}

static VvOk describe_match(const VvSql *sql, const VarveRows *shape, const char *term) {
    g_autoptr(GPtrArray) names = vv_shape_names(shape);
    g_autofree char *shown = vv_excerpt(term, -1);
    const char *text = NULL;
    const int column = find_matched(names, term, &text);
    if (column < 0) {
        vv_fail(sql->error, VARVE_USAGE, "--match: %s names no column", shown);
        return vv_hint(sql->error, "write COLUMN=VALUE, with a column of the result");
    }
    const VvType type = vv_rows_full_type(shape, (size_t)column);
    g_autoptr(VvTable) in_utc = vv_table_new("");
    g_autofree char *value = vv_value_as_typed(in_utc, &(VvColumn){.type = type}, text);
    if (value == NULL) {
        vv_fail(sql->error, VARVE_USAGE, "--match: %s has no valid %s", shown,
                vv_type_text(type).text);
        return vv_hint(sql->error, "write it as `varve show` prints it");
    }
    VvScope *item = vv_shape_add_column(sql->scope, "matched", shape, (size_t)column, false);
    vv_scope_text(item, "value", value);
    vv_scope_sql(item, "type", vv_engine_type(sql->engine, type).text);
    return true;
}

static VvOk describe_matches(const VvSql *sql, const VarveRows *shape, VvOptions options) {
    g_autoptr(GPtrArray) terms = vv_option_list(options, VV_OPT_MATCH);
    vv_scope_list(sql->scope, "matched");
    bool done = true;
    for (guint i = 0; done && i < terms->len; i++) {
        done = describe_match(sql, shape, terms->pdata[i]);
    }
    return done;
}

static void describe_cut(VvScope *scope, VvOptions options) {
    /* Far beyond any table, and the engines can still add the two. */
    const int64_t most = INT64_C(1) << 60;
    const int64_t limit = vv_option_integer(options, VV_OPT_LIMIT, -1);
    const int64_t offset = vv_option_integer(options, VV_OPT_OFFSET, 0);
    vv_scope_flag(scope, "has_limit", limit >= 0 && limit < G_MAXINT32);
    vv_scope_flag(scope, "has_offset", offset > 0);
    vv_scope_int(scope, "limit", limit);
    vv_scope_int(scope, "offset", MIN(offset, most));
}

VarveRows *vv_page_rows(VvEngine *engine, const char *query, const GPtrArray *order,
                        VvOptions options, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    g_autoptr(VarveRows) shape = vv_query_describe(engine, query, error);
    describe_cut(scope, options);
    if (shape == NULL ||
        !describe_search(scope, shape, vv_option_text(options, VV_OPT_SEARCH), error) ||
        !describe_matches(&(VvSql){engine, scope, error}, shape, options) ||
        !list_order(scope, shape, order, options, error)) {
        return NULL;
    }
    return vv_sql_stream(&(VvSql){engine, scope, error}, vv_option_flag(options, VV_OPT_COUNT)
                                                             ? SQL(page, count)
                                                             : SQL(page, rows));
}
