/* Ends a capture, so that its slot no longer keeps the source's log. */
#include "base/text.h"
#include "command/sync/capture/private.h"

static const VvCaptured *find_named(const GPtrArray *all, const char *name) {
    for (guint i = 0; i < all->len; i++) {
        if (vv_name_equal(((const VvCaptured *)all->pdata[i])->source, name)) {
            return all->pdata[i];
        }
    }
    return NULL;
}

static VvOk drop(const VvJob *job, const VvDatabaseSource *source, const char *slot,
                 VarveError *error) {
    VvSession *session = job->ledger->session;
    VvMonitor *monitor = &session->varve->monitor;
    const bool writes = session->access == VV_WRITE;
    VvSlotState seen = {0};
    if (!(writes ? vv_slot_release(source, slot, true, monitor, &seen.exists, error)
                 : vv_slot_look(source, slot, monitor, &seen, error))) {
        return vv_error_prefix(error, "%s", source->name);
    }
    if (!seen.exists) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%s: this warehouse has no slot there", source->name);
    } else {
        vv_notify(monitor, VARVE_NOTE,
                  source->follows_log
                      ? "while it has `capture: log`, the next sync makes them again "
                        "and takes a snapshot"
                      : NULL,
                  "%s: %s the slot and the publication %s, with any changes since the last sync",
                  source->name, writes ? "dropped" : "would drop", slot);
    }
    return true;
}

VvOk vv_capture_release(const VvJob *job, const char *name, VarveError *error) {
    const VvSession *session = job->ledger->session;
    g_autoptr(GPtrArray) all = vv_captures_read(session->engine, error);
    if (all == NULL) {
        return false;
    }
    const VvDatabaseSource *source = vv_model_source(job->model, name);
    const int place = source != NULL ? vv_capture_find(job, all, source) : -1;
    const VvCaptured *stored = place >= 0 ? all->pdata[place] : find_named(all, name);
    if (stored == NULL && (source == NULL || source->url == NULL)) {
        g_autofree char *shown = vv_excerpt(name, -1);
        vv_fail(error, VARVE_USAGE, "no PostgreSQL source is called %s", shown);
        return vv_hint(error, "give --release the name of one of `sources`");
    }
    const VvDatabaseSource former = {.name = (char *)name,
                                     .url = stored != NULL ? stored->url : NULL};
    source = source != NULL && source->url != NULL ? source : &former;
    g_autofree char *slot = stored != NULL && !vv_capture_is_copied(session, stored)
                                ? g_strdup(stored->slot)
                                : vv_capture_name_slot(session, source->name);
    return drop(job, source, slot, error) &&
           (stored == NULL || vv_captures_forget(session->engine, stored->source, error));
}

void vv_capture_warn_of_idle_slots(const VvJob *job) {
    VvSession *session = job->ledger->session;
    g_autoptr(GPtrArray) all = vv_captures_read(session->engine, &(VarveError){0});
    for (guint i = 0; all != NULL && i < job->model->sources->len; i++) {
        const VvDatabaseSource *source = job->model->sources->pdata[i];
        const int place = source->follows_log ? vv_capture_find(job, all, source) : -1;
        if (place >= 0) {
            g_ptr_array_remove_index(all, (guint)place);
        }
    }
    for (guint i = 0; all != NULL && i < all->len; i++) {
        const VvCaptured *idle = all->pdata[i];
        g_autofree char *word = vv_shell_word(idle->source);
        g_autofree char *hint = g_strdup_printf("drop it with `varve sync --release %s`", word);
        if (!vv_capture_is_copied(session, idle)) {
            vv_notify(&session->varve->monitor, VARVE_WARNING, hint,
                      "%s no longer has `capture: log`, but its slot %s goes on filling the "
                      "source's disk",
                      idle->source, idle->slot);
        }
    }
}
