/* How far a derived table is behind its inputs. */
#include "base/text.h"
#include "command/derive/private.h"
#include "history/store/store.h"
#include "model/lineage/lineage.h"

static bool has_loaded_input(const VvModel *applied, const VvTable *table) {
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(applied, table);
    bool has = false;
    for (guint i = 0; i < inputs->len; i++) {
        has |= vv_table_has_had_load(inputs->pdata[i]);
    }
    return has;
}

/* As against its inputs as they are. */
static VvOk find_own(const VvSession *session, const VvModel *names, const VvTable *listed,
                     VvDerivedLag *lag, VarveError *error) {
    const VvTable *applied = vv_model_table(session->applied, listed->name);
    const VvTable *table = applied != NULL && applied->derived != NULL && vv_table_has_past(applied)
                               ? applied
                               : listed;
    const VvTable *unstored = vv_derived_unstored_input(names, session->applied, table);
    if (unstored != NULL) {
        lag->unloaded = has_loaded_input(session->applied, table) ? unstored : NULL;
        return true;
    }
    if (session->applied->format < VV_FORMAT) { /* which has none, and another log */
        lag->times = 1;
        return true;
    }
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(session->applied, table);
    g_autoptr(VvArrears) arrears =
        vv_arrears_find(session->engine, table, inputs, VV_ALL_NEWS, error);
    if (arrears != NULL && arrears->times->len > 0) {
        lag->times = arrears->times->len;
        lag->first = g_array_index(arrears->times, VvTime, 0);
    }
    return arrears != NULL;
}

VvOk vv_derived_lag(const VvSession *session, const VvModel *names, const char *name,
                    VvDerivedLag *lag, VarveError *error) {
    const VvTable *table = vv_model_table(names, name);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    *lag = (VvDerivedLag){.first = VV_NO_TIME};
    if (table == NULL || table->derived == NULL) {
        return true;
    }
    vv_ignore(vv_lineage_add(names, table, order, &(VarveError){0})); /* a sync tells of a cycle */
    if (!find_own(session, names, table, lag, error)) {
        return false;
    }
    for (guint i = 0; i < order->len; i++) {
        VvDerivedLag other = {.first = VV_NO_TIME};
        if (order->pdata[i] != table && !find_own(session, names, order->pdata[i], &other, error)) {
            return false;
        }
        if (vv_derived_is_behind(other) && lag->upstream == NULL) {
            lag->upstream = order->pdata[i];
        }
        if (other.first != VV_NO_TIME && (lag->first == VV_NO_TIME || other.first < lag->first)) {
            lag->first = other.first;
        }
    }
    return true;
}

char *vv_derived_lag_text(VvDerivedLag lag) {
    if (lag.unloaded != NULL) {
        return g_strdup_printf("awaits the first load of %s", lag.unloaded->name);
    }
    if (lag.upstream != NULL) {
        return g_strdup_printf("follows from %s, which is behind", lag.upstream->name);
    }
    if (lag.first == VV_NO_TIME) {
        return g_strdup("awaits its first sync");
    }
    return g_strdup_printf("awaits a sync, for %s from %s", vv_count(lag.times, "time").text,
                           vv_time_text(lag.first).text);
}
