#include "command/apply/apply.h"

#include "command/derive/derive.h"
#include "history/migrate/migrate.h"
#include "model/contract/contract.h"
#include "model/difference/difference.h"
#include "publish/contracts/contracts.h"
#include "publish/views/views.h"

static VvOk plan_changes(const VvTable *table, const GPtrArray *changes, VarveRows *plan,
                         VarveError *error) {
    for (guint i = 0; i < changes->len; i++) {
        const VvChange *change = changes->pdata[i];
        if (change->kind == VV_IMPOSSIBLE) {
            const bool has_column = change->column != NULL;
            vv_fail(error, VARVE_USAGE, "table %s%s%s: cannot apply %s", table->name,
                    has_column ? ", column " : "", has_column ? change->column : "", change->what);
            return vv_hint(error, "%s", change->why);
        }
        vv_rows_add(plan, (const char *[]){table->name, change->column, change->what});
    }
    return true;
}

/* `described` is NULL for a table that the model file leaves out. */
static VvOk apply_table(VvSession *session, const VvModel *contracts, const char *name,
                        const VvTable *described, VvWrite *write, VarveError *error) {
    const VvTable *applied = vv_model_table(session->applied, name);
    g_autoptr(VvTable) standing =
        applied != NULL ? vv_session_standing_table(session, applied, VV_FOR_APPLY, 0, error)
                        : NULL;
    if (applied != NULL && standing == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) changes = vv_changes_new();
    g_autoptr(VvTable) next = vv_reconcile_under_contracts(
        contracts, standing, described != NULL ? described : standing, changes, error);
    bool changed = false;
    if (next == NULL || !plan_changes(next, changes, write->plan, error) ||
        !vv_model_check_table_name(session->applied, next, error) ||
        !vv_table_check(next, &next->settings, error) ||
        !vv_storage_plan_retypes(session->engine, applied, next, error) ||
        !vv_storage_sync(session->engine, applied, next, &changed, error) ||
        (changed && !vv_views_publish(session->engine, applied, next, error))) {
        return false;
    }
    write->definitions_changed |= changed;
    vv_model_put_table(session->applied, g_steal_pointer(&next));
    return true;
}

/* The file's tables, then those that it leaves out but a contract needs. */
static VvOk apply_tables(VvSession *session, const VvModel *contracts, VvWrite *write,
                         VarveError *error) {
    bool ok = true;
    for (guint i = 0; ok && i < session->wanted->tables->len; i++) {
        const VvTable *wanted = session->wanted->tables->pdata[i];
        ok = apply_table(session, contracts, wanted->name, wanted, write, error);
    }
    for (guint i = 0; ok && i < session->applied->tables->len; i++) {
        const VvTable *table = session->applied->tables->pdata[i];
        if (vv_model_table(session->wanted, table->name) == NULL &&
            vv_contracts_need(contracts, table->name)) {
            ok = apply_table(session, contracts, table->name, NULL, write, error);
        }
    }
    return ok;
}

static void warn_of_untracked_contracts(const VvSession *session) {
    const VvModel *model = session->applied;
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        const char *reader =
            table->tracks_contract ? NULL : vv_contracts_reader_of_version(model, table->name);
        if (reader != NULL) {
            vv_notify(vv_engine_monitor(session->engine), VARVE_WARNING,
                      "if one value means different things under two contracts, give the table "
                      "`track: [contract]`",
                      "a rule of %s reads _contract, but an unchanged row of %s keeps the contract "
                      "under which it first came",
                      reader, table->name);
        }
    }
}

static VvOk apply_all(VvSession *session, VarveRows *plan, VarveError *error) {
    g_autoptr(VvModel) contracts = vv_contracts_merge(session->applied, session->wanted, error);
    if (contracts == NULL) {
        return false;
    }
    const VvContract *latest = vv_model_contract(session->applied, 0);
    const int64_t previous = latest != NULL ? latest->version : 0;
    VvWrite write = {.definitions_changed =
                         contracts->contracts->len > session->applied->contracts->len,
                     .plan = plan};
    if (!vv_save_sources(session, plan, &(bool){false}, error) ||
        !apply_tables(session, contracts, &write, error) ||
        !vv_save_contracts(session, contracts, error) ||
        !vv_derived_check_all(session->engine, session->applied, error) ||
        !vv_after_write(session, &write, error) ||
        !vv_contracts_plan(session->engine, session->applied, previous, plan, error)) {
        return false;
    }
    warn_of_untracked_contracts(session);
    return true;
}

VarveRows *vv_command_apply(Varve *varve, VvOptions options, VarveError *error) {
    if (varve->model_path == NULL) {
        vv_fail(error, VARVE_USAGE, "there is no varve.yml to apply");
        vv_hint(error, "pass --model FILE; `varve model` prints the applied model to start from");
        return NULL;
    }
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    if (session == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) plan = vv_plan_rows_new();
    const bool succeeded = apply_all(session, plan, error);
    return vv_session_end(session, succeeded, error) ? g_steal_pointer(&plan) : NULL;
}
