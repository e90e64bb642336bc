#include "history/series/series.h"

#include <inttypes.h>

#include "history/log/log.h"

static VvOk find_last_load(const VvSeriesTime *time, const VvFile *file, const VvLogEntry **last) {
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
            !vv_entry_is(past, "import") && (!only_full || vv_mode_removes(vv_entry_mode(past)))) {
            return past;
        }
    }
    return NULL;
}

/* Whether the timeline would refuse the delivery if it came now, or a later one overruled it. */
static bool is_superseded(const VvLog *log, const VvLogEntry *entry) {
    for (guint i = log->entries->len; i-- > 0 && vv_log_entry(log, i) != entry;) {
        const VvLogEntry *later = vv_log_entry(log, i);
        const bool keeps_order =
            vv_mode_is_full(vv_entry_mode(entry)) && (entry->has_row_times || later->has_row_times);
        const bool overrules =
            later->stated_at == entry->stated_at && g_strcmp0(later->entity, entry->entity) == 0;
        const bool fixes = vv_entry_is(later, "prune") || vv_entry_is(later, "rebuild");
        if (fixes ? later->delivered_at >= entry->earliest_at
                  : vv_entry_stands(log, later) &&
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

/* Whether two names differ only in their digits, as those of numbered parts do. The number of a
 * version, as in _v2, is none of those. */
static bool are_numbered_alike(const char *a, const char *b) {
    g_autoptr(GRegex) number =
        g_regex_new("(?<![a-z])(?:v|ver|version|rev)[-_.]?\\d+(*SKIP)(*FAIL)|\\d+",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *form_of_a = g_regex_replace_literal(number, a, -1, 0, "0", 0, NULL);
    g_autofree char *form_of_b = g_regex_replace_literal(number, b, -1, 0, "0", 0, NULL);
    return g_str_equal(form_of_a, form_of_b);
}

static const VvFile *find_sibling(const GPtrArray *files, const VvLoggedPart *part) {
    for (guint i = 0; part->name != NULL && i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        if (are_numbered_alike(file->label, part->name)) {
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

/* Puts the part first among the files, if it lies beside `sibling` as it was. */
static VvOk fetch_part(const VvSeriesTime *time, const VvLoggedPart *part, const VvFile *sibling,
                       bool *is_there) {
    g_autoptr(GPtrArray) found = vv_files_new();
    if (!vv_series_open_beside(time, sibling, part->name, found)) {
        return false;
    }
    *is_there = found->len > 0 && (part->text == NULL || vv_part_is_file(part, found->pdata[0]));
    if (*is_there) {
        VvFile *file = g_ptr_array_steal_index(found, 0);
        g_ptr_array_insert(time->files, 0, file);
        vv_notify(vv_engine_monitor(time->engine), VARVE_NOTE, NULL,
                  "%s is loaded again, as its delivery has a new part", file->listed.path);
    }
    return true;
}

static bool refuse_missing_part(const VvSeriesTime *time, const VvLogEntry *joined,
                                const VvLoggedPart *part) {
    vv_fail(time->error, VARVE_REFUSED,
            "the full delivery in load %" PRId64
            " has a new part, but its part %s is gone or changed",
            joined->load, part->name);
    return vv_hint(time->error,
                   "put that file back, or pass --mode delta to add just the new rows; if they "
                   "take the place of that delivery, load them with --replaces %" PRId64,
                   joined->load);
}

/* Alone, a new part of a full delivery would remove the keys of the others. With partitions, it
 * may well be for one of its own. */
static VvOk complete_parts(const VvSeriesTime *time, VvSeriesChoice *choice) {
    const VvTable *table = time->table;
    const bool speaks_for_all = table->partition->len == 0 &&
                                (table->entity_column == NULL || time->delivery->entity != NULL);
    g_autoptr(GPtrArray) parts = vv_entry_parts(choice->joined);
    for (guint i = parts->len; i-- > 0;) {
        const VvLoggedPart *part = parts->pdata[i];
        bool is_there = is_among(time->files, part);
        const VvFile *sibling = is_there ? NULL : find_sibling(time->files, part);
        if (sibling != NULL && !fetch_part(time, part, sibling, &is_there)) {
            return false;
        }
        if (sibling != NULL && !is_there && speaks_for_all) {
            return refuse_missing_part(time, choice->joined, part);
        }
        choice->displaced = is_there ? choice->displaced : choice->joined->load;
    }
    return true;
}

static VvOk check_uncorrected(const VvSeriesTime *time, const VvLogEntry *joined) {
    const VvLogEntry *last = find_standing(time, false);
    if (last == NULL || last == joined) {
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

/* A file that is not to be loaded again, and its last load. */
typedef struct {
    VvFile *file;
    const VvLogEntry *load;
} Stale;

/* Lists the files that were undone or corrected as `stale`, and the new ones as `fresh`. */
static VvOk sort_out(const VvSeriesTime *time, VvSeriesChoice *choice, GArray *stale,
                     GPtrArray *fresh) {
    for (guint i = 0; i < time->files->len; i++) {
        VvFile *file = time->files->pdata[i];
        const VvLogEntry *last = NULL;
        bool stands = false;
        if (!find_last_load(time, file, &last) ||
            (last != NULL && choice->joined != NULL &&
             !vv_series_had_file(time, choice->joined, file, &stands))) {
            return false;
        }
        const VvLogEntry *known = stands ? choice->joined : last;
        if (known == NULL || is_due_again(time->log, known)) {
            g_ptr_array_add(fresh, file);
            continue;
        }
        if (choice->repeated == NULL || known->load > choice->repeated->load) {
            choice->repeated = known;
        }
        if (!stands) {
            g_array_append_vals(stale, &(Stale){file, known}, 1);
        }
    }
    return true;
}

/* The path of the new file that has the name of one of the load's, or NULL. */
static const char *find_mended(const VvLogEntry *entry, const GPtrArray *fresh) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(entry);
    for (guint i = 0; i < parts->len; i++) {
        for (guint j = 0; j < fresh->len; j++) {
            const VvFile *file = fresh->pdata[j];
            if (vv_part_has_name_of(parts->pdata[i], file)) {
                return file->listed.path;
            }
        }
    }
    return NULL;
}

/* An undo does not say which part was wrong. Where one comes back mended, the others are most
 * likely right, and half a delivery would be worse than none. */
static VvOk leave_out(const VvSeriesTime *time, Stale stale, const GPtrArray *fresh) {
    const char *mended = stale.load->undone_by != 0 ? find_mended(stale.load, fresh) : NULL;
    if (mended != NULL) {
        vv_fail(time->error, VARVE_REFUSED,
                "%s has changed since load %" PRId64 " was undone, but its other part %s has not",
                mended, stale.load->load, stale.file->listed.path);
        return vv_hint(time->error, "a series loads no undone file again; load the parts that are "
                                    "right together, with --at TIME");
    }
    if (stale.load->undone_by != 0) {
        vv_notify(vv_engine_monitor(time->engine), VARVE_WARNING,
                  "if it belongs to the delivery, load all the parts together with --at TIME",
                  "%s is left out of the delivery of %s, as load %" PRId64 " was undone",
                  stale.file->listed.path, ((const VvFile *)fresh->pdata[0])->listed.path,
                  stale.load->load);
    }
    g_ptr_array_remove(time->files, stale.file);
    return true;
}

VvOk vv_series_choose(const VvSeriesTime *time, VvSeriesChoice *choice) {
    const bool is_full = vv_mode_removes(time->delivery->settings->mode);
    *choice = (VvSeriesChoice){.joined = find_standing(time, is_full)};
    g_autoptr(GArray) stale = g_array_new(FALSE, FALSE, sizeof(Stale));
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    const bool sorted = sort_out(time, choice, stale, fresh);
    if (!sorted || fresh->len == 0) {
        return sorted;
    }
    choice->repeated = NULL;
    for (guint i = 0; i < stale->len; i++) {
        if (!leave_out(time, g_array_index(stale, Stale, i), fresh)) {
            return false;
        }
    }
    return choice->joined == NULL || !is_full ||
           (complete_parts(time, choice) &&
            (time->files->len == fresh->len || check_uncorrected(time, choice->joined)));
}
