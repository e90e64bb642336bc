#include "command/sync/memory.h"

enum { TEXT_BYTES = 64 * 1024 };

VvMemory *vv_memory_new(const char *table, VvDating dating) {
    const VvMemory memory = {
        .table = table,
        .dating = dating,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .texts = g_string_chunk_new(TEXT_BYTES),
    };
    return g_memdup2(&memory, sizeof memory);
}

void vv_memory_free(VvMemory *memory) {
    g_hash_table_unref(memory->files);
    g_string_chunk_free(memory->texts);
    vv_log_free(memory->log);
    g_free(memory);
}

static void learn(VvMemory *memory, const VvRun *run) {
    VvRun *known = run->file != NULL ? g_hash_table_lookup(memory->files, run->file) : NULL;
    memory->last_entry = run->entry;
    if (run->file == NULL) {
        memory->is_troubled = vv_run_is_trouble(run);
    } else if (known != NULL && run->outcome == VV_SEEN) {
        known->stamp = run->stamp;
        known->is_settled = run->is_settled;
        known->recorded_at = vv_run_is_trouble(known) ? known->recorded_at : run->recorded_at;
    } else {
        g_hash_table_insert(memory->files, (char *)run->file, g_memdup2(run, sizeof *run));
    }
}

VvOk vv_memory_refresh(VvMemory *memory, VvEngine *engine, bool has_runs, VarveError *error) {
    g_autoptr(GArray) runs =
        has_runs ? vv_runs_of_table(engine, memory->table, memory->last_entry, memory->texts, error)
                 : g_array_new(FALSE, FALSE, sizeof(VvRun));
    VvLog *log = runs != NULL ? vv_log_read(engine, memory->table, error) : NULL;
    if (log == NULL) {
        return false;
    }
    for (guint i = 0; i < runs->len; i++) {
        learn(memory, &g_array_index(runs, VvRun, i));
    }
    vv_log_free(memory->log);
    memory->log = log;
    for (guint i = 0; i < log->entries->len; i++) {
        if (vv_entry_is(vv_log_entry(log, i), "lift")) {
            memory->lifted_at = vv_log_entry(log, i)->loaded_at;
        }
    }
    return true;
}

const VvRun *vv_memory_recall(const VvMemory *memory, const VvListedFile *file) {
    return g_hash_table_lookup(memory->files, file->name);
}

const VvRun *vv_memory_recall_unchanged(const VvMemory *memory, const VvListedFile *file) {
    const VvRun *run = vv_memory_recall(memory, file);
    return run != NULL && g_strcmp0(run->stamp, file->stamp) == 0 ? run : NULL;
}

static bool is_given_up(const VvMemory *memory, const VvRun *run) {
    return run->outcome == VV_DISMISSED ||
           (vv_run_is_trouble(run) && vv_run_is_mended(run, memory->log));
}

bool vv_memory_is_given_up(const VvMemory *memory, const VvListedFile *file) {
    const VvRun *run = vv_memory_recall_unchanged(memory, file);
    return run != NULL && file->stamp != NULL && is_given_up(memory, run);
}

static bool was_taken(const VvRun *run) {
    return run != NULL && (run->outcome == VV_LOADED || run->outcome == VV_KNOWN);
}

/* A load that left out an erased key may have more to give once that is lifted. */
static bool awaits_lift(const VvMemory *memory, const VvRun *run) {
    const VvLogEntry *entry =
        memory->lifted_at > run->recorded_at ? vv_log_find(memory->log, run->load) : NULL;
    return entry != NULL && entry->suppressed > 0 && memory->dating != VV_BY_ARRIVAL;
}

bool vv_memory_needs_reading(const VvMemory *memory, const VvListedFile *file, const char *terms) {
    const VvRun *run = vv_memory_recall_unchanged(memory, file);
    if (vv_memory_is_given_up(memory, file)) {
        return false;
    }
    if (run == NULL || !run->is_settled || run->outcome == VV_FAILED) {
        return true;
    }
    return run->outcome == VV_REFUSED ? terms == NULL || g_strcmp0(run->terms, terms) != 0
                                      : awaits_lift(memory, run);
}

static bool has_digest(const VvRun *run, const VvFile *file) {
    return run != NULL && g_strcmp0(run->digest, file->text.text) == 0;
}

typedef enum { LACKS_NAME, HAS_OTHER, HAS_FILE } Holding;

static Holding holding(const VvLogEntry *entry, const VvFile *file) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(entry);
    for (guint i = 0; i < parts->len; i++) {
        const VvLoggedPart *part = parts->pdata[i];
        if (vv_part_has_name_of(part, file)) {
            /* Format 1 kept no digest of one part among several. */
            return part->text == NULL || vv_part_is_file(part, file) ? HAS_FILE : HAS_OTHER;
        }
    }
    return LACKS_NAME;
}

/* The last load that had a file of this name, if that was this very file. Else NULL. */
static const VvLogEntry *find_last_load(const VvLog *log, const VvFile *file) {
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        const bool may_have = vv_entry_is_delivery(entry) && entry->source != NULL &&
                              strstr(entry->source, file->label) != NULL;
        const Holding held = may_have ? holding(entry, file) : LACKS_NAME;
        if (held != LACKS_NAME) {
            return held == HAS_FILE ? entry : NULL;
        }
    }
    return NULL;
}

/* Whether the file alone made the newest delivery. Sent again, it says that nothing has changed. */
static bool is_newest(const VvLog *log, const VvLogEntry *entry) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(entry);
    bool is = parts->len == 1 && vv_entry_stands(log, entry);
    for (guint i = 0; is && i < log->entries->len; i++) {
        const VvLogEntry *other = vv_log_entry(log, i);
        is = other == entry || !vv_entry_stands(log, other) ||
             other->delivered_at < entry->delivered_at ||
             (other->delivered_at == entry->delivered_at && other->load < entry->load);
    }
    return is;
}

bool vv_memory_is_stale(const VvMemory *memory, const VvFile *file, int64_t *load) {
    const VvRun *run = vv_memory_recall(memory, &file->listed);
    *load = 0;
    if (has_digest(run, file) && is_given_up(memory, run)) {
        return true;
    }
    if (memory->dating == VV_BY_NAME || (was_taken(run) && !has_digest(run, file))) {
        return false;
    }
    const VvLogEntry *entry =
        was_taken(run) ? vv_log_find(memory->log, run->load) : find_last_load(memory->log, file);
    if (entry == NULL) {
        return false;
    }
    *load = entry->load;
    if (memory->dating == VV_BY_ARRIVAL) {
        return run == NULL || !is_newest(memory->log, entry);
    }
    return entry->delivered_at != file->listed.modified && !is_newest(memory->log, entry);
}

bool vv_memory_is_news(const VvMemory *memory, const VvFile *file) {
    const VvRun *run = vv_memory_recall_unchanged(memory, &file->listed);
    return !was_taken(run) || !has_digest(run, file) || awaits_lift(memory, run);
}

static bool is_of_time(const VvLogEntry *entry, const VvSeriesItem *item) {
    return vv_entry_is_delivery(entry) && entry->entity == NULL &&
           (entry->delivered_at == item->at || entry->named_at == item->named_at);
}

bool vv_memory_had_file(const VvMemory *memory, const VvSeriesItem *item, const VvFile *file) {
    for (guint i = 0; i < memory->log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(memory->log, i);
        if (is_of_time(entry, item) && holding(entry, file) == HAS_FILE) {
            return true;
        }
    }
    return false;
}

const VvLogEntry *vv_memory_find_replaced(const VvMemory *memory, const VvSeriesItem *item,
                                          const VvFile *file) {
    const VvRun *run = vv_memory_recall(memory, &file->listed);
    /* One that sync has not seen to change may be the very file that a later load corrected. */
    const bool has_changed = run != NULL && !(was_taken(run) && has_digest(run, file));
    if (memory->dating == VV_BY_ARRIVAL ||
        (!has_changed && vv_memory_had_file(memory, item, file))) {
        return NULL;
    }
    for (guint i = memory->log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(memory->log, i);
        const bool may_be_replaced = is_of_time(entry, item) &&
                                     vv_entry_stands(memory->log, entry) &&
                                     !vv_entry_is(entry, "overwrite");
        const Holding held = may_be_replaced ? holding(entry, file) : LACKS_NAME;
        if (held != LACKS_NAME) {
            return held == HAS_OTHER ? entry : NULL;
        }
    }
    return NULL;
}
