#include "base/text.h"
#include "command/repair/claims.h"
#include "command/repair/repair.h"
#include "history/repair/repair.h"
#include "model/lineage/lineage.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/views.h"

/* `apply` may have made the new name's table already, from the edited model file. */
static VvOk clear_name(VvSession *session, const VvTable *table, const char *new_name,
                       VarveError *error) {
    const VvTable *holder = vv_model_table(session->applied, new_name);
    if (holder == table && g_str_equal(table->name, new_name)) {
        vv_fail(error, VARVE_USAGE, "%s has that name already", table->name);
        return vv_hint(error, "write `varve rename OLD NEW`");
    }
    if (holder == NULL || holder == table) {
        return true;
    }
    g_autoptr(VvLog) log = vv_log_read(session->engine, holder->name, error);
    if (log != NULL && log->entries->len > 0) {
        g_autofree char *word = vv_shell_word(holder->name);
        vv_fail(error, VARVE_REFUSED, "there is a table %s already", holder->name);
        return vv_hint(error, "choose another name, or first `varve rename` or `varve drop %s`",
                       word);
    }
    const bool done = log != NULL && vv_snapshots_allow_drop(session->engine, holder, error) &&
                      vv_views_drop(session->engine, holder, error) &&
                      vv_drop(session->engine, holder, error);
    g_ptr_array_remove(session->applied->tables, (void *)holder);
    return done;
}

static bool repoint(VvTable *table, const char *name, const char *new_name) {
    bool refers = false;
    for (guint i = 0; i < table->references->len; i++) {
        VvReference *reference = table->references->pdata[i];
        if (vv_name_equal(reference->table, name)) {
            g_free(reference->table);
            reference->table = g_strdup(new_name);
            refers = true;
        }
    }
    return refers;
}

static VvOk follow_references(VvSession *session, const char *name, const char *new_name,
                              VarveError *error) {
    for (guint i = 0; i < session->wanted->tables->len && !vv_name_equal(name, new_name); i++) {
        g_autoptr(VvTable) listed = vv_table_copy(session->wanted->tables->pdata[i]);
        if (repoint(listed, name, new_name)) {
            vv_fail(error, VARVE_REFUSED, "%s names %s in the `references` of %s",
                    session->varve->model_path, name, listed->name);
            return vv_hint(error, "first give it the new name there, or a cascade would miss them");
        }
    }
    for (guint i = 0; i < session->applied->tables->len; i++) {
        VvTable *table = session->applied->tables->pdata[i];
        if (repoint(table, name, new_name) &&
            !vv_catalogue_save_table(session->engine, table, error)) {
            return false;
        }
    }
    return true;
}

/* While the applied model still has the old name. A query that only follows it needs no rebuild. */
static VvOk follow_in_queries(VvSession *session, const char *name, const char *new_name,
                              VarveError *error) {
    g_autoptr(GPtrArray) readers = vv_lineage_readers(session->applied, name);
    for (guint i = 0; i < readers->len && !vv_name_equal(name, new_name); i++) {
        VvTable *reader = readers->pdata[i];
        const VvTable *listed = vv_model_table(session->wanted, reader->name);
        if (listed->derived == NULL ||
            !vv_lineage_only_renames(reader->derived, listed->derived, name, new_name)) {
            vv_fail(error, VARVE_REFUSED, "the query of %s in %s differs in more than the name %s",
                    reader->name, session->varve->model_path, name);
            return vv_hint(error, "put only the new name in its place, and rename; any other "
                                  "change comes after that, with `varve rebuild`");
        }
        g_free(reader->derived);
        reader->derived = g_strdup(listed->derived);
        if (!vv_catalogue_save_table(session->engine, reader, error)) {
            return false;
        }
    }
    return true;
}

static VvOk log_rename(VvSession *session, const char *name, const char *new_name,
                       VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(session->engine, new_name, error);
    if (log == NULL) {
        return false;
    }
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "rename";
    entry.source = name;
    return vv_log_append_for(session->engine, new_name, &entry, error) &&
           vv_session_report(session, entry.load, error);
}

/* `table` is a copy, since the applied model loses the original. */
static VvOk rename_table(VvSession *session, const VvTable *table, const char *new_name,
                         VarveError *error) {
    VvEngine *engine = session->engine;
    const VvTable *applied = vv_model_table(session->applied, table->name);
    g_autoptr(VvModel) views = vv_claims_views(session, applied);
    if (!vv_claims_check(session, applied, new_name, error) ||
        !clear_name(session, applied, new_name, error) ||
        !follow_in_queries(session, table->name, new_name, error)) {
        return false;
    }
    g_ptr_array_remove(session->applied->tables, (void *)applied);
    VvTable *renamed = vv_table_copy(table);
    g_free(renamed->name);
    renamed->name = g_strdup(new_name);
    vv_model_put_table(session->applied, renamed);
    return vv_model_check_table_name(session->applied, renamed, error) &&
           vv_table_check(renamed, &renamed->settings, error) &&
           vv_rename(engine, table, renamed, error) &&
           follow_references(session, table->name, new_name, error) &&
           vv_snapshots_rename(engine, table->name, new_name, error) &&
           vv_views_rename(engine, table, renamed, error) &&
           log_rename(session, table->name, new_name, error) &&
           vv_claims_follow(session, views, NULL, error);
}

VarveRows *vv_command_rename(Varve *varve, const char *name, const char *new_name,
                             VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    const VvTable *applied =
        session != NULL ? vv_model_need_table(session->applied, name, error) : NULL;
    if (applied == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_copy(applied);
    /* The cache goes first, since no erasure would look for it under the old name. */
    const bool renamed = rename_table(session, table, new_name, error) &&
                         vv_repair_remove_cache(session, table->name, error);
    return vv_session_end(session, renamed, error) ? g_steal_pointer(&session->report) : NULL;
}
