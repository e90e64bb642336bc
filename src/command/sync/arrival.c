#include "command/sync/arrival.h"

#include <inttypes.h>

#include "base/text.h"

/* A file system may give two writes within this span the same mtime. */
#define COARSEST_MTIME (2 * G_TIME_SPAN_SECOND)

typedef struct {
    VvFeed *feed;
    const VvSeriesItem *item;
    VvTime read_at;
    GHashTable *digests; /* from the name of each file that was read */
    GPtrArray *open;     /* the VvListedFile items that have no outcome yet */
    VarveError *error;
} Arrival;

static VvLedger *ledger_of(const VvFeed *feed) {
    return feed->job->ledger;
}

VvOk vv_feed_catch_up(VvFeed *feed, VarveError *error) {
    VvLedger *ledger = ledger_of(feed);
    if (!feed->is_current || !ledger->is_open) {
        feed->is_current =
            vv_ledger_begin(ledger, feed->memory->table, error) &&
            vv_memory_refresh(feed->memory, ledger->session->engine, feed->job->has_runs, error);
    }
    return feed->is_current;
}

static VvRun describe(const Arrival *arrival, const VvListedFile *file) {
    return (VvRun){
        .table = arrival->feed->memory->table,
        .file = file->name,
        .delivered_at = arrival->item->at,
        .stamp = file->stamp,
        .is_settled =
            file->stamp != NULL && (file->modified == VV_NO_TIME ||
                                    ABS(arrival->read_at - file->modified) > COARSEST_MTIME),
        .digest = g_hash_table_lookup(arrival->digests, file->name),
    };
}

gboolean vv_file_has_name(gconstpointer file, gconstpointer name) {
    return g_str_equal(((const VvListedFile *)file)->name, name);
}

/* The open file of that name, which is no longer open; or NULL. */
static const VvListedFile *close_file(const Arrival *arrival, const char *name) {
    guint place = 0;
    return g_ptr_array_find_with_equal_func(arrival->open, name, vv_file_has_name, &place)
               ? g_ptr_array_remove_index(arrival->open, place)
               : NULL;
}

/* Keeps the file from being read again, and its outcome as it was. */
static void note_seen(const Arrival *arrival, const VvListedFile *file) {
    const VvMemory *memory = arrival->feed->memory;
    const VvRun *before = vv_memory_recall_unchanged(memory, file);
    VvRun run = describe(arrival, file);
    run.outcome = VV_SEEN;
    if (before == NULL ||
        (run.is_settled && vv_memory_needs_reading(memory, file, before->terms))) {
        vv_ledger_note(ledger_of(arrival->feed), run);
    }
}

/* `load` had the file, or is 0 for one that is given up. */
static void note_known(const Arrival *arrival, const VvListedFile *file, int64_t load) {
    const VvRun *before = vv_memory_recall(arrival->feed->memory, file);
    const VvRun run = describe(arrival, file);
    if (load == 0 ||
        (before != NULL && before->load == load && g_strcmp0(before->digest, run.digest) == 0)) {
        note_seen(arrival, file);
    } else {
        vv_ledger_note_load(ledger_of(arrival->feed), run,
                            &(VvLoadOutcome){.load = load, .is_repeat = true});
    }
}

static GStrv options_to_replace(const VvFeed *feed, const VvLogEntry *replaced) {
    GStrv options = g_strdupv(feed->options);
    if (replaced != NULL) {
        g_autofree char *number = g_strdup_printf("%" PRId64, replaced->load);
        vv_options_set(&options, VV_OPT_REPLACES, number);
    }
    return options;
}

/* The files stay open until the commit has gone through. `files` are what the series left. */
static VvOk commit_load(const Arrival *arrival, const GPtrArray *files, VvLoadOutcome *outcome) {
    VvLedger *ledger = ledger_of(arrival->feed);
    for (guint i = 0; i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        if (file->listed.name != NULL &&
            g_hash_table_contains(arrival->digests, file->listed.name)) {
            vv_ledger_note_load(ledger, describe(arrival, &file->listed), outcome);
        }
    }
    arrival->feed->is_current = false;
    if (!vv_ledger_commit(ledger, arrival->error)) {
        return false;
    }
    for (guint i = 0; i < files->len; i++) {
        const char *name = ((const VvFile *)files->pdata[i])->listed.name;
        close_file(arrival, name != NULL ? name : "");
    }
    vv_series_warn_of_parts(arrival->item, &ledger->session->varve->monitor);
    return true;
}

static VvOk deliver(const Arrival *arrival, GPtrArray *files, const VvLogEntry *replaced) {
    const VvFeed *feed = arrival->feed;
    VvSession *session = ledger_of(feed)->session;
    g_auto(GStrv) options = options_to_replace(feed, replaced);
    const VvOrder order = {.options = (VvOptions)options, .item = arrival->item, .opened = files};
    VvTable *table = vv_session_next_table(session, feed->memory->table, VV_FOR_DELIVERY,
                                           order.options, arrival->error);
    VvLoadOutcome outcome = {0};
    if (!vv_deliver(session, table, &order, &outcome, arrival->error)) {
        return false;
    }
    if (!outcome.is_repeat) {
        return commit_load(arrival, files, &outcome);
    }
    while (arrival->open->len > 0) {
        note_known(arrival, g_ptr_array_remove_index(arrival->open, 0), outcome.load);
    }
    return true;
}

static gboolean is_named_like(gconstpointer file, gconstpointer part) {
    return vv_part_has_name_of(part, file);
}

/* Moves the load's parts from `files` to `taken`, and the new files too. */
static VvOk gather_replacement(const Arrival *arrival, const VvLogEntry *replaced, GPtrArray *files,
                               GPtrArray *taken) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(replaced);
    for (guint i = 0; i < parts->len; i++) {
        const VvLoggedPart *part = parts->pdata[i];
        guint place = 0;
        if (!g_ptr_array_find_with_equal_func(files, part, is_named_like, &place)) {
            vv_fail(arrival->error, VARVE_REFUSED,
                    "a file of load %" PRId64 " has changed, but its other part %s is gone",
                    replaced->load, part->name);
            return vv_hint(arrival->error,
                           "put that part back, or load what is left with --replaces %" PRId64,
                           replaced->load);
        }
        g_ptr_array_add(taken, g_ptr_array_steal_index(files, place));
    }
    const VvMemory *memory = arrival->feed->memory;
    for (guint i = 0; i < files->len;) {
        if (vv_memory_had_file(memory, arrival->item, files->pdata[i]) ||
            vv_memory_find_replaced(memory, arrival->item, files->pdata[i]) != NULL) {
            i++;
        } else {
            g_ptr_array_add(taken, g_ptr_array_steal_index(files, i));
        }
    }
    return true;
}

static VvOk replace(const Arrival *arrival, const VvLogEntry *replaced, GPtrArray *files) {
    const int64_t number = replaced->load;
    g_autoptr(GPtrArray) taken = vv_files_new();
    if (!gather_replacement(arrival, replaced, files, taken) ||
        !deliver(arrival, taken, replaced)) {
        return false;
    }
    vv_notify(&ledger_of(arrival->feed)->session->varve->monitor, VARVE_NOTE, NULL,
              "%s%s changed, and replaced load %" PRId64, taken->len > 1 ? "the delivery of " : "",
              ((const VvFile *)taken->pdata[0])->listed.path, number);
    return files->len == 0 || vv_feed_catch_up(arrival->feed, arrival->error);
}

static const VvLogEntry *find_replaced(const Arrival *arrival, const GPtrArray *files) {
    const VvLogEntry *replaced = NULL;
    for (guint i = 0; replaced == NULL && i < files->len; i++) {
        replaced = vv_memory_find_replaced(arrival->feed->memory, arrival->item, files->pdata[i]);
    }
    return replaced;
}

static void leave_out_stale(const Arrival *arrival, GPtrArray *files) {
    for (guint i = files->len; i-- > 0;) {
        const VvFile *file = files->pdata[i];
        int64_t load = 0;
        g_hash_table_insert(arrival->digests, g_strdup(file->listed.name),
                            g_strdup(file->text.text));
        if (vv_memory_is_stale(arrival->feed->memory, file, &load)) {
            note_known(arrival, close_file(arrival, file->listed.name), load);
            g_ptr_array_remove_index(files, i);
        }
    }
}

static bool has_news(const VvMemory *memory, const GPtrArray *files) {
    bool has = false;
    for (guint i = 0; i < files->len; i++) {
        has = has || vv_memory_is_news(memory, files->pdata[i]);
    }
    return has;
}

static VvOk read_and_load(const Arrival *arrival) {
    const VvFeed *feed = arrival->feed;
    g_autoptr(GPtrArray) files =
        vv_files_open(arrival->item->files, (VvOptions)feed->settings->read,
                      &ledger_of(feed)->session->varve->monitor, arrival->error);
    if (files == NULL) {
        return false;
    }
    leave_out_stale(arrival, files);
    for (const VvLogEntry *replaced = find_replaced(arrival, files); replaced != NULL;
         replaced = find_replaced(arrival, files)) {
        if (!replace(arrival, replaced, files)) {
            return false;
        }
    }
    if (has_news(feed->memory, files) && !deliver(arrival, files, NULL)) {
        return false;
    }
    /* What is left was not news, or the series left it out as undone or corrected. */
    while (arrival->open->len > 0) {
        note_seen(arrival, g_ptr_array_remove_index(arrival->open, 0));
    }
    return true;
}

/* A part that was loaded as it is has no share in its new sibling's trouble. */
static bool is_to_blame(const Arrival *arrival, const VvListedFile *file) {
    const VvRun *before = vv_memory_recall_unchanged(arrival->feed->memory, file);
    const char *digest = g_hash_table_lookup(arrival->digests, file->name);
    return before == NULL || vv_run_is_trouble(before) ||
           (digest != NULL && g_strcmp0(digest, before->digest) != 0);
}

static bool was_told(const Arrival *arrival, const VvListedFile *file, const char *terms) {
    const VvRun *before = vv_memory_recall_unchanged(arrival->feed->memory, file);
    g_autofree char *message = g_utf8_make_valid(arrival->error->message, -1);
    return before != NULL && before->outcome == VV_REFUSED &&
           arrival->error->status == VARVE_REFUSED && g_strcmp0(before->terms, terms) == 0 &&
           g_strcmp0(before->digest, g_hash_table_lookup(arrival->digests, file->name)) == 0 &&
           (before->digest != NULL || g_strcmp0(before->message, message) == 0);
}

/* A refusal is told once. */
static void take_trouble(const Arrival *arrival, const char *terms) {
    VvLedger *ledger = ledger_of(arrival->feed);
    VarveError *error = arrival->error;
    const char *table = arrival->feed->memory->table;
    const VvListedFile *untold = NULL;
    guint blamed = 0;
    for (guint i = 0; i < arrival->open->len; i++) {
        const VvListedFile *file = arrival->open->pdata[i];
        VvRun run = describe(arrival, file);
        run.terms = terms;
        if (!is_to_blame(arrival, file)) {
            continue;
        }
        blamed++;
        if (was_told(arrival, file, terms)) {
            note_seen(arrival, file);
        } else {
            vv_ledger_note_trouble(ledger, run, error);
            untold = file;
        }
    }
    if (untold != NULL && error->status == VARVE_REFUSED) {
        g_autofree char *quoted = vv_shell_word(untold->name);
        vv_hint(error,
                "%s%ssync tries again when the file or the model changes; `varve sync --dismiss "
                "%s` gives it up",
                error->hint, error->hint[0] != '\0' ? "\n" : "", quoted);
    }
    if (untold != NULL || blamed == 0) {
        vv_ledger_tell(ledger, table, error);
    }
    vv_ledger_record(ledger, table);
}

static VarveStatus take(VvFeed *feed, const VvSeriesItem *item, const char *terms,
                        VarveError *error) {
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) open = g_ptr_array_copy(item->files, NULL, NULL);
    const Arrival arrival = {feed, item, vv_time_now(), digests, open, error};
    if (error->status == VARVE_OK && read_and_load(&arrival)) {
        return VARVE_OK;
    }
    take_trouble(&arrival, terms);
    return error->status;
}

VarveStatus vv_feed_take(VvFeed *feed, const VvSeriesItem *item, const char *terms) {
    return take(feed, item, terms, &(VarveError){0});
}

void vv_feed_refuse(VvFeed *feed, const VvSeriesItem *item, const char *terms, VarveError *why) {
    why->status = VARVE_REFUSED;
    take(feed, item, terms, why);
}
