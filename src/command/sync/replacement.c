#include "command/sync/replacement.h"

#include <inttypes.h>

typedef struct {
    const VvMemory *memory;
    const VvSeriesItem *item;
    GPtrArray *left; /* the files that are not taken */
    VvReplacement *found;
    VarveError *error;
} Search;

void vv_replacement_clear(VvReplacement *replacement) {
    g_clear_pointer(&replacement->loads, g_array_unref);
    g_clear_pointer(&replacement->files, g_ptr_array_unref);
}

static bool may_be_replaced(const Search *search, const VvLogEntry *entry) {
    return vv_entry_is_of_time(entry, search->item) &&
           vv_entry_stands(search->memory->log, entry) && !vv_entry_is(entry, "overwrite");
}

static bool was_loaded(const Search *search, const VvFile *file) {
    const VvLog *log = search->memory->log;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_entry_is_of_time(entry, search->item) &&
            vv_memory_holding(search->memory, entry, file) == VV_HAS_FILE) {
            return true;
        }
    }
    return false;
}

/* The last standing load that had the file, if that was another version of it. Else NULL. */
static const VvLogEntry *find_outdated(const Search *search, const VvFile *file) {
    const VvMemory *memory = search->memory;
    /* One that sync has not seen to change may be the very file that a later load corrected. */
    if (!vv_memory_saw_change(memory, file) && was_loaded(search, file)) {
        return NULL;
    }
    for (guint i = memory->log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(memory->log, i);
        const VvHolding held =
            may_be_replaced(search, entry) ? vv_memory_holding(memory, entry, file) : VV_LACKS_FILE;
        if (held != VV_LACKS_FILE) {
            return held == VV_HAS_OTHER_VERSION ? entry : NULL;
        }
    }
    return NULL;
}

/* The place of the file that is the part, or else a version of it; or -1. */
static int find_part(const Search *search, const VvLogEntry *load, const VvLoggedPart *part,
                     const GPtrArray *files) {
    int place = -1;
    VvHolding most = VV_LACKS_FILE;
    for (guint i = 0; i < files->len; i++) {
        const VvHolding held = vv_memory_part_holding(search->memory, load, part, files->pdata[i]);
        place = held > most ? (int)i : place;
        most = MAX(most, held);
    }
    return place;
}

static bool refuse_gone(const Search *search, const VvLogEntry *load, const VvLoggedPart *part) {
    vv_fail(search->error, VARVE_REFUSED,
            "a file of load %" PRId64 " has changed, but its other part %s is gone", load->load,
            part->name);
    return vv_hint(search->error,
                   "put that part back, or load what is left with --replaces %" PRId64, load->load);
}

static VvOk take_load(const Search *search, const VvLogEntry *load) {
    GPtrArray *taken = search->found->files;
    g_autoptr(GPtrArray) parts = vv_entry_parts(load);
    for (guint i = 0; i < parts->len; i++) {
        const int place = find_part(search, load, parts->pdata[i], search->left);
        if (place >= 0) {
            g_ptr_array_add(taken, g_ptr_array_steal_index(search->left, (guint)place));
        } else if (find_part(search, load, parts->pdata[i], taken) < 0) {
            return refuse_gone(search, load, parts->pdata[i]);
        }
    }
    g_array_append_val(search->found->loads, load->load);
    return true;
}

/* Whether an earlier load would go on stating an old version of a file that is taken. A full one
 * with a part of its own was displaced as a whole. */
static bool is_outdated_too(const Search *search, const VvLogEntry *load) {
    const GPtrArray *taken = search->found->files;
    bool has_old = false;
    for (guint i = 0; i < taken->len; i++) {
        has_old |= vv_memory_holding(search->memory, load, taken->pdata[i]) == VV_HAS_OTHER_VERSION;
    }
    g_autoptr(GPtrArray) parts = vv_entry_parts(load);
    bool has_own_part = false;
    for (guint i = 0; i < parts->len; i++) {
        has_own_part |= find_part(search, load, parts->pdata[i], taken) < 0;
    }
    return has_old && (!has_own_part || !vv_mode_removes(vv_entry_mode(load)));
}

static VvOk take_earlier_loads(const Search *search, const VvLogEntry *last) {
    const VvLog *log = search->memory->log;
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load < last->load && may_be_replaced(search, entry) &&
            vv_entry_is(entry, last->mode) && is_outdated_too(search, entry) &&
            !take_load(search, entry)) {
            return false;
        }
    }
    return true;
}

static void take_new_parts(const Search *search) {
    GPtrArray *left = search->left;
    for (guint i = 0; i < left->len;) {
        if (was_loaded(search, left->pdata[i]) || find_outdated(search, left->pdata[i]) != NULL) {
            i++;
        } else {
            g_ptr_array_add(search->found->files, g_ptr_array_steal_index(left, i));
        }
    }
}

VvOk vv_replacement_find(const VvMemory *memory, const VvSeriesItem *item, GPtrArray *files,
                         VvReplacement *found, VarveError *error) {
    *found = (VvReplacement){g_array_new(FALSE, FALSE, sizeof(int64_t)), vv_files_new()};
    const Search search = {memory, item, files, found, error};
    const VvLogEntry *last = NULL;
    for (guint i = 0; i < files->len; i++) {
        const VvLogEntry *outdated = find_outdated(&search, files->pdata[i]);
        last = last == NULL || (outdated != NULL && outdated->load > last->load) ? outdated : last;
    }
    if (last == NULL) {
        return true;
    }
    if (!take_load(&search, last) || !take_earlier_loads(&search, last)) {
        return false;
    }
    take_new_parts(&search);
    return true;
}
