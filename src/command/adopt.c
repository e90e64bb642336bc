#include "command/adopt.h"

#include <inttypes.h>

#include "command/aftermath.h"
#include "command/load/request.h"
#include "history/store/catalogue.h"
#include "history/store/storage.h"
#include "model/contract_storage.h"
#include "model/difference.h"
#include "publish/views/views.h"

VvTable *vv_reconcile_under_contracts(const VvModel *contracts, const VvTable *applied,
                                      const VvTable *wanted, GPtrArray *changes,
                                      VarveError *error) {
    g_autoptr(VvTable) extended = vv_table_copy(wanted);
    return vv_table_extend(extended, applied, contracts, error)
               ? vv_table_reconcile(applied, extended, changes)
               : NULL;
}

VvOk vv_save_contracts(VvSession *session, const VvModel *contracts, VarveError *error) {
    for (guint i = session->applied->contracts->len; i < contracts->contracts->len; i++) {
        const VvContract *contract =
            vv_model_add_contract(session->applied, contracts->contracts->pdata[i]);
        g_autofree char *name = g_strdup_printf("%" PRId64, contract->version);
        g_autofree char *definition = vv_contract_encode(contract);
        if (!vv_catalogue_save(session->engine, "contract", name, definition, error)) {
            return false;
        }
    }
    return true;
}

static VvOk take_additions(const Varve *varve, VvSession *session, const char *name,
                           VarveError *error) {
    const VvTable *applied = vv_model_table(session->applied, name);
    g_autoptr(VvTable) next = vv_load_table(varve, session, name, VV_FOR_APPLY, NULL, error);
    bool changed = false;
    if (next == NULL || !vv_table_check(next, &next->settings, error) ||
        !vv_storage_sync(session->engine, applied, next, &changed, error) ||
        (changed && !vv_views_publish(session->engine, applied, next, error))) {
        return false;
    }
    vv_model_put_table(session->applied, g_steal_pointer(&next));
    return true;
}

/* The loaded table is left alone: it has its additions, and its rows have been written. */
static VvOk prepare_other_tables(const Varve *varve, VvSession *session, const VvTable *loaded,
                                 VarveError *error) {
    const VvModel *models[] = {session->applied, varve->wanted};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->tables->len; j++) {
            g_autofree char *name = g_strdup(((const VvTable *)models[i]->tables->pdata[j])->name);
            const VvTable *applied = vv_model_table(session->applied, name);
            const bool is_done = applied == loaded || (i > 0 && applied != NULL);
            if (!is_done && vv_contracts_need(session->applied, name) &&
                !take_additions(varve, session, name, error)) {
                return false;
            }
        }
    }
    return true;
}

VvOk vv_finish_delivery(const Varve *varve, VvSession *session, VvTable *table, bool changed,
                        VarveError *error) {
    if (!vv_session_catch_up(session, table, error)) {
        vv_table_free(table);
        return false;
    }
    VvModel *model = session->applied;
    if (changed &&
        !vv_views_publish(session->engine, vv_model_table(model, table->name), table, error)) {
        vv_table_free(table);
        return false;
    }
    vv_model_put_table(model, table);
    g_autoptr(VvModel) contracts = vv_contracts_merge(model, varve->wanted, error);
    if (contracts == NULL) {
        return false;
    }
    const bool has_new_version = contracts->contracts->len > model->contracts->len;
    if (has_new_version && (!vv_save_contracts(session, contracts, error) ||
                            !prepare_other_tables(varve, session, table, error))) {
        return false;
    }
    const VvWrite write = {.table = table->name, .definitions_changed = changed || has_new_version};
    return vv_after_write(varve, session, &write, error);
}
