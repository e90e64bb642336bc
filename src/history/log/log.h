/* varve_meta.loads: what was done to a table, and by which load. */
#ifndef VV_HISTORY_LOG_LOG_H
#define VV_HISTORY_LOG_LOG_H

#include "engine/sql.h"
#include "model/model.h"
#include "read/read.h"
#include "source/files/files.h"

typedef struct {
    int64_t added, changed, removed;
} VvCounts;

/* A load's `watermark` is "COLUMN >= VALUE", or "COLUMN >= " for the very start. Since each load
 * has its own, an undo winds it back by itself. */
#define VV_WATERMARK_SEPARATOR " >= "

/* One row; the statement catalogue/create_loads explains the members. Absent numbers are 0. */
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
typedef struct VvLog {
    const char *table_name;
    GArray *entries; /* VvLogEntry, by rising load; of the counts only `rows` and `suppressed` */
    GStringChunk *texts;
    struct VvLog *original; /* of which it is a copy, and whose texts it shares */
    int64_t next_load;      /* across the warehouse */
    int64_t last_row_id;
    int64_t last_overwrite; /* or 0 */
    /* Of keys, and not wholly lifted. The other erase and lift entries have `flags`. */
    int64_t erasures;
    bool is_abridged;
} VvLog;

/* The caller's own, to change and to free. */
VvLog *vv_log_read(VvEngine *engine, const char *table_name, VarveError *error);
/* With `is_abridged`, of the loads that are just changes from a database's log it has only the
 * last. They cannot be undone, so that is all which another of them needs. */
VvLog *vv_log_read_as(VvEngine *engine, const char *table_name, bool is_abridged,
                      VarveError *error);
void vv_log_free(VvLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvLog, vv_log_free)

/* Whether any load of the table was undone. Asked of many tables in a row, it takes one query. */
VvOk vv_log_has_undo(VvEngine *engine, const char *table_name, bool *has_undo, VarveError *error);

const VvLogEntry *vv_log_entry(const VvLog *log, guint index);
/* NULL if the table has no such load. */
const VvLogEntry *vv_log_find(const VvLog *log, int64_t load);
bool vv_entry_is(const VvLogEntry *entry, const char *mode);
/* False for undos and other entries that state nothing themselves. */
bool vv_entry_is_delivery(const VvLogEntry *entry);
/* Of a delivery. An import is full. */
VvMode vv_entry_mode(const VvLogEntry *entry);
/* The first of the flags of a load that follows a database's log, a snapshot too. */
#define VV_CAPTURED_FLAG "captured"
bool vv_entry_is_captured(const VvLogEntry *entry);
/* A delivery with no entity speaks for all of them, and so does a NULL `entity`. */
bool vv_entry_shares_entity(const VvLogEntry *entry, const char *entity);
/* True for a delivery that was neither undone nor wiped by an overwrite. */
bool vv_entry_stands(const VvLog *log, const VvLogEntry *entry);
/* True for a delivery that was not undone, even if an overwrite has wiped it: what it brought
 * besides its rows still counts. */
bool vv_entry_has_say(const VvLogEntry *entry);
/* Its rows, less the rejected, repeated and erased ones. Not for an entry of a VvLog. */
int64_t vv_entry_kept_rows(const VvLogEntry *entry);
/* Whether the delivery had the stored column of this number. */
bool vv_entry_brought(const VvLogEntry *entry, int number);
/* Adds the numbers of all those columns to the set `numbers`. */
void vv_entry_add_columns(const VvLogEntry *entry, GHashTable *numbers);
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
/* True if the undo numbered `undo` leaves exactly the loads that stood before `target`, and the
 * rows are still known as they were then. They are reinstated so, untracked values too. */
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
/* The same by its name, which is "" for an entry that is of no table. */
VvOk vv_log_append_for(VvEngine *engine, const char *table_name, const VvLogEntry *entry,
                       VarveError *error);
/* Compares the table at entry->stated_at, as known at entry->compared_with, with its rows now. */
VvOk vv_log_count_changes(const VvSql *sql, VvLogEntry *entry);

/* Parts: the files that a load took, as the log remembers them. */

typedef struct {
    char *name;
    /* As in VvFile. Format 1 kept only `text`, and that only of a delivery with one file. */
    char *bytes, *text;
} VvLoggedPart;

/* The log's text for these VvFile items, which `input` has opened. */
char *vv_parts_encode(const GPtrArray *files, const VvInput *input);
/* The paths from which standing loads of the entity took the rows of JSON documents, the latest
 * first. Sets *load to the latest of them that took an array, or 0. */
GPtrArray *vv_log_rows_paths(const VvLog *log, const char *entity, int64_t *load);
/* An array of VvLoggedPart. In a load of format 1, --source hid the names: it then has one part
 * without a name. */
GPtrArray *vv_entry_parts(const VvLogEntry *entry);
/* Whether the file has the part's content, however either is encoded or packed. */
bool vv_part_is_file(const VvLoggedPart *part, const VvFile *file);
bool vv_part_has_name_of(const VvLoggedPart *part, const VvFile *file);

/* Revisions: the definitions that a table has had. Applying one takes no load number, so the clock
 * tells which was in force for a load. */

/* Oldest first. Its items are read with the functions below. */
GArray *vv_revisions_read(VvEngine *engine, const char *table_name, VarveError *error);
/* The place of the one that was in force when `entry` was logged. */
guint vv_revisions_find(const GArray *revisions, const VvLogEntry *entry);
const VvTable *vv_revision_table(const GArray *revisions, guint place);
/* Whether the stored column was untracked for that load, or at any time since. */
bool vv_revisions_left_untracked(const GArray *revisions, const VvLogEntry *entry,
                                 const VvColumn *column);

/* Steering: a column keeps its role. One that steered a load that has a say, and is not stored,
 * steers every later delivery that has it, until a load that has a say gives the role `none`. */

/* The first load that has a say and that the column steered, or 0. */
int64_t vv_steering_first_load(const VvTable *table, const VvColumn *column, const VvLog *log);
/* Before the input is bound: fills the roles that `settings` leave open and `options` do not end,
 * with a note for each. `name` is the delivery's, for messages. Returns a bit for each of them. */
unsigned vv_steering_recall(VvSettings *settings, VvOptions options, const VvTable *table,
                            const VvLog *log, const VvInput *input, const char *name,
                            VvMonitor *monitor);
/* The first load that has a say and recalled the role as only `withdrawn` had given it, or 0. */
int64_t vv_steering_find_misled(const VvLog *log, const VvLogEntry *withdrawn, VvSteering role);

/* Inferences: what each load inferred about the columns that were there before it. That is the
 * spellings that it proved or leaned on, and the type that it gave to a column that only steers.
 * The log keeps it as JSON,
 *
 *     {"due": {"was": "%d/%m/%Y", "proved": "%m/%d/%Y"},
 *      "op": {"type_was": "text", "type": "integer"}}
 *
 * so that a column's state can be worked out again without the loads that were withdrawn. */

/* The log's text for a load that took the table from `before` to `after`. NULL if it inferred
 * nothing. */
char *vv_inferences_between(const VvTable *before, const VvTable *after);
/* Gives the columns what the loads that have a say inferred. */
void vv_inferences_replay(VvTable *table, const VvLog *log);
/* The first load after `entry` that has a say and read the column by a spelling that only withdrawn
 * loads had settled, or 0. */
int64_t vv_inferences_find_misled(const VvTable *table, const VvColumn *column, const VvLog *log,
                                  const VvLogEntry *entry);

#endif
