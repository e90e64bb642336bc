#include "command/sync/arrival.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/sync/replacement.h"
#include "history/undo/undo.h"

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

static gboolean has_name(gconstpointer file, gconstpointer name) {
    return g_str_equal(((const VvListedFile *)file)->name, name);
}

/* The open file of that name, which is no longer open; or NULL. */
static const VvListedFile *close_file(const Arrival *arrival, const char *name) {
    guint place = 0;
    return g_ptr_array_find_with_equal_func(arrival->open, name, has_name, &place)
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

static GStrv options_to_replace(const VvFeed *feed, int64_t replaced) {
    GStrv options = g_strdupv(feed->options);
    if (replaced != 0) {
        g_autofree char *number = g_strdup_printf("%" PRId64, replaced);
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
        if (name != NULL) {
            vv_memory_claim(arrival->feed->memory, outcome->load, name);
            close_file(arrival, name);
        }
    }
    vv_series_warn_of_parts(arrival->item, &ledger->session->varve->monitor);
    return true;
}

static VvOk deliver(const Arrival *arrival, GPtrArray *files, int64_t replaced) {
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

/* The delivery that follows clears up after it, as after the load that it replaces itself. */
static VvOk undo(const Arrival *arrival, int64_t load) {
    const VvSession *session = ledger_of(arrival->feed)->session;
    const VvTable *table = vv_model_table(session->applied, arrival->feed->memory->table);
    return vv_engine_take_turn(session->engine, arrival->error) &&
           vv_undo(session->engine, table, table, load, true, &(int64_t){0}, arrival->error);
}

static VvOk replace(const Arrival *arrival, const VvReplacement *replacement) {
    const GArray *loads = replacement->loads;
    const GPtrArray *files = replacement->files;
    const int64_t first = g_array_index(loads, int64_t, loads->len - 1);
    g_autoptr(GString) others = g_string_new("");
    for (guint i = 0; i + 1 < loads->len; i++) {
        g_string_append_printf(others, "%" PRId64 "%s", g_array_index(loads, int64_t, i),
                               i + 2 < loads->len ? ", " : " and ");
        if (!undo(arrival, g_array_index(loads, int64_t, i))) {
            return false;
        }
    }
    if (!deliver(arrival, replacement->files, first)) {
        /* DuckDB cannot change the table's shape after those undos. */
        return loads->len > 1 && arrival->error->status == VARVE_FAILURE &&
               vv_hint(arrival->error,
                       "if its columns have changed, undo loads %s%" PRId64
                       ", then load all its parts with --at TIME",
                       others->str, first);
    }
    vv_notify(&ledger_of(arrival->feed)->session->varve->monitor, VARVE_NOTE, NULL,
              "%s%s changed, and replaced load%s %s%" PRId64,
              files->len > 1 ? "the delivery of " : "",
              ((const VvFile *)files->pdata[0])->listed.path, loads->len > 1 ? "s" : "",
              others->str, first);
    return true;
}

/* Takes out of `files` those that it has loaded. */
static VvOk replace_outdated(const Arrival *arrival, GPtrArray *files) {
    for (bool goes_on = true; goes_on;) {
        g_auto(VvReplacement) replacement = {0};
        if (!vv_feed_catch_up(arrival->feed, arrival->error) ||
            !vv_replacement_find(arrival->feed->memory, arrival->item, files, &replacement,
                                 arrival->error) ||
            (replacement.loads->len > 0 && !replace(arrival, &replacement))) {
            return false;
        }
        goes_on = replacement.loads->len > 0 && files->len > 0;
    }
    return true;
}

static bool has_new_sibling(const Arrival *arrival, const VvLogEntry *load,
                            const GPtrArray *files) {
    const VvMemory *memory = arrival->feed->memory;
    for (guint i = 0; load != NULL && i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        const VvLogEntry *own = NULL;
        if (vv_memory_is_news(memory, file) &&
            !vv_memory_is_stale(memory, arrival->item, file, &own) &&
            vv_memory_belongs_with(memory, load, file)) {
            return true;
        }
    }
    return false;
}

/* Else a file that sync meets for the first time would be passed over in silence. */
static void tell_of_stale(const Arrival *arrival, const VvFile *file, const VvLogEntry *load) {
    const VvMemory *memory = arrival->feed->memory;
    if (load == NULL || load->undone_by == 0 || vv_memory_recall(memory, &file->listed) != NULL) {
        return;
    }
    vv_notify(&ledger_of(arrival->feed)->session->varve->monitor, VARVE_NOTE,
              "if it is wanted after all, give it to `varve load` with its time in --at",
              "%s: %s is left out, as its load %" PRId64 " was undone", memory->table,
              file->listed.path, load->load);
}

static void leave_out_stale(const Arrival *arrival, GPtrArray *files) {
    for (guint i = files->len; i-- > 0;) {
        const VvFile *file = files->pdata[i];
        const VvLogEntry *load = NULL;
        g_hash_table_insert(arrival->digests, g_strdup(file->listed.name),
                            g_strdup(file->text.text));
        if (vv_memory_is_stale(arrival->feed->memory, arrival->item, file, &load) &&
            !has_new_sibling(arrival, load, files)) {
            tell_of_stale(arrival, file, load);
            note_known(arrival, close_file(arrival, file->listed.name),
                       load != NULL ? load->load : 0);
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
    if (!replace_outdated(arrival, files) ||
        (has_news(feed->memory, files) && !deliver(arrival, files, 0))) {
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

/* A replacement, for one, is refused in words that name only loads. */
static void name_file(const Arrival *arrival) {
    const VvListedFile *blamed = NULL;
    for (guint i = 0; i < arrival->open->len; i++) {
        const VvListedFile *file = arrival->open->pdata[i];
        if (strstr(arrival->error->message, file->path) != NULL) {
            return;
        }
        blamed = blamed == NULL && is_to_blame(arrival, file) ? file : blamed;
    }
    if (blamed != NULL) {
        vv_error_prefix(arrival->error, "%s", blamed->path);
    }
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
        run.is_settled = run.is_settled && !vv_error_is_of_changing_file(error);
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
    name_file(&arrival);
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
