#include "history/series.h"

#include <inttypes.h>

#include "history/parts.h"

static bool find_last_load(const VvSeriesTime *time, const VvFile *file, const VvLogEntry **last) {
    bool has = false;
    for (guint i = time->log->entries->len; !has && i-- > 0;) {
        *last = vv_log_entry(time->log, i);
        if (!vv_series_had_file(time, *last, file, &has)) {
            return false;
        }
    }
    *last = has ? *last : NULL;
    return true;
}

/* The last standing load for this time. With `only_full`, deltas are passed over. */
static const VvLogEntry *find_standing(const VvSeriesTime *time, bool only_full) {
    for (guint i = time->log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(time->log, i);
        if (vv_entry_stands(time->log, past) && vv_series_is_same_time(time, past) &&
            !vv_entry_is(past, "import") && !(only_full && vv_entry_is(past, "delta"))) {
            return past;
        }
    }
    return NULL;
}

/* Whether the timeline would refuse the delivery if it came now, or a later one has overruled it.
 */
static bool is_superseded(const VvLog *log, const VvLogEntry *entry) {
    for (guint i = log->entries->len; i-- > 0 && vv_log_entry(log, i) != entry;) {
        const VvLogEntry *later = vv_log_entry(log, i);
        const bool keeps_order =
            !vv_entry_is(entry, "delta") && (entry->has_row_times || later->has_row_times);
        const bool overrules =
            later->stated_at == entry->stated_at && g_strcmp0(later->entity, entry->entity) == 0;
        if (vv_entry_stands(log, later) &&
            (overrules || ((vv_entry_is(later, "reload") || keeps_order) &&
                           later->stated_at > entry->earliest_at))) {
            return true;
        }
    }
    return false;
}

/* A load that left out an erased key has more to give once that erasure is lifted. */
static bool is_due_again(const VvLog *log, const VvLogEntry *entry) {
    return entry->suppressed > 0 && vv_entry_stands(log, entry) &&
           vv_log_next_of(log, "lift", entry->load) != 0 && !is_superseded(log, entry);
}

/* Whether two names differ only in their digits, as those of numbered parts do. */
static bool are_numbered_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        while (g_ascii_isdigit(*a)) {
            a++;
        }
        while (g_ascii_isdigit(*b)) {
            b++;
        }
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

static const VvFile *find_sibling(const GPtrArray *files, const VvLoggedPart *part) {
    for (guint i = 0; part->name != NULL && i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        g_autofree char *name = vv_file_label(file->path);
        if (are_numbered_alike(name, part->name)) {
            return file;
        }
    }
    return NULL;
}

/* The same file, or one that takes its place. */
static bool is_among(const GPtrArray *files, const VvLoggedPart *part) {
    for (guint i = 0; i < files->len; i++) {
        if (vv_part_is_file(part, files->pdata[i]) || vv_part_has_name_of(part, files->pdata[i])) {
            return true;
        }
    }
    return false;
}

static bool fetch_part(const VvSeriesTime *time, const VvLogEntry *joined, const VvLoggedPart *part,
                       const VvFile *sibling) {
    g_autofree char *folder = g_path_get_dirname(sibling->path);
    g_autofree char *path = g_str_equal(folder, ".") ? g_strdup(part->name)
                                                     : g_build_filename(folder, part->name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        if (!vv_files_add(time->files, path, time->delivery->options,
                          vv_engine_monitor(time->engine), time->error)) {
            return false;
        }
        if (part->text == NULL || vv_part_is_file(part, time->files->pdata[time->files->len - 1])) {
            return true;
        }
    }
    vv_fail(time->error, VARVE_REFUSED,
            "%s is a new part of the full delivery in load %" PRId64 ", whose part %s is %s",
            sibling->path, joined->load, part->name,
            g_file_test(path, G_FILE_TEST_EXISTS) ? "no longer the same" : "not beside it");
    return vv_hint(time->error,
                   "name that file too, or pass --mode delta to add just these rows; if this file "
                   "takes the place of that delivery, load it with --replaces %" PRId64,
                   joined->load);
}

/* Alone, a new part of a full delivery would remove the keys of the others. */
static bool complete_parts(const VvSeriesTime *time, VvSeriesChoice *choice) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(choice->joined);
    for (guint i = 0; i < parts->len; i++) {
        const VvLoggedPart *part = parts->pdata[i];
        if (is_among(time->files, part)) {
            continue;
        }
        const VvFile *sibling = find_sibling(time->files, part);
        choice->displaces |= sibling == NULL;
        if (sibling != NULL && !fetch_part(time, choice->joined, part, sibling)) {
            return false;
        }
    }
    return true;
}

static bool check_uncorrected(const VvSeriesTime *time, const VvLogEntry *joined) {
    const VvLogEntry *last = find_standing(time, false);
    if (last == joined) {
        return true;
    }
    vv_fail(time->error, VARVE_REFUSED,
            "the delivery in load %" PRId64 " has a new part, but loading it again would reverse "
            "the correction in load %" PRId64,
            joined->load, last->load);
    return vv_hint(time->error,
                   "undo load %" PRId64 ", run the same command, and load the correction again "
                   "with --at TIME",
                   last->load);
}

/* Lists the files that were undone or corrected as `stale`, and counts the new ones. */
static bool sort_out(const VvSeriesTime *time, VvSeriesChoice *choice, GPtrArray *stale,
                     guint *fresh) {
    for (guint i = time->files->len; i-- > 0;) {
        const VvLogEntry *last = NULL;
        bool stands = false;
        if (!find_last_load(time, time->files->pdata[i], &last) ||
            (last != NULL && choice->joined != NULL &&
             !vv_series_had_file(time, choice->joined, time->files->pdata[i], &stands))) {
            return false;
        }
        const VvLogEntry *known = stands ? choice->joined : last;
        if (known == NULL || is_due_again(time->log, known)) {
            (*fresh)++;
            continue;
        }
        if (choice->repeated == NULL || known->load > choice->repeated->load) {
            choice->repeated = known;
        }
        if (!stands) {
            g_ptr_array_add(stale, time->files->pdata[i]);
        }
    }
    return true;
}

bool vv_series_choose(const VvSeriesTime *time, VvSeriesChoice *choice) {
    const VvTable *table = time->table;
    const bool is_full = time->delivery->settings->mode != VV_DELTA;
    *choice = (VvSeriesChoice){.joined = find_standing(time, is_full)};
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    guint fresh = 0;
    if (!sort_out(time, choice, stale, &fresh) || fresh == 0) {
        return time->error->status == VARVE_OK;
    }
    choice->repeated = NULL;
    for (guint i = 0; i < stale->len; i++) {
        g_ptr_array_remove(time->files, stale->pdata[i]);
    }
    if (choice->joined == NULL || !is_full) {
        return true;
    }
    const bool speaks_for_all = table->partition->len == 0 &&
                                (table->entity_column == NULL || time->delivery->entity != NULL);
    return (!speaks_for_all || complete_parts(time, choice)) &&
           (time->files->len == fresh || check_uncorrected(time, choice->joined));
}
