#include "command/aftermath.h"

#include "history/store/dependants.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/current.h"

static VvOk follow_contracts(VvSession *session, const VvWrite *write, VarveError *error) {
    return !write->definitions_changed ||
           vv_contracts_publish(session->engine, session->applied, write->table == NULL, error);
}

static VvOk follow_snapshots(VvSession *session, const VvWrite *write, VarveError *error) {
    return !write->definitions_changed ||
           (vv_snapshots_guard(session->engine, session->applied, write->table, error) &&
            vv_snapshots_publish(session->engine, session->applied, 0, error));
}

static VvOk follow_views(const Varve *varve, VvSession *session, const VvWrite *write,
                         VarveError *error) {
    const VvTable *table =
        write->table != NULL ? vv_model_table(session->applied, write->table) : NULL;
    const VvExposure exposure = {.wanted = varve->wanted,
                                 .model_path = varve->model_path,
                                 .takes_wanted = !write->ignores_model_file,
                                 .table = write->table,
                                 .definitions_changed = write->definitions_changed,
                                 .plan = write->plan};
    return vv_current_refresh(session->engine, table, error) &&
           vv_exposed_follow(session->engine, session->applied, &exposure, error);
}

/* In this order, because each may read the ones before it. */
VvOk vv_after_write(const Varve *varve, VvSession *session, const VvWrite *write,
                    VarveError *error) {
    return vv_engine_reveal(session->engine, error) && follow_contracts(session, write, error) &&
           follow_snapshots(session, write, error) && follow_views(varve, session, write, error) &&
           vv_dependants_finish(session->engine, error);
}
