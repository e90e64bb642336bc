/* What a load that went through has to say beyond its row of counts. */
#include <inttypes.h>

#include "history/load/steps.h"

static void warn_of_line_end(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *previous = vv_log_latest_standing(load->log);
    if (!load->entry.ends_with_line_end && previous != NULL && previous->ends_with_line_end) {
        vv_notify(monitor, VARVE_WARNING, "check its last row; --expect-rows refuses a short file",
                  "%s stops without a line end, unlike earlier files, and may be cut short",
                  load->name);
    }
}

static void warn_of_future(const VvLoad *load, VvMonitor *monitor) {
    const VvTime latest = MAX(load->entry.latest_at, load->entry.delivered_at);
    if (latest > vv_time_now() + VV_DAY) {
        vv_notify(monitor, VARVE_WARNING,
                  load->settings->mode == VV_OVERWRITE
                      ? "if that is a mistake, load it again with the right time and --yes"
                      : "if that is a mistake, undo the load",
                  "%s speaks of %s, more than a day ahead", load->name, vv_time_text(latest).text);
    }
}

/* The standing load that speaks of the latest time after this one's, for its entity; or NULL. */
static const VvLogEntry *find_later(const VvLoad *load) {
    const VvLogEntry *later = NULL;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past) && vv_entry_shares_entity(past, load->entry.entity) &&
            past->latest_at > (later != NULL ? later->latest_at : load->entry.stated_at)) {
            later = past;
        }
    }
    return later;
}

static void warn_unless_current(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *later =
        load->delivery->at_is_now && load->settings->mode != VV_OVERWRITE ? find_later(load) : NULL;
    if (later != NULL) {
        g_autofree char *hint = g_strdup_printf(
            "if load %" PRId64 " has the wrong time, undo it; `varve log` lists the times",
            later->load);
        vv_notify(monitor, VARVE_WARNING, hint,
                  "%s is for %s, and is not current where load %" PRId64 " speaks, up to %s",
                  load->name, vv_time_text(load->entry.delivered_at).text, later->load,
                  vv_time_text(later->latest_at).text);
    }
}

static void warn_of_rejects(const VvLoad *load, VvMonitor *monitor) {
    const int64_t rejected = load->entry.rejected;
    if (rejected > 0) {
        g_autofree char *hint =
            g_strdup_printf("see the view %s.%s_errors", load->table->schema, load->table->name);
        vv_notify(monitor, VARVE_WARNING, hint, "%s: %" PRId64 " row%s rejected", load->name,
                  rejected, rejected == 1 ? " was" : "s were");
    }
}

/* Such as one whose only event is a removal, at another time than its own. */
static void note_unless_counted(const VvLoad *load, VvMonitor *monitor) {
    const VvLogEntry *entry = &load->entry;
    if (load->has_restated &&
        entry->versions + entry->counts.added + entry->counts.changed + entry->counts.removed ==
            0) {
        g_autofree char *hint = g_strdup_printf("`varve changes %s --load %" PRId64
                                                " --each` lists those of tracked columns",
                                                load->table->name, entry->load);
        vv_notify(monitor, VARVE_NOTE, hint, "%s began no version, but made changes to stored ones",
                  load->name);
    }
}

void vv_load_warn_of_oddities(const VvLoad *load) {
    VvMonitor *monitor = vv_engine_monitor(load->sql.engine);
    warn_of_line_end(load, monitor);
    warn_of_future(load, monitor);
    warn_unless_current(load, monitor);
    warn_of_rejects(load, monitor);
    note_unless_counted(load, monitor);
    if (load->displaced != 0 && load->entry.counts.removed > 0) {
        vv_notify(monitor, VARVE_WARNING,
                  "if they are parts of one delivery, undo this load, and load them together with "
                  "--at TIME",
                  "%s takes the place of the other files of its time, in load %" PRId64, load->name,
                  load->displaced);
    }
}
