/* Brings the warehouse in line with the model file: every table, or none. */
#include "api/session.h"
#include "history/storage.h"
#include "model/difference.h"
#include "publish/views.h"

static VarveRows *new_plan(void) {
    static const char *const NAMES[] = {"table", "column", "change"};
    VarveRows *plan = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        vv_rows_add_column(plan, NAMES[i], (VvType){.kind = VARVE_TEXT});
    }
    return plan;
}

static bool plan_changes(const VvTable *table, const GPtrArray *changes, VarveRows *plan,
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

static bool apply_table(VvSession *session, const VvTable *wanted, VarveRows *plan,
                        VarveError *error) {
    const VvTable *applied = vv_model_table(session->applied, wanted->name);
    g_autoptr(GPtrArray) changes = vv_changes_new();
    g_autoptr(VvTable) next = vv_table_reconcile(applied, wanted, changes);
    bool changed = false;
    if (!plan_changes(next, changes, plan, error) ||
        !vv_model_check_table_name(session->applied, next, error) ||
        !vv_table_check(next, &next->settings, error) ||
        !vv_storage_sync(session->engine, applied, next, &changed, error) ||
        (changed && !vv_views_publish(session->engine, applied, next, error))) {
        return false;
    }
    vv_model_put_table(session->applied, g_steal_pointer(&next));
    return true;
}

static VarveRows *apply_model(Varve *varve, VvAccess access, VarveError *error) {
    if (varve->model_path == NULL) {
        vv_fail(error, VARVE_USAGE, "there is no varve.yml to apply");
        vv_hint(error, "pass --model FILE; `varve model` prints the applied model to start from");
        return NULL;
    }
    g_autoptr(VvSession) session = vv_session_open(varve, access, error);
    if (session == NULL || !vv_session_begin(session, error)) {
        return NULL;
    }
    g_autoptr(VarveRows) plan = new_plan();
    bool succeeded = true;
    for (guint i = 0; succeeded && i < varve->wanted->tables->len; i++) {
        succeeded = apply_table(session, varve->wanted->tables->pdata[i], plan, error);
    }
    return vv_session_end(session, succeeded, error) ? g_steal_pointer(&plan) : NULL;
}

VarveStatus varve_apply(Varve *varve, const char *const *options, VarveRows **plan,
                        VarveError *error) {
    static const char *const KNOWN[] = {"dry-run", NULL};
    const VvAccess access = vv_option_is_on(options, "dry-run") ? VV_REHEARSE : VV_WRITE;
    VarveRows *rows =
        vv_options_check(options, KNOWN, error) ? apply_model(varve, access, error) : NULL;
    return vv_session_deliver(NULL, rows, plan, error);
}
