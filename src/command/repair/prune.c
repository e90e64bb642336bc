#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "command/derive/derive.h"
#include "command/repair/archive.h"
#include "command/repair/repair.h"
#include "history/repair/repair.h"
#include "model/lineage/lineage.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/views.h"

typedef struct {
    VvSession *session;
    VvOptions options;
    VvTime now;
    GPtrArray *concerned; /* the tables' names, also of those with nothing to do; NULL-terminated */
    GPtrArray *pruned;    /* likewise */
    GPtrArray *archives;  /* paths */
    VarveError *error;
} Pruning;

/* The model file has the say, so that `retention` holds as soon as it is written. */
static VvSpan retention_of(const Pruning *pruning, const VvTable *table) {
    const VvTable *listed = vv_model_table(pruning->session->wanted, table->name);
    return (listed != NULL ? listed : table)->retention;
}

/* Whole days end at midnight, so that a dry run and the run after it mean the same time. */
static VvOk find_time(const Pruning *pruning, const VvTable *table, VvTime *before) {
    g_autoptr(GTimeZone) zone = vv_zone_new(table->settings.time_zone);
    const char *text = vv_option_text(pruning->options, VV_OPT_BEFORE);
    const VvSpan retention = retention_of(pruning, table);
    if (text == NULL) {
        *before = vv_time_after(pruning->now, retention, -1, zone);
        *before = retention.unit >= VV_DAYS ? vv_time_midnight(*before, zone) : *before;
        return true;
    }
    g_autofree char *shown = vv_excerpt(text, -1);
    if (!vv_time_parse(text, strlen(text), zone, before)) {
        vv_fail(pruning->error, VARVE_USAGE, "--before: %s is not a time", shown);
        return vv_hint(pruning->error, "write it as 2024-01-02 or 2024-01-02T09:00:00");
    }
    if (*before > pruning->now) {
        vv_fail(pruning->error, VARVE_USAGE,
                "--before: %s is still to come, and no delivery could be loaded until then", shown);
        return vv_hint(pruning->error, "give a time that has passed");
    }
    return true;
}

static bool archives(const Pruning *pruning) {
    return vv_option_is_given(pruning->options, VV_OPT_ARCHIVE) &&
           vv_option_flag(pruning->options, VV_OPT_YES) && pruning->session->access == VV_WRITE;
}

static VvOk check_archive(const Pruning *pruning, int64_t archived, const VvLogEntry *entry) {
    const char *path = pruning->archives->pdata[pruning->archives->len - 1];
    if (archived != entry->rows) {
        vv_fail(pruning->error, VARVE_FAILURE, "%s holds %s, but %" PRId64 " were to go", path,
                vv_count(archived, "version").text, entry->rows);
        return vv_hint(pruning->error, "nothing was deleted; try another folder");
    }
    if (archived == 0) {
        unlink(path);
        g_ptr_array_remove_index(pruning->archives, pruning->archives->len - 1);
    }
    return true;
}

static VvOk delete_before(Pruning *pruning, VvTable *table, VvTime before, VvLogEntry *entry) {
    VvSession *session = pruning->session;
    VarveError *error = pruning->error;
    g_autoptr(VvTable) applied = vv_table_copy(table);
    const char *folder = vv_option_text(pruning->options, VV_OPT_ARCHIVE);
    int64_t archived = 0;
    return (!archives(pruning) || vv_archive_write(session, table, before, folder,
                                                   pruning->archives, &archived, error)) &&
           vv_prune(session->engine, table, before, entry, error) &&
           (!archives(pruning) || check_archive(pruning, archived, entry)) &&
           vv_snapshots_outlast(session->engine, session->applied, table, "the prune", error) &&
           vv_views_publish(session->engine, applied, table, error);
}

/* A derived table's times before then are fixed, so they must be right by now. */
static VvOk check_derived(const Pruning *pruning, const VvTable *table, VvTime before) {
    const VvSession *session = pruning->session;
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    g_autoptr(GPtrArray) concerned = vv_lineage_readers(names, table->name);
    g_ptr_array_add(concerned, (void *)table);
    for (guint i = 0; i < concerned->len; i++) {
        const char *name = ((const VvTable *)concerned->pdata[i])->name;
        VvDerivedLag lag;
        if (!vv_derived_lag(session, names, name, &lag, pruning->error)) {
            return false;
        }
        if (lag.first != VV_NO_TIME && lag.first <= before) {
            g_autofree char *word = vv_shell_word(name);
            vv_fail(
                pruning->error, VARVE_REFUSED,
                "the derived table %s is behind from %s on, and the prune of %s would fix it so",
                name, vv_time_text(lag.first).text, table->name);
            return vv_hint(pruning->error, "first run `varve sync %s`", word);
        }
    }
    return true;
}

static VvOk prune_table(Pruning *pruning, VvTable *table) {
    VvSession *session = pruning->session;
    VvMonitor *monitor = &session->varve->monitor;
    VvTime before = VV_NO_TIME;
    g_autoptr(VvLog) log = find_time(pruning, table, &before)
                               ? vv_log_read(session->engine, table->name, pruning->error)
                               : NULL;
    if (log == NULL) {
        return false;
    }
    g_ptr_array_add(pruning->concerned, table->name);
    if (table->horizon.pruned_by != 0 && before <= table->horizon.pruned_to) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%s was pruned up to %s before", table->name,
                  vv_time_text(table->horizon.pruned_to).text);
        return true;
    }
    VvLogEntry entry = vv_log_start_entry(log);
    if (!check_derived(pruning, table, before) || !delete_before(pruning, table, before, &entry)) {
        return false;
    }
    vv_notify(monitor, VARVE_NOTE, NULL, "%s has %s that ended by %s, and %s from before then",
              table->name, vv_count(entry.rows, "version").text, vv_time_text(before).text,
              vv_count(entry.rejected, "rejected row").text);
    g_ptr_array_add(pruning->pruned, table->name);
    return vv_session_report(session, entry.load, pruning->error);
}

static bool refuse_without_time(const VvTable *only, VarveError *error) {
    if (only != NULL) {
        vv_fail(error, VARVE_USAGE, "%s has no `retention`", only->name);
    } else {
        vv_fail(error, VARVE_USAGE, "no table that has had a load has a `retention`");
    }
    return vv_hint(error, "pass --before TIME, or set `retention: 7 years` in varve.yml");
}

static VvOk prune_tables(Pruning *pruning, const char *name) {
    VvSession *session = pruning->session;
    const VvTable *only =
        name != NULL ? vv_session_stored_table(session, name, pruning->error) : NULL;
    const bool has_time = vv_option_is_given(pruning->options, VV_OPT_BEFORE);
    bool done = name == NULL || only != NULL;
    for (guint i = 0; done && i < session->applied->tables->len; i++) {
        VvTable *table = session->applied->tables->pdata[i];
        const bool is_asked = only != NULL ? table == only : vv_table_has_past(table);
        if (is_asked && (has_time || retention_of(pruning, table).unit != VV_NO_SPAN)) {
            done = prune_table(pruning, table);
        }
    }
    if (done && !has_time && pruning->concerned->len == 0) {
        return refuse_without_time(only, pruning->error);
    }
    const VvWrite write = {.tables = (const char *const *)pruning->pruned->pdata,
                           .ignores_model_file = true};
    return done &&
           vv_repair_confirm(pruning->options, "a prune deletes those versions", pruning->error) &&
           vv_after_write(session, &write, pruning->error);
}

VarveRows *vv_command_prune(Varve *varve, const char *name, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    if (session == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) concerned = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) pruned = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) files = vv_strings_new();
    Pruning pruning = {session, options, vv_time_now(), concerned, pruned, files, error};
    const bool is_ready = prune_tables(&pruning, name);
    /* They stay if the commit fails, since it may have gone through all the same. */
    for (guint i = 0; i < files->len; i++) {
        if (is_ready) {
            vv_notify(&varve->monitor, VARVE_NOTE, NULL, "wrote %s", (const char *)files->pdata[i]);
        } else {
            unlink(files->pdata[i]);
        }
    }
    return vv_session_end(session, is_ready, error) &&
                   vv_repair_scrub(session, (const char *const *)concerned->pdata, error)
               ? g_steal_pointer(&session->report)
               : NULL;
}
