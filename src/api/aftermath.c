#include "api/aftermath.h"

#include "publish/contracts.h"

static bool follow_contracts(VvSession *session, const VvWrite *write, VarveError *error) {
    return !write->definitions_changed ||
           vv_contracts_publish(session->engine, session->applied, error);
}

static bool follow_snapshots(VvSession *session G_GNUC_UNUSED, const VvWrite *write G_GNUC_UNUSED,
                             VarveError *error G_GNUC_UNUSED) {
    return true;
}

static bool follow_views(const Varve *varve G_GNUC_UNUSED, VvSession *session G_GNUC_UNUSED,
                         const VvWrite *write G_GNUC_UNUSED, VarveError *error G_GNUC_UNUSED) {
    return true;
}

/* In this order, because each may read the ones before it. */
bool vv_after_write(const Varve *varve, VvSession *session, const VvWrite *write,
                    VarveError *error) {
    return follow_contracts(session, write, error) && follow_snapshots(session, write, error) &&
           follow_views(varve, session, write, error);
}
