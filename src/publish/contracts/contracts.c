/* Keeps the schemas pub_vN and pub in step with the applied contracts. */
#include <inttypes.h>

#include "base/text.h"
#include "history/ask/ask.h"
#include "publish/contracts/published.h"
#include "publish/lag/lag.h"

/* The comment on every view that is made here. */
static const char MARK[] = "Published by varve under a contract";

typedef struct {
    VvSql sql;
    const VvModel *model;
    GPtrArray *schemas, *views; /* side by side: marked views that are not accounted for yet */
    GHashTable *tried;
    bool tries_superseded, may_lag;
} Publisher;

static VvOk list_marked_views(const Publisher *publisher) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {publisher->sql.engine, scope, publisher->sql.error};
    for (guint i = 0; i < publisher->model->contracts->len; i++) {
        g_autofree char *schema = vv_contract_schema(publisher->model->contracts->pdata[i]);
        vv_scope_text(vv_scope_item(scope, "schemas"), "name", schema);
    }
    g_autoptr(VarveRows) rows = vv_sql_all(&sql, SQL(contracts, marked, VV_TEXT("mark", MARK)));
    while (vv_rows_next(rows, sql.error)) {
        const char *schema = varve_rows_text(rows, 0, NULL);
        g_autofree char *lower = g_ascii_strdown(schema, -1);
        if (vv_schema_version(lower) >= 0) {
            g_ptr_array_add(publisher->schemas, g_strdup(schema));
            g_ptr_array_add(publisher->views, g_strdup(varve_rows_text(rows, 1, NULL)));
        }
    }
    return vv_rows_ok(rows);
}

static bool names_view(const VvEngine *engine, const char *listed, const char *name) {
    g_autofree char *spelled = vv_engine_name(engine, name);
    return vv_engine_dialect(engine)->has_exact_names ? g_str_equal(listed, spelled)
                                                      : vv_name_equal(listed, spelled);
}

/* Whether varve has made this view before. It is then no longer up for dropping. */
static bool claim_view(const Publisher *publisher, const char *schema, const char *name) {
    for (guint i = 0; i < publisher->views->len; i++) {
        if (vv_name_equal(publisher->schemas->pdata[i], schema) &&
            names_view(publisher->sql.engine, publisher->views->pdata[i], name)) {
            g_ptr_array_remove_index(publisher->schemas, i);
            g_ptr_array_remove_index(publisher->views, i);
            return true;
        }
    }
    return false;
}

static VvOk drop_unclaimed_views(const Publisher *publisher) {
    for (guint i = 0; i < publisher->views->len; i++) {
        const VvObject view = {VV_OBJECT_VIEW, publisher->schemas->pdata[i],
                               publisher->views->pdata[i]};
        if (!vv_object_drop(&publisher->sql, view)) {
            return false;
        }
    }
    return true;
}

static VvOk create_view(const Publisher *publisher, const char *schema, const char *name,
                        const char *query, bool replaces) {
    const VvSql *sql = &publisher->sql;
    const VvObject view = {VV_OBJECT_VIEW, schema, name};
    const bool created =
        (replaces || vv_sql_run(sql, SQL(catalogue, create_schema, VV_NAME("schema", schema)))) &&
        vv_lag_create(sql, view, query, replaces, publisher->may_lag, NULL) &&
        vv_sql_run(sql, SQL(contracts, mark, VV_NAME("schema", schema), VV_NAME("view", name),
                            VV_TEXT("mark", MARK)));
    return created || vv_object_explain_failure(
                          sql, view, "if an object of your own has that name, rename it");
}

/* Leaves *query NULL, and succeeds, if the rules must wait for a table's first load: only that
 * settles its columns and their types. */
static VvOk try_reading(const Publisher *publisher, const VvReading *reading, VvBuildMode mode,
                        char **query) {
    VvEngine *engine = publisher->sql.engine;
    VarveError *error = publisher->sql.error;
    g_autoptr(VvPublished) published = vv_published_new(publisher->model, reading, error);
    if (published == NULL) {
        return false;
    }
    const bool may_wait = vv_published_awaited_table(published) != NULL;
    *query = vv_published_query(engine, published, may_wait ? VV_BUILD_BOUND : mode,
                                publisher->tried, error);
    if (*query == NULL && may_wait && !vv_was_interrupted(engine)) {
        vv_error_clear(error);
        return true;
    }
    return *query != NULL;
}

static VvOk check_name(const VvContract *contract, const char *name, VarveError *error) {
    g_autofree char *view = g_strconcat(name, "_snapshots", NULL);
    if (vv_contract_table(contract, view) == NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE,
            "contract version %" PRId64 ", table %s: the snapshots of table %s need that name",
            contract->version, view, name);
    return vv_hint(error, "publish it under another name, with `from`");
}

static VvOk publish_table(const Publisher *publisher, const VvContract *contract,
                          const char *name) {
    const VvSql *sql = &publisher->sql;
    g_autofree char *schema = vv_contract_schema(contract);
    const bool is_latest = contract == vv_model_contract(publisher->model, 0);
    const bool existed = claim_view(publisher, schema, name);
    const bool alias_existed = is_latest && claim_view(publisher, "pub", name);
    const VvReading latest = {
        .table = name, .structure = contract->version, .at = VV_NO_TIME, .known_at = VV_KNOWN_NOW};
    VvReading own = latest;
    own.rules = contract->version;
    g_autofree char *own_query = NULL;
    g_autofree char *query = NULL;
    /* A published version's own rules are only bound. If they fail on a value that came later, the
     * next version must be able to mend that. */
    if (!check_name(contract, name, sql->error) ||
        (!is_latest && publisher->tries_superseded &&
         !try_reading(publisher, &own, existed ? VV_BUILD_BOUND : VV_BUILD_EVALUATED,
                      &own_query)) ||
        !try_reading(publisher, &latest, VV_BUILD_EVALUATED, &query)) {
        return false;
    }
    if (query == NULL && existed) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "%s.%s keeps its earlier rules until every table of the new ones has had a load",
                  schema, name);
    }
    return query == NULL ||
           (create_view(publisher, schema, name, query, existed) &&
            (!is_latest || create_view(publisher, "pub", name, query, alias_existed)));
}

VvOk vv_contracts_publish(VvEngine *engine, const VvModel *model, bool tries_superseded,
                          bool may_lag, VarveError *error) {
    if (model->contracts->len == 0) {
        return true;
    }
    g_autoptr(GPtrArray) schemas = vv_strings_new();
    g_autoptr(GPtrArray) views = vv_strings_new();
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Publisher publisher = {{engine, NULL, error}, model,  schemas, views, tried,
                                 tries_superseded,      may_lag};
    if (!vv_contracts_check_rules(engine, model, error) || !list_marked_views(&publisher)) {
        return false;
    }
    /* The latest first, so that a broken rule is blamed on the version that brings it. */
    for (guint i = model->contracts->len; i-- > 0;) {
        const VvContract *contract = model->contracts->pdata[i];
        for (guint t = 0; t < contract->tables->len; t++) {
            const VvContractTable *table = contract->tables->pdata[t];
            if (!publish_table(&publisher, contract, table->name)) {
                return false;
            }
        }
    }
    return drop_unclaimed_views(&publisher);
}
