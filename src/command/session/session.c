#include "command/session/session.h"

#include <stdlib.h>

#include "base/connection.h"
#include "engine/embedded.h"
#include "history/migrate/migrate.h"
#include "history/store/store.h"
#include "model/contract/contract.h"
#include "publish/objects/objects.h"

static void clear_handle(void *data) {
    Varve *varve = data;
    g_clear_pointer(&varve->wanted, vv_model_free);
    g_mutex_clear(&varve->monitor.progress_lock);
    g_free(varve->location);
    g_free(varve->model_path);
}

void vv_handle_release(Varve *varve) {
    g_atomic_rc_box_release_full(varve, clear_handle);
}

static void free_session(VvSession *session) {
    g_clear_pointer(&session->engine, vv_engine_close);
    vv_catalogue_free(session->catalogue);
    g_free(session);
}

void vv_handle_hold(Varve *varve, bool holds) {
    varve->holds = holds;
    if (!holds) {
        g_clear_pointer(&varve->idle, free_session);
    }
}

static VvSession *new_session(Varve *varve, VvAccess access) {
    if (varve->idle != NULL && access == VV_READ) {
        return g_steal_pointer(&varve->idle);
    }
    g_clear_pointer(&varve->idle, free_session);
    VvSession *session = g_new0(VvSession, 1);
    session->varve = varve;
    session->access = access;
    session->catalogue = vv_catalogue_new();
    session->wanted = varve->wanted;
    return session;
}

static VvOk connect_to(VvSession *session, VarveError *error) {
    Varve *varve = session->varve;
    const VvEngineConfig config = {.location = varve->location,
                                   .access = session->access,
                                   .wait_seconds = varve->wait_seconds,
                                   .memory_bytes = varve->memory_bytes,
                                   .monitor = &varve->monitor};
    if (session->engine == NULL) {
        session->engine = vv_engine_open(&config, error);
    }
    return session->engine != NULL;
}

static VvOk read_model(VvSession *session, bool may_create, VarveError *error) {
    session->applied = vv_catalogue_read(session->catalogue, session->engine, may_create, error);
    return session->applied != NULL;
}

VvSession *vv_session_open(Varve *varve, VvAccess access, VarveError *error) {
    g_autoptr(VvSession) session = new_session(varve, access);
    bool is_open =
        connect_to(session, error) && (access != VV_READ || read_model(session, false, error));
    return is_open ? g_steal_pointer(&session) : NULL;
}

VvSession *vv_session_open_or_empty(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = new_session(varve, VV_READ);
    if (session->engine != NULL) {
        return read_model(session, false, error) ? g_steal_pointer(&session) : NULL;
    }
    bool exists =
        vv_location_is_url(varve->location) || g_file_test(varve->location, G_FILE_TEST_EXISTS);
    if (exists &&
        !(connect_to(session, error) && vv_catalogue_exists(session->engine, &exists, error))) {
        return NULL;
    }
    session->is_stand_in = !exists;
    if (!exists) {
        vv_engine_close(session->engine);
        session->engine = vv_embedded_open_scratch(&varve->monitor, error);
    }
    return session->engine != NULL && read_model(session, !exists, error)
               ? g_steal_pointer(&session)
               : NULL;
}

VvSession *vv_session_open_to_write(Varve *varve, VvOptions options, VarveError *error) {
    return vv_session_open(varve, vv_option_flag(options, VV_OPT_DRY_RUN) ? VV_REHEARSE : VV_WRITE,
                           error);
}

VvSession *vv_session_start(Varve *varve, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_to_write(varve, options, error);
    return session != NULL && vv_session_begin(session, error) ? g_steal_pointer(&session) : NULL;
}

void vv_session_close(VvSession *session) {
    if (session == NULL) {
        return;
    }
    Varve *varve = session->varve;
    /* A reader keeps one snapshot for as long as it is open. Only in a file can nobody write
     * meanwhile. */
    const bool is_held = varve->holds && varve->idle == NULL && session->access == VV_READ &&
                         session->applied != NULL && !session->is_stand_in &&
                         vv_engine_dialect(session->engine)->is_embedded;
    g_clear_pointer(&session->applied, vv_model_free);
    g_clear_pointer(&session->report, varve_rows_free);
    if (is_held) {
        vv_engine_rollback(session->engine);
        varve->idle = session;
    } else {
        free_session(session);
    }
}

static VvOk begin(VvSession *session, const char *table, VarveError *error) {
    session->is_sharing = table != NULL && vv_engine_takes_turns(session->engine);
    g_clear_pointer(&session->applied, vv_model_free);
    if (!vv_engine_begin(session->engine, error)) {
        return false;
    }
    bool writes = session->access != VV_READ;
    if (!writes || vv_engine_lock(session->engine, table, error)) {
        session->applied = vv_catalogue_read(session->catalogue, session->engine, writes, error);
    }
    if (session->applied != NULL && writes && !session->is_sharing &&
        !vv_upgrade(session->engine, session->applied, error)) {
        g_clear_pointer(&session->applied, vv_model_free);
    }
    if (session->applied == NULL) {
        vv_engine_rollback(session->engine);
    }
    return session->applied != NULL;
}

VvOk vv_session_begin(VvSession *session, VarveError *error) {
    return begin(session, NULL, error);
}

/* A load applies a new contract version, which may alter any table. */
static bool brings_contract(const VvSession *session) {
    VarveError for_the_load_to_find = {0};
    g_autoptr(VvModel) merged =
        vv_contracts_merge(session->applied, session->wanted, &for_the_load_to_find);
    return merged != NULL && merged->contracts->len > session->applied->contracts->len;
}

VvOk vv_session_begin_on(VvSession *session, const char *table, VarveError *error) {
    if (!begin(session, table, error)) {
        return false;
    }
    if (!session->is_sharing ||
        (session->applied->format == VV_FORMAT && !brings_contract(session))) {
        return true;
    }
    vv_engine_rollback(session->engine);
    return begin(session, NULL, error);
}

VvOk vv_session_catch_up(VvSession *session, const VvTable *table, VarveError *error) {
    if (!session->is_sharing) {
        return true;
    }
    VvModel *present = vv_engine_take_turn(session->engine, error)
                           ? vv_catalogue_read(session->catalogue, session->engine, false, error)
                           : NULL;
    if (present == NULL) {
        return false;
    }
    const VvTable *before = vv_model_table(session->applied, table->name);
    if (before != NULL) {
        vv_model_put_table(present, vv_table_copy(before));
    } else {
        g_ptr_array_remove(present->tables, (void *)vv_model_table(present, table->name));
    }
    vv_model_free(session->applied);
    session->applied = present;
    session->is_sharing = false;
    return vv_model_check_table_name(present, table, error);
}

VvOk vv_session_end(VvSession *session, bool succeeded, VarveError *error) {
    bool well = succeeded && vv_may_continue(vv_engine_monitor(session->engine), error);
    if (well && session->access == VV_WRITE) {
        well = vv_engine_settle(session->engine, error) &&
               (session->defers_objects || vv_objects_record(session->engine, session->is_load,
                                                             session->owes_objects, error)) &&
               vv_engine_commit(session->engine, error);
        session->has_committed |= well;
        session->owes_objects = well ? session->defers_objects : session->owes_objects;
    }
    vv_engine_rollback(session->engine);
    return well;
}

const VvTable *vv_session_stored_table(const VvSession *session, const char *name,
                                       VarveError *error) {
    const VvTable *table = vv_model_need_table(session->applied, name != NULL ? name : "", error);
    if (table != NULL && !vv_storage_exists(table)) {
        vv_fail(error, VARVE_FAILURE, "table %s has had no load yet", table->name);
        vv_hint(error, "run `varve load %s FILE`", table->name);
        return NULL;
    }
    return table;
}

VarveRows *vv_session_stream(VvSession *session, VarveRows *rows) {
    if (rows != NULL) {
        vv_rows_keep(rows, session, (GDestroyNotify)vv_session_close);
        vv_rows_keep(rows, g_atomic_rc_box_acquire(session->varve),
                     (GDestroyNotify)vv_handle_release);
    } else {
        vv_session_close(session);
    }
    return rows;
}

char *vv_session_cache_path(const VvSession *session, const VvTable *table) {
    enum { NAME_DIGITS = 16 };
    const Varve *varve = session->varve;
    g_autofree char *stem = vv_table_stem(table);
    if (vv_engine_dialect(session->engine)->is_embedded) {
        g_autofree char *real = realpath(varve->location, NULL);
        return g_strdup_printf("%s.%s.cache", real != NULL ? real : varve->location, stem);
    }
    g_autofree char *url = vv_connection_redact(varve->location);
    g_autofree char *server = g_compute_checksum_for_string(G_CHECKSUM_SHA256, url, -1);
    return g_strdup_printf("%s/varve/sieve/%.*s.%s.cache", g_get_user_cache_dir(), NAME_DIGITS,
                           server, stem);
}
