#include <inttypes.h>

#include "base/text.h"
#include "command/derive/derive.h"
#include "command/repair/claims.h"
#include "command/repair/remodel.h"
#include "command/repair/repair.h"
#include "history/migrate/migrate.h"
#include "history/repair/repair.h"
#include "model/contract/contract.h"
#include "model/lineage/lineage.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/views.h"

static VvOk take_key(const VvSession *session, VvTable *wanted, const char *list,
                     VarveError *error) {
    const VvTable *listed = vv_model_table(session->wanted, wanted->name);
    if (listed != NULL && listed->key->len > 0) {
        vv_fail(error, VARVE_USAGE, "%s gives %s its key", session->varve->model_path,
                wanted->name);
        return vv_hint(error, "change `key` there, and leave --key out");
    }
    GPtrArray *key = vv_key_split(list, error);
    if (key != NULL) {
        g_ptr_array_unref(wanted->key);
        wanted->key = key;
        wanted->key_kind = VV_KEY_GIVEN;
    }
    return key != NULL;
}

/* The model file's table, or the standing one where the file leaves it out. */
static VvTable *wanted_table(const VvSession *session, const VvTable *standing, VvOptions options,
                             VarveError *error) {
    const VvTable *listed = vv_model_table(session->wanted, standing->name);
    g_autoptr(VvTable) wanted = vv_table_copy(listed != NULL ? listed : standing);
    const char *key = vv_option_text(options, VV_OPT_KEY);
    return (key == NULL || take_key(session, wanted, key, error)) &&
                   vv_table_extend(wanted, NULL, session->applied, error)
               ? g_steal_pointer(&wanted)
               : NULL;
}

static VvOk check_key_column(const VvRebuild *rebuild, const VvColumn *column, VarveError *error) {
    const VvTable *next = rebuild->next;
    if (vv_table_find_erased(next, column) >= 0) {
        vv_fail(error, VARVE_REFUSED, "the key of %s cannot have the erased column %s", next->name,
                column->name);
        return vv_hint(error, "choose other columns");
    }
    if (column->since_load > 0 || vv_table_is_keyless(next) ||
        vv_log_latest_standing(rebuild->log) == NULL) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "no load of %s has brought the key column %s", next->name,
            column->name);
    return vv_hint(error, "`varve show` prints the columns; if the history is of no use, `varve "
                          "drop` removes it");
}

/* A fingerprint is of the old key, so under another the erased rows would come back. */
static VvOk check_key(const VvRebuild *rebuild, VarveError *error) {
    const VvTable *next = rebuild->next;
    if (rebuild->log->erasures > 0 && vv_rebuild_changes_key(rebuild->old, next)) {
        vv_fail(error, VARVE_REFUSED,
                "the key of %s cannot change while erasures stand: loads would no longer know the "
                "erased rows",
                next->name);
        return vv_hint(error, "lift each with `varve erase --lift`; after the rebuild and the next "
                              "load, erase them under their new keys");
    }
    bool fits = true;
    for (guint i = 0; fits && i < next->key->len; i++) {
        fits = check_key_column(rebuild, vv_table_column(next, next->key->pdata[i]), error);
    }
    return fits;
}

static VvOk check_erased_columns(const VvRebuild *rebuild, VarveError *error) {
    const VvTable *old = rebuild->old;
    for (guint i = 0; i < old->columns->len; i++) {
        const VvColumn *column = old->columns->pdata[i];
        const VvColumn *heir = vv_table_column(rebuild->next, column->name);
        if (column->stored != NULL && heir != NULL && vv_table_find_erased(old, column) < 0 &&
            vv_table_find_erased(rebuild->next, heir) >= 0) {
            vv_fail(error, VARVE_REFUSED, "column %s cannot be merged with an erased one",
                    column->name);
            return vv_hint(error, "first erase it too with `varve erase --column`, or lift that");
        }
    }
    return true;
}

static void tell_stakes(VvMonitor *monitor, const VvRebuild *rebuild, const GPtrArray *changes) {
    const char *name = rebuild->next->name;
    const VvLogEntry *entry = &rebuild->entry;
    for (guint i = 0; i < changes->len; i++) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%s: %s", name, (const char *)changes->pdata[i]);
    }
    if (rebuild->next->derived != NULL) {
        vv_notify(monitor, VARVE_NOTE, NULL,
                  "%s is worked out again%s; --known-at then starts at load %" PRId64, name,
                  vv_rebuild_changes_key(rebuild->old, rebuild->next)
                      ? " under another key, so it loses its row ids, and any times that a prune "
                        "has fixed"
                      : "",
                  entry->load);
        return;
    }
    vv_notify(monitor, VARVE_NOTE, NULL,
              "%s has %s, and %" PRId64
              " after the rebuild; --known-at then starts at load %" PRId64,
              name, vv_count(entry->rows, "version").text, entry->versions, entry->load);
    if (entry->delivered_at != VV_NO_TIME) {
        vv_notify(
            monitor, VARVE_WARNING, NULL,
            "%s then takes no delivery for a time before %s, and no undo of its loads so far%s",
            name, vv_time_text(entry->delivered_at).text,
            vv_rebuild_changes_key(rebuild->old, rebuild->next) ? "; each _key_id is new" : "");
    }
}

/* Only an engine that ties views to what they read would notice by itself. */
static GArray *list_working_readers(const VvSession *session, const VvTable *table,
                                    VarveError *error) {
    GArray *readers = vv_readers_list(session->engine, session->applied, table, error);
    for (guint i = readers != NULL ? readers->len : 0; i-- > 0;) {
        if (!vv_reader_works(session->engine, &g_array_index(readers, VvReader, i))) {
            g_array_remove_index(readers, i);
        }
    }
    return readers;
}

static VvOk check_readers(const VvSession *session, const GArray *readers, VarveError *error) {
    for (guint i = 0; i < readers->len; i++) {
        const VvReader *reader = &g_array_index(readers, VvReader, i);
        if (!vv_reader_works(session->engine, reader)) {
            vv_fail(error, VARVE_REFUSED, "the rebuild would break the view %s.%s", reader->schema,
                    reader->name);
            return vv_hint(error, "nothing was written; drop it, rebuild, and create it anew");
        }
    }
    return true;
}

/* Takes rebuild->next. */
static VvOk publish(VvSession *session, VvRebuild *rebuild, VarveError *error) {
    const VvTable *next = rebuild->next;
    g_autoptr(VvModel) views =
        vv_claims_views(session, vv_model_table(session->applied, next->name));
    const bool is_shown = vv_views_publish(session->engine, rebuild->old, next, error);
    vv_model_put_table(session->applied, g_steal_pointer(&rebuild->next));
    return (is_shown || vv_claims_refuse_breakage(error)) &&
           vv_snapshots_outlast(session->engine, session->applied, next, "the rebuild", error) &&
           vv_claims_follow(session, views, next->name, error);
}

static VvOk rewrite(VvSession *session, VvRebuild *rebuild, const GPtrArray *changes,
                    VarveError *error) {
    const VvTable *next = rebuild->next;
    if (!vv_model_check_table_name(session->applied, next, error) ||
        !vv_table_check(next, &next->settings, error) || !check_key(rebuild, error) ||
        !check_erased_columns(rebuild, error) ||
        !vv_rebuild_beside(session->engine, rebuild, error)) {
        return false;
    }
    tell_stakes(&session->varve->monitor, rebuild, changes);
    return (vv_rebuild_swap(session->engine, rebuild, error) || vv_claims_refuse_breakage(error)) &&
           publish(session, rebuild, error);
}

/* No delivery of its own could be had again. */
static VvOk check_kind(const VvTable *applied, const VvTable *wanted, VarveError *error) {
    if (wanted->derived == NULL || applied->derived != NULL || !vv_table_has_past(applied)) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has a history of its own, which a query would replace",
            applied->name);
    return vv_hint(error, "give the derived table another name, or first `varve rename` this one");
}

/* Takes `table`. */
static VvOk derive(VvSession *session, VvTable *table, VarveError *error) {
    g_autofree char *name = table != NULL ? g_strdup(table->name) : NULL;
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(int64_t));
    bool done = table != NULL && (vv_derive(session, names, table, loads, error) ||
                                  vv_error_prefix(error, "derived table %s", name));
    for (guint i = 0; done && i < loads->len; i++) {
        done = vv_session_report(session, g_array_index(loads, int64_t, i), error);
    }
    return done;
}

static VvOk follow(VvSession *session, const char *name, VarveError *error) {
    const VvTable *table = vv_model_table(session->applied, name);
    if (table->derived != NULL && !derive(session, vv_table_copy(table), error)) {
        return false;
    }
    vv_derived_warn_of_readers(session, name);
    return true;
}

static VvOk rebuild_table(VvSession *session, const VvTable *applied, VvOptions options,
                          VarveError *error) {
    VvEngine *engine = session->engine;
    g_autoptr(GArray) readers = list_working_readers(session, applied, error);
    g_autoptr(VvTable) standing =
        readers != NULL ? vv_session_standing_table(session, applied, VV_FOR_APPLY, 0, error)
                        : NULL;
    g_autoptr(VvTable) wanted =
        standing != NULL ? wanted_table(session, standing, options, error) : NULL;
    g_autoptr(VvLog) log = wanted != NULL && check_kind(applied, wanted, error)
                               ? vv_log_read(engine, applied->name, error)
                               : NULL;
    if (log == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) changes = vv_strings_new();
    g_autoptr(VvTable) old = vv_remodel_types(standing, wanted, changes);
    g_autoptr(VvResult) result =
        wanted->derived != NULL ? vv_reshape_begin(session, wanted, old, error) : NULL;
    if ((wanted->derived != NULL && result == NULL) ||
        !vv_storage_plan_retypes(engine, applied, old, error) ||
        !vv_storage_sync(engine, applied, old, &(bool){false}, error)) {
        return false;
    }
    VvRebuild rebuild = {.old = old, .next = vv_remodel(old, wanted, changes), .log = log};
    if (result != NULL) {
        vv_reshape(result, wanted, rebuild.next, log->next_load, changes);
    }
    const bool done = rewrite(session, &rebuild, changes, error);
    g_clear_pointer(&rebuild.next, vv_table_free);
    return done && check_readers(session, readers, error) &&
           vv_session_report(session, rebuild.entry.load, error) &&
           follow(session, old->name, error) &&
           vv_repair_confirm(options, "a rebuild rewrites the history", error);
}

/* A derived table whose query was changed before its first load has nothing to rewrite. */
static VvOk rebuild_named(VvSession *session, const char *name, VvOptions options,
                          VarveError *error) {
    const VvTable *listed = vv_model_table(session->wanted, name);
    const VvTable *applied = vv_model_table(session->applied, name);
    if (listed != NULL && listed->derived != NULL &&
        (applied == NULL || !vv_table_has_past(applied))) {
        return derive(session, vv_session_next_table(session, name, VV_FOR_DERIVATION, NULL, error),
                      error);
    }
    applied = vv_session_stored_table(session, name, error);
    return applied != NULL && rebuild_table(session, applied, options, error);
}

VarveRows *vv_command_rebuild(Varve *varve, const char *name, VvOptions options,
                              VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    return session != NULL &&
                   vv_session_end(session, rebuild_named(session, name, options, error), error)
               ? g_steal_pointer(&session->report)
               : NULL;
}
