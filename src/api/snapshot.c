/* The calls that make, list, verify and show snapshots. */
#include "api/snapshot.h"

#include "command/aftermath.h"
#include "publish/page.h"
#include "publish/snapshots/snapshots.h"

VarveStatus varve_snapshot_create(Varve *varve, const char *const *options, VarveRows **report,
                                  VarveError *error) {
    static const char *const KNOWN[] = {"date", "entity",  "contract", "rules",
                                        "at",   "dry-run", NULL};
    const VvAccess access = vv_option_is_on(options, "dry-run") ? VV_REHEARSE : VV_WRITE;
    g_autoptr(VvSession) session =
        vv_options_check(options, KNOWN, error) ? vv_session_open(varve, access, error) : NULL;
    if (session == NULL || !vv_session_begin(session, error)) {
        return vv_session_deliver(NULL, NULL, report, error);
    }
    g_autoptr(VarveRows) row =
        vv_snapshot_create(session->engine, session->applied, options, error);
    /* A persisted view may read the registry or the views of the snapshots. */
    const VvWrite write = {.ignores_model_file = true};
    const bool made = row != NULL && vv_after_write(varve, session, &write, error);
    const bool done = vv_session_end(session, made, error);
    return vv_session_deliver(NULL, done ? g_steal_pointer(&row) : NULL, report, error);
}

static VvSession *open_snapshot(Varve *varve, const char *text, int64_t *id, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    return session != NULL && vv_snapshot_find(session->engine, text, id, error)
               ? g_steal_pointer(&session)
               : NULL;
}

VarveStatus varve_snapshot_list(Varve *varve, const char *snapshot, VarveRows **rows,
                                VarveError *error) {
    int64_t id = 0;
    g_autoptr(VvSession) session = snapshot != NULL ? open_snapshot(varve, snapshot, &id, error)
                                                    : vv_session_open_or_empty(varve, error);
    VarveRows *list = NULL;
    if (session != NULL) {
        list = id > 0 ? vv_snapshot_details(session->engine, id, error)
                      : vv_snapshot_list(session->engine, 0, error);
    }
    return vv_session_deliver(NULL, list, rows, error);
}

VarveStatus varve_snapshot_verify(Varve *varve, const char *snapshot, VarveRows **findings,
                                  VarveError *error) {
    int64_t id = 0;
    g_autoptr(VvSession) session = open_snapshot(varve, snapshot, &id, error);
    VarveRows *found =
        session != NULL ? vv_snapshots_verify(session->engine, session->applied, id, error) : NULL;
    return vv_session_deliver(NULL, found, findings, error);
}

static VvOk check_show_options(VvOptions options, VarveError *error) {
    static const char *const FIXED[] = {"at", "known-at", "contract", "rules"};
    static const char *const KNOWN[] = {"snapshot", VV_PAGE_OPTIONS, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED); i++) {
        if (vv_option(options, FIXED[i]) != NULL) {
            vv_fail(error, VARVE_USAGE, "--snapshot does not go with --%s", FIXED[i]);
            return vv_hint(error, "a snapshot fixes its times, contract and rules; "
                                  "`varve snapshot list` shows them");
        }
    }
    return vv_options_check(options, KNOWN, error);
}

VarveStatus vv_show_snapshot(Varve *varve, const char *table, VvOptions options, VarveRows **rows,
                             VarveError *error) {
    int64_t id = 0;
    VvSession *session = check_show_options(options, error)
                             ? open_snapshot(varve, vv_option(options, "snapshot"), &id, error)
                             : NULL;
    VarveRows *answer = session != NULL
                            ? vv_snapshot_show(session->engine, session->applied, id,
                                               table != NULL ? table : "", options, error)
                            : NULL;
    return vv_session_deliver(session, answer, rows, error);
}
