/* One reading of a published table, as a query or as rows. */
#include "base/text.h"
#include "history/ask/ask.h"
#include "model/model.h"
#include "publish/contracts/published.h"

static char *answer_query(VvEngine *engine, VvPublished *published, VarveError *error) {
    if (published == NULL) {
        return NULL;
    }
    published->keeps_stored_json = true;
    return vv_published_query(engine, published, VV_BUILD_PLAIN, NULL, error);
}

char *vv_contract_answer_query(VvEngine *engine, const VvModel *model, const VvReading *reading,
                               VarveError *error) {
    g_autoptr(VvPublished) published = vv_published_new(model, reading, error);
    return answer_query(engine, published, error);
}

char *vv_contract_query(VvEngine *engine, const VvModel *model, const VvReading *reading,
                        VarveError *error) {
    g_autoptr(VvPublished) published = vv_published_new(model, reading, error);
    return published != NULL ? vv_published_query(engine, published, VV_BUILD_PLAIN, NULL, error)
                             : NULL;
}

bool vv_contract_must_wait(VvEngine *engine, const VvModel *model, const VvReading *reading) {
    VarveError unused = {0};
    g_autoptr(VvPublished) published = vv_published_new(model, reading, &unused);
    if (published == NULL || vv_published_awaited_table(published) == NULL) {
        return false;
    }
    g_autofree char *query = vv_published_query(engine, published, VV_BUILD_BOUND, NULL, &unused);
    return query == NULL;
}

static void forget_types(VvTable *table, const GPtrArray *rules) {
    for (guint i = 0; i < rules->len; i++) {
        VvColumn *column = vv_table_column(table, ((const VvRule *)rules->pdata[i])->name);
        if (column != NULL) {
            column->type = (VvType){.kind = VARVE_TEXT};
        }
    }
}

/* What a rule makes of a json column need not be JSON. */
static VarveRows *mark_json(VarveRows *rows, const VvPublished *published) {
    if (published->source == NULL) {
        return rows;
    }
    g_autoptr(VvTable) table = vv_table_as_known(published->source, published->reading.known_at,
                                                 published->reading.known_at);
    forget_types(table, published->content->map);
    forget_types(table, published->content->derive);
    return vv_ask_mark_json(rows, table);
}

static void name_broken_rule(VvEngine *engine, const VvPublished *published, VarveError *error) {
    VarveError named = {0};
    g_autofree char *query = vv_published_query(engine, published, VV_BUILD_BOUND, NULL, &named);
    if (query == NULL) {
        *error = named;
    }
}

VarveRows *vv_contract_rows(VvEngine *engine, const VvModel *model, const VvReading *reading,
                            VvOptions page, VarveError *error) {
    g_autoptr(VvPublished) published = vv_published_new(model, reading, error);
    g_autofree char *query = answer_query(engine, published, error);
    if (query == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) shape = vv_query_describe(engine, query, error);
    if (shape == NULL) {
        name_broken_rule(engine, published, error);
        return NULL;
    }
    g_autoptr(GPtrArray) key = vv_published_key(published);
    g_autoptr(GPtrArray) order = vv_order_by_key(key, published->shape->columns);
    return mark_json(vv_page_rows(engine, query, order, page, error), published);
}
