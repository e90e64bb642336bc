#include "command/sync/memory.h"

enum { TEXT_BYTES = 64 * 1024 };

VvMemory *vv_memory_new(const char *table, VvDating dating) {
    const VvMemory memory = {
        .table = table,
        .dating = dating,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .own_loads = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
        .listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .texts = g_string_chunk_new(TEXT_BYTES),
    };
    return g_memdup2(&memory, sizeof memory);
}

void vv_memory_free(VvMemory *memory) {
    g_hash_table_unref(memory->files);
    g_hash_table_unref(memory->contents);
    g_hash_table_unref(memory->own_loads);
    g_hash_table_unref(memory->listed);
    g_string_chunk_free(memory->texts);
    vv_log_free(memory->log);
    g_free(memory);
}

static bool was_taken(const VvRun *run) {
    return run != NULL && (run->outcome == VV_LOADED || run->outcome == VV_KNOWN);
}

void vv_memory_claim(VvMemory *memory, int64_t load, const char *file) {
    g_hash_table_insert(memory->own_loads, g_memdup2(&load, sizeof load), g_strdup(file));
}

static bool is_by_hand(const VvMemory *memory, const VvLogEntry *entry) {
    return !g_hash_table_contains(memory->own_loads, &entry->load);
}

void vv_memory_learn(VvMemory *memory, const VvRun *run) {
    VvRun *known = run->file != NULL ? g_hash_table_lookup(memory->files, run->file) : NULL;
    memory->last_entry = MAX(memory->last_entry, run->entry);
    if (run->outcome == VV_LOADED) {
        vv_memory_claim(memory, run->load, run->file);
    }
    if (was_taken(run) && run->file != NULL) {
        g_hash_table_add(memory->contents, g_strjoin(" ", run->digest, run->file, NULL));
    }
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
        vv_memory_learn(memory, &g_array_index(runs, VvRun, i));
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

/* The log has only base names, which files in two folders may share. */
static bool once_held(const VvMemory *memory, const VvFile *file, const char *digest) {
    g_autofree char *content = g_strjoin(" ", digest, file->listed.name, NULL);
    return g_hash_table_contains(memory->contents, content);
}

VvHolding vv_memory_part_holding(const VvMemory *memory, const VvLogEntry *load,
                                 const VvLoggedPart *part, const VvFile *file) {
    if (!vv_part_has_name_of(part, file)) {
        return VV_LACKS_FILE;
    }
    /* Format 1 kept no digest of one part among several. */
    if (part->text == NULL || vv_part_is_file(part, file)) {
        return VV_HAS_FILE;
    }
    return is_by_hand(memory, load) || once_held(memory, file, part->text) ? VV_HAS_OTHER_VERSION
                                                                           : VV_LACKS_FILE;
}

VvHolding vv_memory_holding(const VvMemory *memory, const VvLogEntry *load, const VvFile *file) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(load);
    VvHolding most = VV_LACKS_FILE;
    for (guint i = 0; i < parts->len; i++) {
        const VvHolding held = vv_memory_part_holding(memory, load, parts->pdata[i], file);
        most = MAX(most, held);
    }
    return most;
}

static bool has_name_of(const VvLogEntry *entry, const VvFile *file) {
    g_autofree char *label = vv_entry_flag(entry, "source");
    /* Spares parsing the parts of every load for every file. */
    const bool may_have =
        label != NULL || (entry->source != NULL && strstr(entry->source, file->label) != NULL);
    g_autoptr(GPtrArray) parts =
        may_have && vv_entry_is_delivery(entry) ? vv_entry_parts(entry) : NULL;
    bool has = false;
    for (guint i = 0; parts != NULL && i < parts->len; i++) {
        has = has || vv_part_has_name_of(parts->pdata[i], file);
    }
    return has;
}

/* Without a digest, the name vouches only for a file that has not been written to since. */
static bool is_in_doubt(const VvLogEntry *entry, const VvFile *file) {
    return entry->parts == NULL && g_strcmp0(entry->digest, file->text.text) != 0 &&
           file->listed.modified > entry->loaded_at;
}

/* A file that sync loaded may have been moved, but not if it still lies where it was. */
static bool had_namesake(const VvMemory *memory, const VvLogEntry *entry, const VvFile *file) {
    const char *name = g_hash_table_lookup(memory->own_loads, &entry->load);
    return name != NULL && !g_str_equal(name, file->listed.name) &&
           g_hash_table_contains(memory->listed, name) && !once_held(memory, file, file->text.text);
}

/* The last load that had a file of this name, if that was this very file. Else the one that sync
 * remembers for it, or NULL. */
static const VvLogEntry *find_load(const VvMemory *memory, const VvRun *run, const VvFile *file) {
    const int64_t remembered = was_taken(run) ? run->load : 0;
    for (guint i = memory->log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(memory->log, i);
        if (entry->load < remembered) {
            break;
        }
        if (has_name_of(entry, file)) {
            if (vv_memory_holding(memory, entry, file) == VV_HAS_FILE &&
                !is_in_doubt(entry, file) && !had_namesake(memory, entry, file)) {
                return entry;
            }
            break;
        }
    }
    return has_digest(run, file) ? vv_log_find(memory->log, remembered) : NULL;
}

static bool is_newest(const VvLog *log, const VvLogEntry *entry) {
    bool is = vv_entry_stands(log, entry);
    for (guint i = 0; is && i < log->entries->len; i++) {
        const VvLogEntry *other = vv_log_entry(log, i);
        is = other == entry || !vv_entry_stands(log, other) ||
             other->delivered_at < entry->delivered_at ||
             (other->delivered_at == entry->delivered_at && other->load < entry->load);
    }
    return is;
}

/* The file that alone made the newest delivery, sent again, says that nothing has changed. Where
 * sync did not see what stamp it had, only an mtime after the load shows that it came again. */
static bool is_sent_again(const VvMemory *memory, const VvLogEntry *entry, const VvFile *file) {
    const VvRun *run = vv_memory_recall(memory, &file->listed);
    const VvTime modified = file->listed.modified;
    const bool has_new_stamp = (was_taken(run) && has_digest(run, file)) ||
                               modified > entry->loaded_at || !is_by_hand(memory, entry);
    g_autoptr(GPtrArray) parts = vv_entry_parts(entry);
    return has_new_stamp && parts->len == 1 && is_newest(memory->log, entry) &&
           (memory->dating == VV_BY_ARRIVAL || modified > entry->delivered_at);
}

bool vv_entry_is_of_time(const VvLogEntry *entry, const VvSeriesItem *item) {
    return vv_entry_is_delivery(entry) && entry->entity == NULL && item->named_at != VV_NO_TIME &&
           (entry->delivered_at == item->at || entry->named_at == item->named_at);
}

/* Else its folder dates it, and each day's file may have that name and content. */
static bool is_dated_by_label(const VvFile *file) {
    const VvListedFile alone = {.path = file->label,
                                .folders = file->listed.folders - (file->listed.folders > 0)};
    return vv_file_time_in_name(&alone, NULL, &(int){0}, &(VvTime){0});
}

bool vv_memory_is_stale(const VvMemory *memory, const VvSeriesItem *item, const VvFile *file,
                        const VvLogEntry **load) {
    const VvRun *run = vv_memory_recall(memory, &file->listed);
    const bool was_given_up = has_digest(run, file) && is_given_up(memory, run);
    *load = was_given_up && run->outcome == VV_DISMISSED ? NULL : find_load(memory, run, file);
    /* The series knows the loads of the file's own time. */
    if (*load == NULL || vv_entry_is_of_time(*load, item)) {
        return was_given_up;
    }
    return memory->dating == VV_BY_NAME ? was_given_up || is_dated_by_label(file)
                                        : !is_sent_again(memory, *load, file);
}

/* Without its unchanged parts, a full delivery would remove their keys. */
bool vv_memory_belongs_with(const VvMemory *memory, const VvLogEntry *load, const VvFile *news) {
    return vv_entry_stands(memory->log, load) &&
           (memory->dating == VV_BY_NAME || is_newest(memory->log, load) ||
            has_name_of(load, news));
}

bool vv_memory_is_news(const VvMemory *memory, const VvFile *file) {
    const VvRun *run = vv_memory_recall_unchanged(memory, &file->listed);
    return !was_taken(run) || !has_digest(run, file) || awaits_lift(memory, run);
}

bool vv_memory_saw_change(const VvMemory *memory, const VvFile *file) {
    const VvRun *run = vv_memory_recall(memory, &file->listed);
    return run != NULL && !(was_taken(run) && has_digest(run, file));
}
