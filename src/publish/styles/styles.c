#include "publish/styles/styles.h"

#include "history/ask/ask.h"
#include "history/store/store.h"
#include "model/model.h"
#include "publish/styles/private.h"

typedef struct {
    const char *suffix;
    VvStyle style;
    bool last_only; /* each key's last version */
} View;

static const View VIEWS[] = {
    {"_yres", VV_YRES, false},
    {"_wherescape", VV_WHERESCAPE, false},
    {"_vault", VV_VAULT, false},
    {"_bragi", VV_BRAGI, false},
    {"_latest", VV_BRAGI, true},
    {"_dbt", VV_DBT, false},
    {VV_DIMENSION_SUFFIX, VV_DIMENSION, false},
};

VarveRows *vv_styles_history(const VvQuestion *question) {
    const VvSql *sql = &question->sql;
    const VvTable *table = question->table;
    const VvStyle style = vv_option_choice(question->options, VV_OPT_STYLE, 0);
    if (!vv_style_check(table, &table->settings, style, sql->error) ||
        !vv_ask_scope_history(question)) {
        return NULL;
    }
    g_autofree char *body = vv_style_query(sql, table, style, false);
    VarveRows *rows =
        body != NULL ? vv_sql_stream(sql, SQL(styles, history, VV_SQL("body", body))) : NULL;
    return vv_ask_mark_json(rows, table);
}

static bool has_view(const VvTable *table, const View *view) {
    return vv_storage_exists(table) && vv_table_has_style(table, view->style);
}

void vv_styles_list_suffixes(const VvTable *table, GPtrArray *suffixes) {
    for (const View *view = VIEWS; view < VIEWS + G_N_ELEMENTS(VIEWS); view++) {
        if (has_view(table, view)) {
            g_ptr_array_add(suffixes, (char *)view->suffix);
        }
    }
}

static VvObjectKind kind_of(const VvTable *table, const View *view) {
    return view->style == VV_VAULT && vv_table_persists_vault(table) ? VV_OBJECT_TABLE
                                                                     : VV_OBJECT_VIEW;
}

static VvOk drop_view(const VvSql *sql, const VvTable *table, const View *view) {
    g_autofree char *name = g_strconcat(table->name, view->suffix, NULL);
    return vv_object_drop(sql, (VvObject){kind_of(table, view), table->schema, name});
}

static char *view_query(const VvSql *outer, const VvTable *table, const void *context) {
    const View *view = context;
    g_autoptr(VvScope) scope = vv_table_scope(outer->engine, table);
    return vv_style_object_query(&(VvSql){outer->engine, scope, outer->error}, table, view->style,
                                 view->last_only);
}

/* `replaced` is the definition whose view stands in the same schema, or NULL. */
static VvOk create_view(const VvSql *sql, const VvTable *replaced, const VvTable *table,
                        const void *context) {
    const View *view = context;
    g_autofree char *name = g_strconcat(table->name, view->suffix, NULL);
    const VvObject object = {kind_of(table, view), table->schema, name};
    if (replaced != NULL && !vv_object_follow_names(sql, object, replaced, table)) {
        return false;
    }
    g_autofree char *body = view_query(sql, table, view);
    g_autofree char *hint =
        g_strdup_printf("if another object has that name, rename it, or take %s out of `styles`",
                        vv_style_names[view->style]);
    return (body != NULL && vv_object_create(sql, object, body, replaced != NULL) &&
            (object.kind != VV_OBJECT_TABLE || vv_satellite_identify(sql, object))) ||
           vv_object_explain_failure(sql, object, hint);
}

/* As create_view, for a table that is refreshed before the commit. */
static VvOk widen_or_create(const VvSql *sql, const VvTable *replaced, const VvTable *table,
                            const void *context) {
    const View *view = context;
    g_autofree char *name = g_strconcat(table->name, view->suffix, NULL);
    return vv_satellite_can_stay(sql->engine, replaced, table)
               ? vv_satellite_widen(sql, (VvObject){VV_OBJECT_TABLE, table->schema, name}, replaced,
                                    table)
               : create_view(sql, replaced, table, view);
}

static VvOk catch_up(const VvSql *sql, const VvTable *replaced, const VvTable *table,
                     const void *context) {
    const View *view = context;
    g_autofree char *name = g_strconcat(table->name, view->suffix, NULL);
    g_autoptr(VvScope) scope = vv_table_scope(sql->engine, table);
    return widen_or_create(sql, replaced, table, view) &&
           vv_satellite_refresh(&(VvSql){sql->engine, scope, sql->error}, table,
                                (VvObject){VV_OBJECT_TABLE, table->schema, name});
}

/* Only loads and undos may lag, and they end with a refresh. */
static VvOk follow_view(const VvSql *sql, const VvTable *applied, const VvTable *table,
                        const View *view, VvLagging lagging) {
    g_autofree char *name = g_strconcat(table->name, view->suffix, NULL);
    const VvObjectKind kind = kind_of(table, view);
    const VvRecipe recipe = {.object = {kind, table->schema, name},
                             .shows_columns = true,
                             .needs_key = true,
                             .query = view_query,
                             .replace = kind != VV_OBJECT_TABLE || lagging == VV_NO_NEW_LAG
                                            ? create_view
                                        : lagging == VV_MAY_LAG ? widen_or_create
                                                                : catch_up,
                             .context = view};
    return vv_lag_follow(sql, &recipe, applied, table, lagging);
}

VvOk vv_styles_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                       VvLagging lagging, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    for (const View *view = VIEWS; view < VIEWS + G_N_ELEMENTS(VIEWS); view++) {
        const bool had = has_view(applied, view);
        const bool has = has_view(table, view);
        const bool stays = had && has && g_str_equal(applied->schema, table->schema) &&
                           kind_of(applied, view) == kind_of(table, view);
        if ((had && !stays && !drop_view(&sql, applied, view)) ||
            (has && !(stays ? follow_view(&sql, applied, table, view, lagging)
                            : create_view(&sql, NULL, table, view)))) {
            return false;
        }
    }
    return true;
}
