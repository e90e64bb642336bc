/* libvarve: turn repeated extracts of a table into type 2 history, and ask about it.
 *
 * Every call mirrors the command of the same name. `options` is NULL or a NULL-terminated list of
 * name, value pairs; the names are the command's flags without the dashes. A switch is "true" or
 * "false", in any case. Any other value of a switch, an unknown name and a name that is given twice
 * are VARVE_USAGE. All text is UTF-8.
 *
 *     const char *files[] = {"monday.csv", NULL};
 *     const char *options[] = {"key", "id", "at", "2024-01-01", NULL};
 *     varve_load(varve, "customer", files, options, NULL, &error);
 *
 * A handle serves one thread at a time. It holds the warehouse only during a call and while rows
 * from that call are open, so free the rows before the next call that writes. The library never
 * prints. */
#ifndef VARVE_H
#define VARVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are also the program's exit statuses. */
typedef enum {
    VARVE_OK = 0,
    VARVE_FAILURE = 1,
    VARVE_USAGE = 2,  /* wrong option or model */
    VARVE_REFUSED = 3 /* the input cannot be trusted; nothing was written */
} VarveStatus;

/* Owned by the caller and filled by a call that fails. Both texts may span lines, and may hold
 * users' text: escape them for the place where they are shown. A cut text ends in "...". */
typedef struct {
    VarveStatus status;
    char message[4096];
    char hint[1024]; /* empty when there is none */
} VarveError;

typedef enum {
    VARVE_TEXT,
    VARVE_INTEGER,
    VARVE_DECIMAL,
    VARVE_DOUBLE,
    VARVE_BOOLEAN,
    VARVE_DATE,
    VARVE_TIMESTAMP,
    VARVE_BINARY,
    VARVE_JSON,
    VARVE_UUID /* only from varve_rows_exact_type */
} VarveType;

typedef enum {
    VARVE_NOTE,
    VARVE_WARNING,
    VARVE_PASSED_OVER /* a refusal or failure that "keep-going" or a sync stepped past */
} VarveNotice;

/* Any member may be NULL. `progress` may be called from another thread, but never twice at once;
 * `total` is 0 when unknown. */
typedef struct {
    void (*notice)(void *context, VarveNotice kind, const char *message, const char *hint);
    void (*progress)(void *context, const char *task, int64_t done, int64_t total);
    void *context;
} VarveListener;

/* Apache Arrow's C data and stream interfaces, under the guards that their specification gives. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE
struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

typedef struct Varve Varve;
typedef struct VarveRows VarveRows;
typedef struct VarveFrame VarveFrame;

const char *varve_version(void);

/* Options: db, model, wait, memory. Reads the model file, but opens no warehouse yet. */
VarveStatus varve_open(const char *const *options, Varve **varve, VarveError *error);
/* Rows that are still open may be read on, and must still be freed. */
void varve_close(Varve *varve);
void varve_listen(Varve *varve, const VarveListener *listener);
/* While it holds, the handle keeps a DuckDB file open from one call that reads to the next, which
 * spares each the opening. Nobody else can write to the file meanwhile, so let go soon, and after a
 * failure. A call that writes opens it anew. On a server this changes nothing. */
void varve_hold(Varve *varve, bool holds);

/* Makes the running call roll back and fail. Safe in a signal handler and from other threads. */
void varve_interrupt(Varve *varve);

/* Calls that write. `report` may be NULL. A series that is refused part of the way still reports
 * the loads that it made, so check *report whatever the status. Without a file, varve_load and
 * varve_import read the table's database source. */
VarveStatus varve_load(Varve *varve, const char *table, const char *const *files,
                       const char *const *options, VarveRows **report, VarveError *error);
/* As varve_load for one delivery, which is a stream of record batches. It reads the stream once,
 * from any thread, and releases it whatever the status. */
VarveStatus varve_load_arrow(Varve *varve, const char *table, struct ArrowArrayStream *stream,
                             const char *const *options, VarveRows **report, VarveError *error);
/* Loads what is new in the sources and tables that `names` lists, or for NULL in all. *report has
 * the new loads whatever the status, and is NULL if there are none. Each refusal or failure comes
 * as a VARVE_PASSED_OVER notice, and `error` sums them up. With the option follow it returns only
 * after varve_interrupt or a refusal, and tells of the loads in notes alone. */
VarveStatus varve_sync(Varve *varve, const char *const *names, const char *const *options,
                       VarveRows **report, VarveError *error);
/* Options: load (default: the table's latest that stands), dry-run. */
VarveStatus varve_undo(Varve *varve, const char *table, const char *const *options,
                       VarveRows **report, VarveError *error);
/* Removes a key's values for good; `key` is as for varve_history, or NULL with the option "keys" (a
 * file of them, with the options of varve_load that say how to read one) or "column". Options: yes
 * (needed), cascade, lift, dry-run. Calling it again finishes an erasure that was cut off. */
VarveStatus varve_erase(Varve *varve, const char *table, const char *const *key,
                        const char *const *options, VarveRows **report, VarveError *error);
/* Adopts the history that another tool kept. The option "style" names the tool. */
VarveStatus varve_import(Varve *varve, const char *table, const char *file,
                         const char *const *options, VarveRows **report, VarveError *error);
/* The same from a stream, as for varve_load_arrow. */
VarveStatus varve_import_arrow(Varve *varve, const char *table, struct ArrowArrayStream *stream,
                               const char *const *options, VarveRows **report, VarveError *error);
VarveStatus varve_apply(Varve *varve, const char *const *options, VarveRows **plan,
                        VarveError *error);
/* Writes a model that suits the extracts `files`, or the database whose URL or ODBC string is the
 * only one of them, and opens no warehouse. Options: model (the new file; default varve.yml),
 * dry-run, and those of load that say how to read a file. The handle keeps the model it was opened
 * with. `yaml` may be NULL; release *yaml with free(). */
VarveStatus varve_init(Varve *varve, const char *const *files, const char *const *options,
                       char **yaml, VarveError *error);

/* The repairs. Each takes the option dry-run, and reports its entries in the log. Those that
 * destroy something tell what is at stake in notices, and are then VARVE_USAGE without the option
 * yes. */
VarveStatus varve_drop(Varve *varve, const char *table, const char *const *options,
                       VarveRows **report, VarveError *error);
VarveStatus varve_rename(Varve *varve, const char *table, const char *new_name,
                         const char *const *options, VarveRows **report, VarveError *error);
/* Rewrites the history under the model file. Option: key, for a table that has none there. For a
 * derived table, *report also has the loads that work it out again, and is NULL without any entry.
 */
VarveStatus varve_rebuild(Varve *varve, const char *table, const char *const *options,
                          VarveRows **report, VarveError *error);
/* `table` is NULL for all. Options: before (default: each table's retention), archive. *report is
 * NULL if there was nothing to do. */
VarveStatus varve_prune(Varve *varve, const char *table, const char *const *options,
                        VarveRows **report, VarveError *error);
/* Compacts the files of `tables`, or for NULL of all, and removes from them what erasures and
 * repairs have deleted. Options: keep-files, dry-run. *report has what was done, whatever the
 * status. */
VarveStatus varve_maintain(Varve *varve, const char *const *tables, const char *const *options,
                           VarveRows **report, VarveError *error);
/* Copies the whole warehouse into an empty one, and reports the rows of each table. Options: to
 * (needed; a path or URL), replace, yes, dry-run. */
VarveStatus varve_copy(Varve *varve, const char *const *options, VarveRows **report,
                       VarveError *error);

/* Calls that read. `key` is NULL or a NULL-terminated list with one value per key column, in which
 * "" is NULL unless the option "null-as" gives another word for that. Where `table` names the
 * tables to cover (log, status, verify), NULL means all. Show, changes and errors also take the
 * options search, match, sort, descending, limit, offset and count. */
VarveStatus varve_show(Varve *varve, const char *table, const char *const *options,
                       VarveRows **rows, VarveError *error);
VarveStatus varve_history(Varve *varve, const char *table, const char *const *key,
                          const char *const *options, VarveRows **rows, VarveError *error);
/* With the option "with-old", the business columns come twice: new values, then old ones under
 * the names "_old_NAME". With "each", a load's changes at all times come, and "_at" last. Where a
 * column has such a name itself, they start with more underscores. With "snapshot", the old values
 * are that snapshot's and the new ones those of its restated form; "by-load" then lists the loads
 * that changed it. */
VarveStatus varve_changes(Varve *varve, const char *table, const char *const *options,
                          VarveRows **rows, VarveError *error);
VarveStatus varve_errors(Varve *varve, const char *table, const char *const *options,
                         VarveRows **rows, VarveError *error);
/* The times at which the table may have changed. Options: known-at, sample. */
VarveStatus varve_times(Varve *varve, const char *table, const char *const *options,
                        VarveRows **rows, VarveError *error);
VarveStatus varve_tables(Varve *varve, VarveRows **rows, VarveError *error);
VarveStatus varve_contracts(Varve *varve, VarveRows **rows, VarveError *error);
VarveStatus varve_log(Varve *varve, const char *table, VarveRows **rows, VarveError *error);
/* The same, with the options that cut a page from varve_show. */
VarveStatus varve_log_page(Varve *varve, const char *table, const char *const *options,
                           VarveRows **rows, VarveError *error);
/* What each table, published table and view reads. */
VarveStatus varve_lineage(Varve *varve, VarveRows **rows, VarveError *error);
/* The newest syncs, with a row for each refusal and failure. Option: last. */
VarveStatus varve_syncs(Varve *varve, const char *const *options, VarveRows **rows,
                        VarveError *error);
/* A text that changes with every write to the warehouse, for a program that keeps answers. No
 * command prints it. Release *revision with free(). */
VarveStatus varve_revision(Varve *varve, char **revision, VarveError *error);
VarveStatus varve_query(Varve *varve, const char *sql, VarveRows **rows, VarveError *error);
/* One row per table. Option: at. Unless every state is "ok" the status is VARVE_FAILURE, and *rows
 * is still set. With the option "each", the rows are the last deliveries and the gaps among them.
 */
VarveStatus varve_status(Varve *varve, const char *table, const char *const *options,
                         VarveRows **rows, VarveError *error);
/* One row per finding. With any finding the status is VARVE_FAILURE and *findings is still set. */
VarveStatus varve_verify(Varve *varve, const char *table, VarveRows **findings, VarveError *error);
/* The history of definitions: every object's latest version if `name` is NULL, else all of one's.
 * The option "diff", as in "1 2", gives the lines of two versions and how they differ. */
VarveStatus varve_objects(Varve *varve, const char *name, const char *const *options,
                          VarveRows **rows, VarveError *error);
/* The applied model as YAML. Release *yaml with free(). */
VarveStatus varve_model(Varve *varve, char **yaml, VarveError *error);
/* The published views, as another tool declares them: for "dbt", a sources.yml. Release *yaml with
 * free(). */
VarveStatus varve_model_for(Varve *varve, const char *tool, char **yaml, VarveError *error);
/* The table's tables, views and load as SQL that runs without varve. Options: dialect, part, mode.
 * Release *sql with free(). */
VarveStatus varve_sql(Varve *varve, const char *table, const char *const *options, char **sql,
                      VarveError *error);

/* Options: date (needed), entity, contract, rules, at, dry-run. Reports the registry's row.
 * varve_show reads a snapshot with the option "snapshot", and with "restated" from the rows that
 * are known now. */
VarveStatus varve_snapshot_create(Varve *varve, const char *const *options, VarveRows **report,
                                  VarveError *error);
/* Options: yes (needed), dry-run. Reports the registry's row, which stays. */
VarveStatus varve_snapshot_drop(Varve *varve, const char *snapshot, const char *const *options,
                                VarveRows **report, VarveError *error);
/* `snapshot` is a snapshot's number, for its deliveries and digests; NULL lists the snapshots. */
VarveStatus varve_snapshot_list(Varve *varve, const char *snapshot, VarveRows **rows,
                                VarveError *error);
/* As varve_verify, for the digests of one snapshot, or of all for NULL. */
VarveStatus varve_snapshot_verify(Varve *varve, const char *snapshot, VarveRows **findings,
                                  VarveError *error);

/* Rows are a forward-only stream. */
size_t varve_rows_width(const VarveRows *rows);
const char *varve_rows_name(const VarveRows *rows, size_t column);
/* Never a type beyond VARVE_JSON, for programs that know no others: a uuid is VARVE_TEXT. */
VarveType varve_rows_type(const VarveRows *rows, size_t column);
/* Any type, also one that a later release adds. Treat one that you do not know as text. */
VarveType varve_rows_exact_type(const VarveRows *rows, size_t column);
/* False at the end, where error->status is VARVE_OK, and on failure. */
bool varve_rows_next(VarveRows *rows, VarveError *error);
/* NULL for NULL; valid until the next row. Booleans are "true" and "false", binary values hex,
 * times "2024-01-02 09:00:00" in UTC. Text may hold NUL bytes, hence `length` (may be NULL). */
const char *varve_rows_text(const VarveRows *rows, size_t column, size_t *length);
/* Writes the rows not yet read to a Parquet file. */
VarveStatus varve_rows_write_parquet(VarveRows *rows, const char *path, VarveError *error);
/* Gives the rows not yet read as a stream, and takes them over whatever the status. They count as
 * open until the stream has ended or is released. Times are marked as UTC, and JSON and uuids are
 * strings. A report that is NULL has no columns. */
VarveStatus varve_rows_to_arrow(VarveRows *rows, struct ArrowArrayStream *stream,
                                VarveError *error);
/* Reads them into memory instead, and frees them whatever the status. */
VarveStatus varve_rows_to_frame(VarveRows *rows, VarveFrame **frame, VarveError *error);
void varve_rows_free(VarveRows *rows);

/* A frame never changes, and needs neither the warehouse nor the handle. It gives any number of
 * streams, which share its memory and may outlive it. */
int64_t varve_frame_length(const VarveFrame *frame);
void varve_frame_to_arrow(const VarveFrame *frame, struct ArrowArrayStream *stream);
void varve_frame_free(VarveFrame *frame);

#ifdef __cplusplus
}
#endif
#endif
