/* Takes the one snapshot in which a database is read.
 *
 * A snapshot alone is not enough: a table that is truncated, rewritten or swapped for another after
 * it would look empty. So the tables are listed, locked, and listed again in the snapshot, and if
 * anything came between, it all starts over. Waiting for one lock while holding the others could
 * make the source's own writer the victim of a deadlock, so a lock that is not had soon starts it
 * over too. */
#include "source/database/catalog.h"

enum { MOST_CHANGES = 20, TRIES_BEFORE_NOTE = 3, PAUSE_MICROSECONDS = 50000 };

typedef enum { TAKEN, CHANGED, CONTENDED, FAILED } Outcome;
typedef enum { BEFORE_SNAPSHOT, AFTER_SNAPSHOT } Moment;

/* PostgreSQL can lock all but materialized views without starting the snapshot. Those, the ones
 * under a view, and MariaDB's tables are held by reading them. */
static bool is_held_at(const VvClient *client, const VvEntry *entry, Moment moment) {
    if (client->product == VV_MYSQL || entry->is_denied) {
        return moment == AFTER_SNAPSHOT && !entry->is_denied;
    }
    return moment == BEFORE_SNAPSHOT ? entry->kind != VV_MATERIALIZED_VIEW
                                     : entry->relation.is_view;
}

/* One that cannot be held, since it is gone or forbidden, is found by halving and passed over. The
 * second listing or its reading will tell. */
static VvOk hold_some(VvClient *client, Moment moment, VvEntry **entries, guint count,
                      VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (guint i = 0; i < count; i++) {
        vv_entry_describe(entries[i], client, vv_scope_item(scope, "relations"));
    }
    if (vv_client_run(client, moment == BEFORE_SNAPSHOT ? SQL(hold, lock) : SQL(hold, touch), scope,
                      error)) {
        for (guint i = 0; moment == BEFORE_SNAPSHOT && i < count; i++) {
            entries[i]->is_locked = true;
        }
        return vv_client_run(client, SQL(hold, mark), NULL, error);
    }
    if (client->is_contended || !vv_snapshot_resume(client, error)) {
        return false;
    }
    vv_error_clear(error);
    const guint half = count / 2;
    return half == 0 || (hold_some(client, moment, entries, half, error) &&
                         hold_some(client, moment, entries + half, count - half, error));
}

static VvOk hold(VvClient *client, Moment moment, const GPtrArray *entries, VarveError *error) {
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        if (is_held_at(client, entries->pdata[i], moment)) {
            g_ptr_array_add(held, entries->pdata[i]);
        }
    }
    return held->len == 0 || hold_some(client, moment, (VvEntry **)held->pdata, held->len, error);
}

static bool are_same(const GPtrArray *before, const GPtrArray *after) {
    for (guint i = 0; before->len == after->len && i < before->len; i++) {
        const VvEntry *a = before->pdata[i];
        const VvEntry *b = after->pdata[i];
        if (!g_str_equal(a->relation.qualified, b->relation.qualified) ||
            !g_str_equal(a->identity, b->identity)) {
            return false;
        }
    }
    return before->len == after->len;
}

/* The names of what is no longer as in the snapshot: of the entry, or for NULL of all in use. */
static GPtrArray *list_moved(VvClient *client, const VvEntry *entry, VarveError *error) {
    const int64_t oid = entry != NULL ? g_ascii_strtoll(entry->identity, NULL, 10) : 0;
    return client->product == VV_POSTGRESQL
               ? vv_client_ask(
                     client, SQL(hold, moved, VV_FLAG("is_one", entry != NULL), VV_INT("oid", oid)),
                     NULL, error)
               : vv_answer_new();
}

/* `exported` names the snapshot to begin in, or is NULL. */
static VvOk begin(VvClient *client, const char *exported, VarveError *error) {
    return (client->product != VV_MYSQL ||
            (vv_client_run(client, SQL(hold, isolate), NULL, error) &&
             vv_client_run(client, SQL(hold, settings), NULL, error))) &&
           vv_client_run(client, SQL(hold, begin), NULL, error) &&
           (exported == NULL ||
            vv_client_run(client, SQL(hold, import, VV_TEXT("exported", exported)), NULL, error)) &&
           vv_client_run(client, SQL(hold, mark), NULL, error);
}

/* Leaves the transaction open with the entries held, whether or not they are still the same. */
static GPtrArray *list_and_hold(VvClient *client, const VvDatabaseSource *source,
                                const VvExporter *exporter, VvTime *time, VarveError *error) {
    g_autoptr(GPtrArray) entries =
        begin(client, NULL, error) ? vv_catalog_list(client, source, error) : NULL;
    if (entries == NULL || !vv_client_run(client, SQL(hold, end), NULL, error)) {
        return NULL;
    }
    /* An export waits for the open transactions, which must not be waiting for these locks. */
    g_autofree char *exported =
        exporter != NULL ? exporter->export(exporter->context, error) : NULL;
    if ((exporter != NULL && exported == NULL) || !begin(client, exported, error) ||
        !hold(client, BEFORE_SNAPSHOT, entries, error) ||
        !vv_client_run(client, SQL(hold, pin), NULL, error)) {
        return NULL;
    }
    *time = vv_time_now();
    return hold(client, AFTER_SNAPSHOT, entries, error) ? g_steal_pointer(&entries) : NULL;
}

static Outcome try_once(VvClient *client, const VvDatabaseSource *source,
                        const VvExporter *exporter, GPtrArray **entries, VvTime *time,
                        VarveError *error) {
    client->is_contended = false;
    g_autoptr(GPtrArray) held = list_and_hold(client, source, exporter, time, error);
    g_autoptr(GPtrArray) listed = held != NULL ? vv_catalog_list(client, source, error) : NULL;
    g_autoptr(GPtrArray) moved = listed != NULL ? list_moved(client, NULL, error) : NULL;
    if (moved != NULL && (moved->len > 0 || !are_same(held, listed))) {
        return CHANGED;
    }
    if (moved == NULL || !vv_client_run(client, SQL(hold, be_patient), NULL, error) ||
        !vv_client_run(client, SQL(hold, mark), NULL, error)) {
        return client->is_contended ? CONTENDED : FAILED;
    }
    *entries = g_steal_pointer(&held);
    return TAKEN;
}

GPtrArray *vv_snapshot_take(VvClient *client, const VvDatabaseSource *source,
                            const VvExporter *exporter, VvTime *time, VarveError *error) {
    GPtrArray *entries = NULL;
    if (client->product == VV_OTHER_PRODUCT) {
        entries = vv_catalog_list(client, source, error);
        *time = vv_time_now();
        return entries;
    }
    for (int changes = 0, waits = 0; changes < MOST_CHANGES;) {
        const Outcome outcome = try_once(client, source, exporter, &entries, time, error);
        if (outcome == TAKEN || outcome == FAILED ||
            !vv_client_run(client, SQL(hold, end), NULL, error)) {
            return entries;
        }
        vv_error_clear(error);
        changes += outcome == CHANGED;
        if (outcome == CONTENDED && ++waits == TRIES_BEFORE_NOTE) {
            vv_notify(client->monitor, VARVE_NOTE, NULL,
                      "%s: waiting for another session, which has locked one of its tables",
                      source->name);
        }
        g_usleep(PAUSE_MICROSECONDS);
    }
    vv_fail(error, VARVE_FAILURE, "its tables kept being made, dropped or replaced");
    vv_hint(error, "leave the short-lived ones out, with a pattern such as \"!tmp_*\" in `tables`");
    return NULL;
}

/* A function in a view may read any table, and a schema can be renamed in spite of the locks. */
VvOk vv_snapshot_confirm(VvClient *client, const VvEntry *entry, VarveError *error) {
    const bool stands_alone = entry->is_locked && !entry->relation.is_view;
    g_autoptr(GPtrArray) moved = list_moved(client, stands_alone ? entry : NULL, error);
    if (moved == NULL || moved->len == 0) {
        return moved != NULL;
    }
    vv_fail(error, VARVE_FAILURE, "%s was truncated, rewritten or renamed after the snapshot",
            *(GStrv)moved->pdata[0]);
    return vv_hint(error, "nothing was loaded; run the command again");
}

VvOk vv_snapshot_resume(VvClient *client, VarveError *error) {
    return client->product == VV_OTHER_PRODUCT ||
           vv_client_run(client, SQL(hold, back_to_mark), NULL, error);
}
