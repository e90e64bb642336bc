/* varve_meta.loads: what was done to a table, and by which load. */
#ifndef VV_HISTORY_LOG_LOG_H
#define VV_HISTORY_LOG_LOG_H

#include "engine/sql.h"

typedef struct {
    int64_t added, changed, removed;
} VvCounts;

/* One row; sql/catalogue/create_loads.sql explains the members. Absent numbers are 0. */
typedef struct {
    int64_t load;
    const char *mode, *source, *digest, *entity, *delivery;
    const char *column_numbers, *flags, *rules, *watermark;
    const char *roles, *inferences, *parts; /* NULL from format 1 and from printed SQL */
    VvTime delivered_at, stated_at, earliest_at, latest_at, loaded_at, named_at;
    int64_t contract, rows, duplicates, rejected, suppressed, versions;
    VvCounts counts;
    int64_t undone_by, undoes, compared_with, last_row_id;
    bool has_row_times, ends_with_line_end;
} VvLogEntry;

/* One table's log, with what follows from it. */
typedef struct {
    GArray *entries; /* VvLogEntry, by rising load; without counts */
    GStringChunk *texts;
    int64_t next_load; /* across the warehouse */
    int64_t last_row_id;
    int64_t last_overwrite; /* or 0 */
    int64_t erased_keys;    /* and not lifted */
} VvLog;

VvLog *vv_log_read(VvEngine *engine, const char *table_name, VarveError *error);
void vv_log_free(VvLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvLog, vv_log_free)

const VvLogEntry *vv_log_entry(const VvLog *log, guint index);
/* NULL if the table has no such load. */
const VvLogEntry *vv_log_find(const VvLog *log, int64_t load);
bool vv_entry_is(const VvLogEntry *entry, const char *mode);
/* False for undos and other entries that state nothing themselves. */
bool vv_entry_is_delivery(const VvLogEntry *entry);
/* A delivery with no entity speaks for all of them, and so does a NULL `entity`. */
bool vv_entry_shares_entity(const VvLogEntry *entry, const char *entity);
/* True for a delivery that was neither undone nor wiped by an overwrite. */
bool vv_entry_stands(const VvLog *log, const VvLogEntry *entry);
/* True for a delivery that was not undone, even if an overwrite has wiped it: what it brought
 * besides its rows still counts. */
bool vv_entry_has_say(const VvLogEntry *entry);
/* Whether the delivery had the stored column of this number. */
bool vv_entry_brought(const VvLogEntry *entry, int number);
/* The value that the load was given for a flag that alters its meaning, or NULL. Free it. */
char *vv_entry_flag(const VvLogEntry *entry, const char *flag);
/* Appends to the text of `flags`. */
void vv_flags_append(GString *flags, const char *flag, const char *value);

/* Makes the log read as it will once the next number has undone `load`, if that stands. */
void vv_log_foresee_undo(VvLog *log, int64_t load);
/* The first entry of that mode after the load `after`, or 0. */
int64_t vv_log_next_of(const VvLog *log, const char *mode, int64_t after);
/* The highest number of an undo, or 0. */
int64_t vv_log_last_undo(const VvLog *log);
/* The standing delivery with the highest number, or NULL. */
const VvLogEntry *vv_log_latest_standing(const VvLog *log);
/* True if the undo numbered `undo` leaves exactly the loads that stood before `target`, so that
 * the rows are reinstated as they were, untracked values too. */
bool vv_log_undo_is_exact(const VvLog *log, const VvLogEntry *target, int64_t undo);
/* True if every standing delivery spoke of earlier times only, and no undone one may have spoken of
 * this very time: its versions' _row_ids are to be used again. */
bool vv_log_ends_before(const VvLog *log, VvTime time);
/* "7, 5, 4": the standing loads from `first` on, in the order in which they can be undone. */
char *vv_log_list_standing(const VvLog *log, int64_t first);

/* An entry for the next load, with no times yet. */
VvLogEntry vv_log_start_entry(const VvLog *log);
/* `sql` has the table's scope. */
VvOk vv_log_append(const VvSql *sql, const VvLogEntry *entry);
/* Compares the table at entry->stated_at, as known at entry->compared_with, with its rows now. */
VvOk vv_log_count_changes(const VvSql *sql, VvLogEntry *entry);

#endif
