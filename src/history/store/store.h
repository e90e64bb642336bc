/* Where history is kept: the catalogue in varve_meta, and each table's tables in varve_store.
 * docs/internals/storage.md explains them. history/migrate makes and alters a table's tables. */
#ifndef VV_HISTORY_STORE_STORE_H
#define VV_HISTORY_STORE_STORE_H

#include "engine/sql.h"
#include "model/model.h"

/* The catalogue: the format version and the applied model. */

/* The layout that this program writes. It reads the earlier ones too; see vv_upgrade. */
enum { VV_FORMAT = 2 };

VvOk vv_catalogue_exists(VvEngine *engine, bool *exists, VarveError *error);
/* The tables of varve_meta that a warehouse gets only once it needs them. NULL-terminated. */
extern const char *const vv_catalogue_extras[];
VvOk vv_catalogue_has(VvEngine *engine, const char *name, bool *has, VarveError *error);
/* Inside a transaction: makes one of those, unless it is there. */
VvOk vv_catalogue_ensure(VvEngine *engine, const char *name, VarveError *error);
/* The applied model. Refuses a warehouse of a newer format. A database that varve has not written
 * to gets its catalogue if `may_create` (inside a transaction), and is an error otherwise. */
VvModel *vv_catalogue_open(VvEngine *engine, bool may_create, VarveError *error);
/* For one who reads it often from one engine: it keeps what it has decoded. */
typedef struct VvCatalogue VvCatalogue;
VvCatalogue *vv_catalogue_new(void);
void vv_catalogue_free(VvCatalogue *catalogue);
VvModel *vv_catalogue_read(VvCatalogue *catalogue, VvEngine *engine, bool may_create,
                           VarveError *error);
/* A digest of how far each of its tables has come, which every write alters. Free it. */
char *vv_catalogue_revision(VvEngine *engine, VarveError *error);
/* Records the definition of a source, contract or view. An empty one removes it from the applied
 * model. */
VvOk vv_catalogue_save(VvEngine *engine, const char *kind, const char *name, const char *definition,
                       VarveError *error);
/* Records `table` as the applied definition of its name. */
VvOk vv_catalogue_save_table(VvEngine *engine, const VvTable *table, VarveError *error);
/* The same for a definition under which every _hash has just been recomputed. */
VvOk vv_catalogue_save_rehashed_table(VvEngine *engine, const VvTable *table, VarveError *error);

/* A table's storage. */

typedef struct {
    char name[64]; /* within varve_store */
    char sql[80];  /* quoted, with the schema */
} VvStorageName;

/* Every so many columns have the flag ends_group; the statement hash/append says why. */
enum { VV_GROUP_COLUMNS = 20 };

/* What the table's scope calls its tables. NULL-terminated. */
extern const char *const vv_storage_parts[];
/* The table that the table's scope calls `part`, such as "versions"; or one of its indexes. */
VvStorageName vv_storage_table(const VvTable *table, const char *part);
/* True once the table has a key, and with it tables in varve_store. */
bool vv_storage_exists(const VvTable *table);
/* The flags `composite` and `stores_key_hash` of the table's scope. */
bool vv_storage_encodes_key(const VvTable *table);
bool vv_storage_keeps_key_hash(const VvEngine *engine, const VvTable *table);
/* How the name of a spare column starts. No other stored name of a user's column starts with "_".
 */
#define VV_SPARE_PREFIX "_spare_"
bool vv_storage_is_spare(const char *stored);
/* Whether only former columns use the storage of `former`, and it is the first of them. */
bool vv_storage_is_abandoned(const VvTable *table, const VvColumn *former);

/* The table's scope: the one place that binds what describes an applied table.
 *
 *   table_name                    text: its name in varve_meta
 *   versions, keys, ranges, partitions, spared, events, rejects      its tables in varve_store
 *   columns                       every stored column, in users' order
 *   key                           the key columns, in key order
 *   tracked, untracked, ignored, overwritten      the other columns, by on_change
 *   partition                     the partition columns, with the entity column
 *   former                        the former columns that had values, with until and successor
 *   abandoned                     the storage that only former columns use
 *   has_untracked, has_ignored, has_overwritten, has_partition, tracks_source, tracks_contract
 *   has_former                    flag: it has former columns, even if none had values
 *   composite                     flag: keys are matched by their encoding, in the column _key
 *   is_keyless                    flag: all its columns, or its first, stand in for a key
 *   match                         name: _key, or the only key column
 *   algorithm                     text; the flags sha256_128, sha256, sha512 and md5 say the same
 *   stores_key_hash               flag: the engine cannot compute _key_hash in a view
 *   appends                       flag: many _key_ids may share a key
 *   windows                       empty, until vv_windows_bind fills it
 *   by_value                      empty, until vv_scope_comparison fills it
 *   shows_json                    flag: it has `json: native`
 *   as_json                       flag: off, for the items that vv_scope_as_shown has not seen
 *   is_in_function                flag: off, until the body of a table function turns it on
 *   has_column_v                  flag: a column has the name that templates give its rows
 *   is_rewritten, is_pruned, is_rekeyed      flags: its VvHorizon has that load
 *   rewritten_by, known_from, pruned_to, rekeyed_to      as in that
 *   binary_type, text_type        SQL types
 *
 * An item of a column list has: column (the stored name), name (users' name, an identifier), label
 * (the same as text), type (SQL), number (in `key` and `partition`, the position in the key), and
 * the flags is_key, is_overwritten, is_text, is_integer, is_decimal, is_double, is_boolean,
 * is_date, is_timestamp, is_binary, is_json and is_uuid. The flag ends_group is on for every
 * twentieth column, where a dialect may split an expression that would grow too long. The flag
 * is_loose is on for a decimal in a spare column, whose storage may lack the precision.
 * stored_label is the stored name as text. */
VvScope *vv_table_scope(const VvEngine *engine, const VvTable *table);
/* Appends one such column item to `list`, and returns it. */
VvScope *vv_scope_add_column(VvScope *scope, const char *list, const VvEngine *engine,
                             const VvTable *table, const VvColumn *column);
/* Makes it an item for a view: if that has the column in the engine's own type for JSON, the item
 * gets that `type` and the flag as_json. Returns the flag. */
bool vv_scope_as_shown(VvScope *item, const VvEngine *engine, const VvTable *table,
                       const VvColumn *column);
/* Gives an item the flags from is_text to is_uuid. */
void vv_scope_kind(VvScope *item, VarveType kind);
/* Gives an item has_successor and, unless it is NULL, `successor`: a name in storage. */
void vv_scope_successor(VvScope *item, const char *successor);
/* Each adds the value of its name to the table's scope: the hash of the key, or of the tracked
 * columns, in SQL that needs none of varve's own functions. */
VvOk vv_define_key_digest(const VvSql *sql);
VvOk vv_define_row_digest(const VvSql *sql);
/* The same for the hash of a row without values. */
VvOk vv_define_empty_digest(const VvSql *sql);

/* Tuning: indexes, statistics and planner settings. None changes a result, and nothing runs on an
 * engine that has no use for it. `sql` has the table's scope, within a transaction. */

/* From here on, building an index at once beats adding each row to it. */
enum { VV_MANY_ROWS = 10000 };
/* DuckDB stores, compresses and shares out rows in groups of so many. */
enum { VV_GROUP_ROWS = 122880 };

VvOk vv_tuning_create_indexes(const VvSql *sql, const VvTable *table);
VvOk vv_tuning_drop_indexes(const VvSql *sql, const VvTable *table);
/* The same for the keys alone, which leaves the readers of the versions in peace. */
VvOk vv_tuning_create_key_indexes(const VvSql *sql, const VvTable *table);
VvOk vv_tuning_drop_key_indexes(const VvSql *sql, const VvTable *table);
VvOk vv_tuning_rename_indexes(const VvSql *sql, const VvTable *table, const VvTable *renamed);
/* Those of varve_meta that are missing. It needs no scope. */
VvOk vv_tuning_index_catalogue(const VvSql *sql);

/* Says that the next joins take about `rows` rows to a table of about `stored`. Once they were
 * many, that holds until vv_tuning_finish. */
VvOk vv_tuning_expect_among(const VvSql *sql, int64_t rows, int64_t stored);
/* The same for joins that read the table whole anyway. */
VvOk vv_tuning_expect(const VvSql *sql, int64_t rows);
/* Ends a write of about `written` versions to a table that had about `before`. */
VvOk vv_tuning_finish(const VvSql *sql, int64_t written, int64_t before);
/* While on, joins hold their right side in memory. DuckDB may else choose the whole stage. */
VvOk vv_tuning_join_as_written(const VvSql *sql, bool on);
/* While on, one thread fills each table. DuckDB holds 32 KB for each of its columns and each thread
 * until the transaction ends, even once the table is dropped, and cannot spill them. */
VvOk vv_tuning_be_frugal(const VvSql *sql, bool on);
/* While on, one thread does all the work. It needs no scope. */
VvOk vv_tuning_use_one_thread(const VvSql *sql, bool on);
/* Until the transaction ends, no more threads work than can each write so many columns within the
 * memory. It gives the scope what the statement tuning/threads needs. */
VvOk vv_tuning_fit_threads(const VvSql *sql, int64_t columns);
/* What a commit leaves to a later one: nothing, joining its rows to the others, or also their
 * compression. */
typedef enum { VV_COMMIT_TIDY, VV_COMMIT_UNJOINED, VV_COMMIT_UNCOMPRESSED } VvCommitKind;
/* For a write that takes a table from `before` rows to `after`, as the table's `turn`th. */
VvCommitKind vv_tuning_choose_commit(int64_t before, int64_t after, int64_t turn);
/* Last before a commit that has no other write. */
VvOk vv_tuning_prepare_commit(const VvSql *sql, VvCommitKind kind);
/* Makes an embedded engine leave `bytes` of the process's memory to varve, until called with 0. */
VvOk vv_tuning_set_aside(const VvSql *sql, int64_t bytes);

#endif
