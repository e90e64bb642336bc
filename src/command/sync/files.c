/* A table whose source is files: lists them, gives them their times, and takes those in order. */
#include "base/text.h"
#include "command/sync/arrival.h"
#include "command/sync/kinds.h"
#include "model/document/document.h"
#include "model/settings/settings.h"
#include "publish/views/views.h"

typedef struct {
    VvFeed feed;
    char *model;               /* the text of what a refusal depends on in the model and flags */
    const VvListedFile *block; /* a refused file that the later ones must wait for, or NULL */
    guint waiting;
    VarveError *error;
} Folder;

static VvLedger *ledger_of(const Folder *folder) {
    return folder->feed.job->ledger;
}

/* The model file's word, if there is one: the applied table also changes with each new column. */
static char *describe_model(const VvTable *wanted, const VvSettings *settings) {
    g_autoptr(VvNode) node = vv_node_new(VV_NODE_MAP);
    g_autofree char *table = wanted != NULL ? vv_table_encode(wanted) : NULL;
    vv_settings_write(vv_delivery_settings, settings, node);
    vv_node_put(node, "table", vv_node_text(table));
    return vv_node_to_json(node);
}

/* A part may have been refused for the sake of another. */
static VvDigestText terms_of(const Folder *folder, const VvSeriesItem *item) {
    g_autoptr(VvDigest) digest = vv_digest_new();
    vv_digest_add(digest, folder->model, strlen(folder->model));
    for (guint i = 0; i < item->files->len; i++) {
        const char *name = ((const VvListedFile *)item->files->pdata[i])->name;
        vv_digest_add(digest, name, strlen(name) + 1);
    }
    return vv_digest_text(digest);
}

static guint count_due(const VvMemory *memory, const GPtrArray *files, const char *terms) {
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        count += vv_memory_needs_reading(memory, files->pdata[i], terms);
    }
    return count;
}

/* Whether a delivery for `at` could be taken now, but not once a later one stands. */
static bool must_come_in_order(const Folder *folder, VvTime at) {
    const VvSettings *settings = folder->feed.settings;
    const VvLog *log = folder->feed.memory->log;
    bool has_row_times = settings->time_column != NULL;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_entry_stands(log, entry) && entry->delivered_at > at) {
            return false;
        }
        has_row_times |= vv_entry_stands(log, entry) && entry->has_row_times;
    }
    return vv_settings_may_fill(settings) || vv_settings_unwrap(settings) ||
           (vv_mode_is_full(settings->mode) && (settings->mode != VV_FULL || has_row_times));
}

static bool has_refused(const VvMemory *memory, const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++) {
        const VvRun *run = vv_memory_recall(memory, files->pdata[i]);
        if (run != NULL && run->outcome == VV_REFUSED) {
            return true;
        }
    }
    return false;
}

/* A file that is only tried again keeps the time at which it arrived. */
static VvTime time_of_arrival(const VvMemory *memory, const VvListedFile *file) {
    const VvRun *run = vv_memory_recall_unchanged(memory, file);
    return run != NULL && vv_run_is_trouble(run) && file->stamp != NULL ? run->delivered_at
                                                                        : vv_time_now();
}

static VarveStatus take_due(Folder *folder, const VvSeriesItem *item, const char *terms) {
    VarveError why = {0};
    if (vv_series_check_parts(item, &why)) {
        return vv_feed_take(&folder->feed, item, terms);
    }
    vv_feed_refuse(&folder->feed, item, terms, &why);
    return VARVE_REFUSED;
}

/* False after a failure, which ends the table's turn. */
static VvOk take_item(Folder *folder, VvSeriesItem *item) {
    const VvMemory *memory = folder->feed.memory;
    if (!vv_feed_catch_up(&folder->feed, folder->error)) {
        return false;
    }
    for (guint i = item->files->len; i-- > 0;) {
        if (vv_memory_is_given_up(memory, item->files->pdata[i])) {
            g_ptr_array_remove_index(item->files, i);
        }
    }
    if (memory->dating == VV_BY_ARRIVAL && item->files->len > 0) {
        item->at = time_of_arrival(memory, item->files->pdata[0]);
    }
    const VvDigestText terms = terms_of(folder, item);
    const guint due = count_due(memory, item->files, terms.text);
    if (folder->block != NULL) {
        folder->waiting += due;
        return true;
    }
    const VarveStatus status = due > 0 ? take_due(folder, item, terms.text) : VARVE_OK;
    item->was_refused = status == VARVE_REFUSED;
    if ((due > 0 ? item->was_refused : has_refused(memory, item->files)) &&
        must_come_in_order(folder, item->at)) {
        folder->block = item->files->pdata[0];
    }
    return status == VARVE_OK || status == VARVE_REFUSED;
}

/* A refusal has rolled the dry run back, which silently repeats the deliveries before it. */
static VvOk replay(Folder *folder, GArray *series, guint upto) {
    VvLedger *ledger = ledger_of(folder);
    VvMonitor *monitor = &ledger->session->varve->monitor;
    const VarveListener listener = monitor->listener;
    monitor->listener.notice = NULL;
    ledger->is_replaying = true;
    bool done = true;
    for (guint i = 0; done && i < upto; i++) {
        VvSeriesItem *item = &g_array_index(series, VvSeriesItem, i);
        done = item->was_refused || take_item(folder, item);
    }
    ledger->is_replaying = false;
    monitor->listener = listener;
    return done;
}

static VvOk take_series(Folder *folder, GArray *series) {
    const bool is_dry_run = ledger_of(folder)->session->access == VV_REHEARSE;
    for (guint i = 0; i < series->len; i++) {
        VvSeriesItem *item = &g_array_index(series, VvSeriesItem, i);
        vv_job_progress(folder->feed.job, (double)i / series->len,
                        ((const VvListedFile *)item->files->pdata[0])->name);
        if (!take_item(folder, item) || (is_dry_run && item->was_refused && folder->block == NULL &&
                                         !replay(folder, series, i))) {
            return false;
        }
    }
    return true;
}

/* One file without a time in its name must not keep the others out. */
static void refuse_undated(Folder *folder, VvListedFile *file, VarveError *why) {
    g_autoptr(GArray) series = vv_series_new();
    VvSeriesItem *item = vv_series_append(series, VV_NO_TIME);
    g_ptr_array_add(item->files, file);
    const VvDigestText terms = terms_of(folder, item);
    if (vv_memory_needs_reading(folder->feed.memory, file, terms.text)) {
        vv_hint(why, "%s",
                folder->feed.memory->dating == VV_BY_NAME
                    ? "rename it, narrow the pattern in `files`, or choose `at: mtime`; if its "
                      "folder has the date, let the pattern end at that folder"
                    : "have the date in its folder's name, and choose `at: name`");
        vv_feed_refuse(&folder->feed, item, terms.text, why);
    }
}

static gint by_mtime(gconstpointer a, gconstpointer b) {
    const VvTime first = (*(const VvListedFile *const *)a)->modified;
    const VvTime second = (*(const VvListedFile *const *)b)->modified;
    return (first > second) - (first < second);
}

static GArray *plan_series(Folder *folder, GPtrArray *files) {
    const char *at = vv_option_text((VvOptions)folder->feed.options, VV_OPT_AT);
    g_autoptr(GTimeZone) zone = vv_zone_new(folder->feed.settings->time_zone);
    GArray *series = vv_series_new();
    if (at == NULL) {
        g_ptr_array_sort(files, by_mtime);
    }
    for (guint i = 0; i < files->len; i++) {
        VarveError why = {0};
        if (at == NULL) {
            g_ptr_array_add(vv_series_append(series, VV_NO_TIME)->files, files->pdata[i]);
        } else if (!vv_series_add(series, files->pdata[i], at, zone, &why)) {
            refuse_undated(folder, files->pdata[i], &why);
        }
    }
    return series;
}

static void warn_of_waiting(const Folder *folder) {
    g_autofree char *quoted = vv_shell_word(folder->block->name);
    g_autofree char *hint =
        g_strdup_printf("mend it, or give it up with `varve sync --dismiss %s`", quoted);
    vv_notify(&ledger_of(folder)->session->varve->monitor, VARVE_WARNING, hint,
              "%s: %u later file%s for the refused %s, which this table could not take late",
              folder->feed.memory->table, folder->waiting,
              folder->waiting == 1 ? " waits" : "s wait", folder->block->path);
}

/* A file without a time was no delivery, so nothing is missed once it is renamed or removed. */
static void dismiss_undated(const Folder *folder) {
    GHashTableIter known;
    void *value = NULL;
    g_hash_table_iter_init(&known, folder->feed.memory->files);
    while (g_hash_table_iter_next(&known, NULL, &value)) {
        const VvRun *run = value;
        if (run->outcome == VV_REFUSED && run->delivered_at == VV_NO_TIME &&
            !g_hash_table_contains(folder->feed.memory->listed, run->file)) {
            vv_ledger_note(ledger_of(folder), (VvRun){.table = run->table,
                                                      .file = run->file,
                                                      .outcome = VV_DISMISSED,
                                                      .message = "it is no longer listed"});
        }
    }
}

/* A dry run has only noted them. */
static void learn_dismissals(const Folder *folder) {
    const GArray *notes = ledger_of(folder)->notes;
    for (guint i = 0; i < notes->len; i++) {
        const VvRun *run = &g_array_index(notes, VvRun, i);
        if (run->outcome == VV_DISMISSED && vv_name_equal(run->table, folder->feed.memory->table)) {
            vv_memory_learn(folder->feed.memory, run);
        }
    }
}

/* A failure leaves `error` empty if the ledger has been told of it. */
static VvOk take_files(Folder *folder, const VvTableSource *source) {
    Varve *varve = ledger_of(folder)->session->varve;
    const VvMemory *memory = folder->feed.memory;
    g_autofree char *base = g_path_get_dirname(varve->model_path != NULL ? varve->model_path : ".");
    g_autoptr(GPtrArray) files =
        vv_feed_catch_up(&folder->feed, folder->error)
            ? vv_files_in_source(source, base, &varve->monitor, folder->error)
            : NULL;
    if (files == NULL) {
        return false;
    }
    for (guint i = 0; i < files->len; i++) {
        g_hash_table_add(memory->listed, g_strdup(((const VvListedFile *)files->pdata[i])->name));
    }
    learn_dismissals(folder);
    if (memory->is_troubled) {
        vv_ledger_note(ledger_of(folder), (VvRun){.table = memory->table, .outcome = VV_LISTED});
    }
    dismiss_undated(folder);
    if (count_due(memory, files, NULL) == 0) {
        return true;
    }
    g_autoptr(GArray) series = plan_series(folder, files);
    const bool done = take_series(folder, series);
    if (folder->waiting > 0) {
        warn_of_waiting(folder);
    }
    return done;
}

static VvOk take_table(const VvJob *job, const VvTable *table, GStrv options, VarveError *error) {
    g_autoptr(VvSettings) settings =
        vv_settings_override(&table->settings, (VvOptions)options, error);
    if (settings == NULL) {
        return false;
    }
    g_autoptr(VvMemory) memory = vv_memory_new(table->name, table->source.dating);
    g_autofree char *model = describe_model(vv_model_table(job->model, table->name), settings);
    Folder folder = {
        .feed = {job, memory, options, settings, false}, .model = model, .error = error};
    return take_files(&folder, &table->source);
}

/* --at is for databases. So is --mode, unless it can only be meant for this table. */
static GStrv options_for(const VvJob *job, const VvTable *table, bool is_named) {
    const VvDating dating = table->source.dating;
    GStrv options = vv_job_options_for(
        job, table->name, VV_OPTION_LIST(VV_OPT_AT, is_named ? VV_NO_OPTION : VV_OPT_MODE));
    if (dating != VV_BY_ARRIVAL) {
        vv_options_set(&options, VV_OPT_AT, dating == VV_BY_NAME ? "name" : "mtime");
    }
    return options;
}

void vv_sync_files(const VvJob *job, const VvTable *described, bool is_named) {
    VvLedger *ledger = job->ledger;
    VvSession *session = ledger->session;
    const int64_t loads_before = ledger->loads;
    VarveError error = {0};
    vv_job_progress(job, 0, described->name);
    g_auto(GStrv) options = options_for(job, described, is_named);
    g_autofree char *name = vv_job_begin(job, described->name, &error);
    g_autoptr(VvTable) table =
        ledger->is_open ? vv_request_table(session, name, (VvOptions)options, &error) : NULL;
    if (table != NULL && take_table(job, table, options, &error) && ledger->loads > loads_before &&
        vv_model_table(session->applied, name) != NULL) {
        vv_checks_warn(session->engine, vv_model_table(session->applied, name));
    }
    if (error.status != VARVE_OK) {
        vv_ledger_fail(ledger, (VvRun){.table = name}, &error);
    } else {
        vv_ledger_record(ledger, name);
    }
}
