/* All that a new engine must supply:
 *
 * 1. Its facts: a VvDialect in dialect.c. Each member there says what it decides.
 * 2. Its functions: the VvDriver below, in a folder of its own, with a line in open/open.c and one
 *    in cmake/engines.cmake. engine.c adds what all share: checks for an interrupt, the state of
 *    the transaction, and the clean-up of work tables.
 * 3. Its statements, in sql/engine/NAME/: those that have no standard text, as listed here, and any
 *    whose standard text it cannot run. What only the driver itself runs is its own business.
 *
 * tests/engine/dialect_test.c compares this list with sql/, and prints it as it should be.
 *
 * STATEMENTS
 * Of every engine:
 *   checks/record contracts/marked contracts/unstable_functions engine/drop_work_table
 *   engine/make_work_table exposed/objects hash/binary hash/bytes hash/decimal hash/double
 *   hash/timestamp queried/hex_number queried/json retype/change_type script/now script/raise
 *   script/usage snapshots/row_hash snapshots/sums
 * Of a server:
 *   checks/volatile hash/digest_close hash/digest_open lag/list probe/parse
 *   views/exponent_double views/json_member views/json_string views/plain_double
 * With has_table_functions:
 *   replace/create_function
 * With ties_dependants, lists_bound_calls or stamps_catalogue; a few are mere partials:
 *   common/as_jsonb contracts/bound_references contracts/create_probe contracts/drop_probe
 *   contracts/is_unstable dependants/broken dependants/create_notes dependants/drop
 *   dependants/find_made dependants/give_up dependants/has_notes dependants/note
 *   dependants/obstacles dependants/release dependants/rename_column dependants/restore
 *   dependants/savepoint dependants/step dependants/take_back exposed/compare_shape
 *   exposed/create_shape exposed/drop_shape lag/columns lag/compare lag/create lag/exists
 *   lag/explain lag/forget lag/is_noted lag/note lag/now lag/object lag/rows objects/named
 *   objects/relation_definition objects/routine_definition objects/uses script/lock spares/add
 *   spares/list spares/may_add stamp/add_versions stamp/catalogue stamp/create stamp/holds
 *   stamp/list stamp/read stamp/record stamp/rights tuning/create_by_key_id tuning/unidentified
 *   views/stored_value */
#ifndef VV_ENGINE_DRIVER_H
#define VV_ENGINE_DRIVER_H

#include "engine/engine.h"
#include "engine/transfer.h"
#include "engine/upkeep.h"

/* Each driver defines this structure for itself, and nothing else looks inside. */
typedef struct VvConnection VvConnection;

typedef enum { VV_BEGIN, VV_COMMIT, VV_ROLLBACK } VvTransactionStep;

/* A member does what its namesake in engine.h promises. */
typedef struct {
    /* Required of every driver. */
    const VvDialect *dialect;
    VvConnection *(*open)(const VvEngineConfig *config, VarveError *error);
    VvOk (*run)(VvConnection *connection, const char *sql, int64_t *affected, VarveError *error);
    VarveRows *(*fetch)(VvConnection *connection, const char *sql, VarveError *error);
    VarveRows *(*fetch_untrusted)(VvConnection *connection, const char *sql, VarveError *error);
    /* Not interruptible, so that its outcome is always known. */
    VvOk (*transaction)(VvConnection *connection, VvTransactionStep step, VarveError *error);
    void (*close)(VvConnection *connection);

    /* Required of a server's. It makes the work table `table`, as work_table gave it, from a query
     * on the embedded DuckDB, with the query's column names and types. */
    VvOk (*bring)(VvConnection *connection, const char *table, VvEngine *embedded,
                  const char *query, int64_t *count, VarveError *error);

    /* Optional, in place of text. They do what transfer.h promises, and each engine is this
     * driver's or the embedded one. */
    VvOk (*transfer)(const VvTransfer *transfer, VvChecksum *checksum, VarveError *error);
    VvOk (*checksum)(VvEngine *engine, const char *query, VvChecksum *checksum, VarveError *error);

    /* Optional. The SQL that names a work table; without it, they must go with the connection. */
    char *(*work_table)(VvConnection *connection, const char *name);
    /* Optional, where there is nothing to do. */
    char *(*name)(const char *name);
    VvOk (*lock)(VvConnection *connection, const char *table, VarveError *error);
    VvOk (*take_turn)(VvConnection *connection, VarveError *error);
    VvOk (*seize)(VvConnection *connection, const char *schema, const char *name, bool waits,
                  VarveError *error);
    VvOk (*settle)(VvConnection *connection, VarveError *error);
    VvOk (*scrub)(VvConnection *connection, VarveError *error);
    /* Optional. They do what vv_upkeep_tables and vv_upkeep_statistics promise. */
    VvOk (*maintain)(VvConnection *connection, VvUpkeep *upkeep);
    VvOk (*purge_statistics)(VvConnection *connection, VvUpkeep *upkeep, bool *is_done);
    /* Optional. Whether nobody else has committed since it was asked before the last commit. */
    VvOk (*was_alone)(VvConnection *connection, bool *was, VarveError *error);
} VvDriver;

/* The first takes a NULL location for an instance without a warehouse. */
extern const VvDriver vv_duckdb_driver, vv_postgres_driver, vv_trino_driver;

/* An engine that takes `connection` over; NULL for NULL. It copies the driver and its dialect. A
 * server's engine opens its embedded one with `embedded_driver`. */
VvEngine *vv_engine_new(const VvDriver *driver, const VvDriver *embedded_driver,
                        VvConnection *connection, const VvEngineConfig *config);
const VvDriver *vv_engine_driver(const VvEngine *engine);
VvConnection *vv_engine_connection(VvEngine *engine);
/* The SQL that names the work table `name`, which is dropped when the transaction ends. */
const char *vv_engine_work_table(VvEngine *engine, const char *name);
/* Records which statement makes it now, and returns whether it may be refilled instead. */
bool vv_engine_note_maker(VvEngine *engine, const char *table, const char *statement);
/* As vv_engine_run, for SQL that defines nothing but a work table. */
VvOk vv_engine_run_on_work(VvEngine *engine, const char *sql, int64_t *affected, VarveError *error);
VvOk vv_engine_bring(VvEngine *engine, const char *table, const char *query, int64_t *count,
                     VarveError *error);

#endif
