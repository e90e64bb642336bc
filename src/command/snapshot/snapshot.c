#include "command/snapshot/snapshot.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/derive/derive.h"
#include "publish/snapshots/snapshots.h"

static VvOk warn_of_derived(const VvSession *session, VarveError *error) {
    const VvModel *model = session->applied;
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        VvDerivedLag lag;
        if (!vv_derived_lag(session, model, table->name, &lag, error)) {
            return false;
        }
        if (vv_derived_is_behind(lag)) {
            g_autofree char *text = vv_derived_lag_text(lag);
            vv_notify(&session->varve->monitor, VARVE_WARNING,
                      "what a sync works out later shows only in a new snapshot", "table %s %s",
                      table->name, text);
        }
    }
    return true;
}

VarveRows *vv_command_snapshot_create(Varve *varve, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    if (session == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) row =
        vv_snapshot_create(session->engine, session->applied, options, error);
    /* A persisted view may read the registry or the views of the snapshots. */
    const VvWrite write = {.ignores_model_file = true};
    const bool made =
        row != NULL && warn_of_derived(session, error) && vv_after_write(session, &write, error);
    return vv_session_end(session, made, error) ? g_steal_pointer(&row) : NULL;
}

static VvSession *open_snapshot(Varve *varve, const char *text, int64_t *id, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    return session != NULL && vv_snapshot_find(session->engine, text, id, error)
               ? g_steal_pointer(&session)
               : NULL;
}

VarveRows *vv_command_snapshot_list(Varve *varve, const char *snapshot, VarveError *error) {
    int64_t id = 0;
    g_autoptr(VvSession) session = snapshot != NULL ? open_snapshot(varve, snapshot, &id, error)
                                                    : vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    return id > 0 ? vv_snapshot_details(session->engine, id, error)
                  : vv_snapshot_list(session->engine, 0, error);
}

VarveRows *vv_command_snapshot_verify(Varve *varve, const char *snapshot, VarveError *error) {
    int64_t id = 0;
    g_autoptr(VvSession) session = open_snapshot(varve, snapshot, &id, error);
    return session != NULL ? vv_snapshots_verify(session->engine, session->applied, id, error)
                           : NULL;
}

typedef VarveRows *Question(VvEngine *engine, const VvModel *model, int64_t id, const char *table,
                            VvOptions options, VarveError *error);

static VarveRows *ask(Varve *varve, Question *question, const char *table, VvOptions options,
                      VarveError *error) {
    int64_t id = 0;
    VvSession *session = open_snapshot(varve, vv_option_text(options, VV_OPT_SNAPSHOT), &id, error);
    return session == NULL ? NULL
                           : vv_session_stream(session, question(session->engine, session->applied,
                                                                 id, table, options, error));
}

VarveRows *vv_command_snapshot_show(Varve *varve, const char *table, VvOptions options,
                                    VarveError *error) {
    return ask(varve, vv_snapshot_show, table, options, error);
}

VarveRows *vv_command_snapshot_changes(Varve *varve, const char *table, VvOptions options,
                                       VarveError *error) {
    return ask(varve, vv_snapshot_changes, table, options, error);
}

static VvOk tell_tables(const VvSession *session, int64_t id, VarveError *error) {
    enum { TABLE = 1, ROWS = 8 }; /* of snapshots/details */
    g_autoptr(VarveRows) details = vv_snapshot_details(session->engine, id, error);
    g_autoptr(GPtrArray) told = vv_strings_new();
    while (vv_rows_next(details, error)) {
        const char *table = varve_rows_text(details, TABLE, NULL);
        if (vv_names_find(told, table) < 0) {
            vv_names_add(told, table);
            vv_notify(&session->varve->monitor, VARVE_NOTE, NULL,
                      "snapshot %" PRId64 " holds %s of %s", id,
                      vv_count(vv_rows_int(details, ROWS), "row").text, table);
        }
    }
    return vv_rows_ok(details);
}

VarveRows *vv_command_snapshot_drop(Varve *varve, const char *snapshot, VvOptions options,
                                    VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    int64_t id = 0;
    if (session == NULL || !vv_snapshot_find(session->engine, snapshot, &id, error) ||
        !tell_tables(session, id, error) ||
        !vv_repair_confirm(options, "dropping a snapshot gives up its rows", error)) {
        return NULL;
    }
    g_autoptr(VarveRows) row = vv_snapshot_drop(session->engine, session->applied, id, error);
    const VvWrite write = {.ignores_model_file = true};
    const bool done = row != NULL && vv_after_write(session, &write, error);
    return vv_session_end(session, done, error) ? g_steal_pointer(&row) : NULL;
}
