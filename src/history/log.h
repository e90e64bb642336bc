/* varve_meta.loads: what was done to a table, and by which load. */
#ifndef VV_HISTORY_LOG_H
#define VV_HISTORY_LOG_H

#include "engine/sql.h"

typedef struct {
    int64_t added, changed, removed;
} VvCounts;

/* One row; sql/catalogue/create_loads.sql explains the members. Absent numbers are 0. */
typedef struct {
    int64_t load;
    const char *mode, *source, *digest, *entity, *delivery;
    const char *column_numbers, *flags, *rules, *watermark;
    VvTime delivered_at, stated_at, earliest_at, latest_at;
    int64_t contract, rows, duplicates, rejected, suppressed;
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
/* True for a delivery that was neither undone nor wiped by an overwrite. */
bool vv_entry_stands(const VvLog *log, const VvLogEntry *entry);
/* True if every delivery spoke of earlier times only. Undone ones count too, because their
 * versions' _row_ids are to be used again. */
bool vv_log_ends_before(const VvLog *log, VvTime time);
/* "7, 5, 4": the standing loads from `first` on, in the order in which they can be undone. */
char *vv_log_list_standing(const VvLog *log, int64_t first);

/* An entry for the next load, with no times yet. */
VvLogEntry vv_log_start_entry(const VvLog *log);
/* `sql` has the table's scope. */
bool vv_log_append(const VvSql *sql, const VvLogEntry *entry);
/* Compares the table at entry->stated_at, as known at entry->compared_with, with its rows now. */
bool vv_log_count_changes(const VvSql *sql, VvLogEntry *entry);

#endif
