/* What follows from a write: new contract versions, and all that is built on the tables. */
#include <inttypes.h>

#include "command/session/session.h"
#include "history/dependants/dependants.h"
#include "history/migrate/migrate.h"
#include "history/store/store.h"
#include "model/contract/contract.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/views.h"

VarveRows *vv_plan_rows_new(void) {
    static const char *const NAMES[] = {"table", "column", "change"};
    VarveRows *plan = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        vv_rows_add_column(plan, NAMES[i], (VvType){.kind = VARVE_TEXT});
    }
    return plan;
}

static VvOk follow_contracts(VvSession *session, const VvWrite *write, VarveError *error) {
    return !write->definitions_changed ||
           vv_contracts_publish(session->engine, session->applied, write->tables == NULL,
                                write->may_lag, error);
}

static VvOk follow_snapshots(VvSession *session, const VvWrite *write, VarveError *error) {
    return !write->definitions_changed ||
           (vv_snapshots_guard(session->engine, session->applied,
                               write->retypes ? NULL : write->tables, error) &&
            vv_snapshots_publish(session->engine, session->applied, 0, write->may_lag, error));
}

static VvOk follow_views(VvSession *session, const VvWrite *write, VarveError *error) {
    for (const char *const *name = write->tables; name != NULL && *name != NULL; name++) {
        if (!vv_persisted_refresh(session->engine, vv_model_table(session->applied, *name),
                                  error)) {
            return false;
        }
    }
    const VvExposure exposure = {.wanted = session->wanted,
                                 .model_path = session->varve->model_path,
                                 .takes_wanted = !write->ignores_model_file,
                                 .tables = write->tables,
                                 .definitions_changed = write->definitions_changed,
                                 .may_lag = write->may_lag,
                                 .plan = write->plan};
    return vv_exposed_follow(session->engine, session->applied, &exposure, error);
}

/* The written tables, or after `apply` all. */
static VvOk restock(const VvSession *session, const VvWrite *write, VarveError *error) {
    const GPtrArray *tables = session->applied->tables;
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *table = tables->pdata[i];
        const bool is_due = write->tables != NULL ? g_strv_contains(write->tables, table->name)
                                                  : write->plan != NULL;
        if (is_due && !vv_spares_restock(session->engine, table, error)) {
            return false;
        }
    }
    return true;
}

/* In this order, because each may read the ones before it. */
VvOk vv_after_write(VvSession *session, const VvWrite *write, VarveError *error) {
    return follow_contracts(session, write, error) && follow_snapshots(session, write, error) &&
           follow_views(session, write, error) && vv_dependants_finish(session->engine, error) &&
           vv_session_renew_views(session, error) && restock(session, write, error);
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

VvOk vv_session_take_additions(VvSession *session, const char *name, VarveError *error) {
    const VvTable *applied = vv_model_table(session->applied, name);
    g_autoptr(VvTable) next = vv_session_next_table(session, name, VV_FOR_APPLY, NULL, error);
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
static VvOk prepare_other_tables(VvSession *session, const VvTable *loaded, VarveError *error) {
    const VvModel *models[] = {session->applied, session->wanted};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->tables->len; j++) {
            g_autofree char *name = g_strdup(((const VvTable *)models[i]->tables->pdata[j])->name);
            const VvTable *applied = vv_model_table(session->applied, name);
            const bool is_done = applied == loaded || (i > 0 && applied != NULL);
            if (!is_done && vv_contracts_need(session->applied, name) &&
                !vv_session_take_additions(session, name, error)) {
                return false;
            }
        }
    }
    return true;
}

static VvOk replace_outdated(VvSession *session, VvWritten *written, VarveError *error) {
    while (written->outdated->len > 0) {
        g_autoptr(VvTable) before = g_ptr_array_steal_index(written->outdated, 0);
        if (!vv_views_follow(session->engine, before,
                             vv_model_table(session->applied, before->name), VV_MAY_LAG, error)) {
            return false;
        }
    }
    return true;
}

VvOk vv_written_follow(VvSession *session, VvWritten *written, VarveError *error) {
    if (written->tables == NULL) {
        return true;
    }
    return replace_outdated(session, written, error) &&
           vv_after_write(session,
                          &(VvWrite){.tables = (const char *const *)written->tables->pdata,
                                     .retypes = written->retypes,
                                     .may_lag = !written->brings_contract,
                                     .definitions_changed = written->definitions_changed},
                          error);
}

void vv_written_clear(VvWritten *written) {
    g_clear_pointer(&written->tables, g_ptr_array_unref);
    g_clear_pointer(&written->outdated, g_ptr_array_unref);
    *written = (VvWritten){0};
}

static bool changes_type(const VvTable *applied, const VvTable *table) {
    for (guint i = 0; applied != NULL && i < applied->columns->len; i++) {
        const VvColumn *before = applied->columns->pdata[i];
        const VvColumn *after = vv_columns_find_number(table->columns, before->number);
        if (before->stored != NULL && before->since_load != 0 && after != NULL &&
            after->since_load == before->since_load && !vv_type_equal(before->type, after->type)) {
            return true;
        }
    }
    return false;
}

static VvOk take_table(VvSession *session, VvTable *table, bool changed, VvWritten *written,
                       VarveError *error) {
    g_autoptr(VvTable) taken = table;
    if (!vv_session_catch_up(session, table, error)) {
        return false;
    }
    const VvTable *applied = vv_model_table(session->applied, table->name);
    if (changed && applied == NULL && !vv_views_publish(session->engine, NULL, table, error)) {
        return false;
    }
    if (written->tables == NULL) {
        written->tables = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        written->outdated = g_ptr_array_new_with_free_func((GDestroyNotify)vv_table_free);
    }
    if (changed && applied != NULL) {
        g_ptr_array_add(written->outdated, vv_table_copy(applied));
    }
    g_ptr_array_add(written->tables, g_strdup(table->name));
    written->definitions_changed |= changed;
    written->retypes |= changed && changes_type(applied, table);
    vv_model_put_table(session->applied, g_steal_pointer(&taken));
    return true;
}

static VvOk take_contracts(VvSession *session, const VvTable *loaded, VvWritten *written,
                           VarveError *error) {
    g_autoptr(VvModel) contracts = vv_contracts_merge(session->applied, session->wanted, error);
    if (contracts == NULL || contracts->contracts->len == session->applied->contracts->len) {
        return contracts != NULL;
    }
    written->definitions_changed = written->brings_contract = true;
    return replace_outdated(session, written, error) &&
           vv_save_contracts(session, contracts, error) &&
           prepare_other_tables(session, loaded, error);
}

VvOk vv_finish_delivery(VvSession *session, VvTable *table, bool changed, VvWritten *written,
                        VarveError *error) {
    g_auto(VvWritten) alone = {0};
    written = written != NULL ? written : &alone;
    return take_table(session, table, changed, written, error) &&
           take_contracts(session, table, written, error) &&
           vv_written_follow(session, &alone, error);
}
