/* A connection to a source database, through libpq or ODBC. It connects once and fetches many
 * times, each time streaming one result into a spool. */
#ifndef VV_SOURCE_DATABASE_DRIVER_H
#define VV_SOURCE_DATABASE_DRIVER_H

#include "base/sql/sql.h"
#include "source/database/database.h"

/* MySQL stands for MariaDB too. */
typedef enum { VV_OTHER_PRODUCT, VV_MYSQL, VV_POSTGRESQL } VvProduct;
/* For a table's own query, a client starts in a read-only transaction. For a snapshot it does so
 * only with another product, since snapshot.c begins those of the known ones. For the log it is a
 * connection for replication. */
typedef enum { VV_FOR_QUERY, VV_FOR_SNAPSHOT, VV_FOR_LOG } VvClientUse;
typedef enum { VV_CONNECTING, VV_ASKING, VV_READING } VvFetchStage;
/* The statements of catalog.sql, which says what their rows hold. */
typedef enum { VV_LIST_RELATIONS, VV_LIST_KEYS, VV_LIST_REFERENCES } VvListing;

typedef struct VvClient VvClient;

typedef struct {
    VvClient *client;
    const char *query;     /* without a closing semicolon */
    const VvTable *table;  /* or NULL */
    VvWatermark from;      /* with a column, the query runs as a subquery */
    const GPtrArray *json; /* the columns that the catalog knows to be JSON, or NULL */
    VvSpool *spool;
    VarveError *error;
} VvFetch;

/* After a failure of any of these, the connection is ready for another statement or lost. */
typedef struct {
    /* Appends a GStrv for each row, with "" for NULL. */
    bool (*ask)(VvClient *client, const char *statement, GPtrArray *rows, VarveError *error);
    bool (*fetch)(const VvFetch *fetch);
    /* Such rows for another product. Its keys and references come for one relation at a time. */
    GPtrArray *(*list)(VvClient *client, VvListing listing, const VvSourceRelation *of,
                       VarveError *error);
    void (*close)(VvClient *client);

    /* Only libpq has these, for a copy in both directions. A failure ends it. */
    bool (*start_copy)(VvClient *client, const char *command, VarveError *error);
    /* The frame lasts until the next call, and has no text if none came in that time. */
    bool (*receive)(VvClient *client, int milliseconds, VvSlice *frame, VarveError *error);
    bool (*send)(VvClient *client, VvSlice frame, VarveError *error);
    bool (*end_copy)(VvClient *client, VarveError *error);
} VvSourceDriver;

struct VvClient {
    char *connection; /* expanded: holds the password */
    VvClientUse use;
    VvMonitor *monitor;

    /* Set by the driver as it connects. */
    const VvSourceDriver *driver;
    void *handle;
    VvProduct product;
    char *database;
    char *quote;          /* surrounds a name */
    bool is_serializable; /* the transaction of another product */
    char *frame;          /* the last that it has received */

    /* Of the last failure that the database reported. */
    VvFetchStage failed_stage;
    bool is_contended; /* another session was in the way, and a new transaction may succeed */
};

/* Takes either connection, as the model has it. */
VvClient *vv_client_open(const char *url, const char *odbc, VvClientUse use, VvMonitor *monitor,
                         VarveError *error);
void vv_client_close(VvClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvClient, vv_client_close)
/* Each fails with a hint in a build that left its library out. */
VvOk vv_postgresql_connect(VvClient *client, VarveError *error);
VvOk vv_odbc_connect(VvClient *client, VarveError *error);

/* In the product's dialect. `scope` may be NULL. */
char *vv_client_render(const VvClient *client, VvStatement statement, const VvScope *scope,
                       VarveError *error);
/* The rows of a statement of varve's own, as VvSourceDriver.ask gives them. */
GPtrArray *vv_client_ask(VvClient *client, VvStatement statement, const VvScope *scope,
                         VarveError *error);
VvOk vv_client_run(VvClient *client, VvStatement statement, const VvScope *scope,
                   VarveError *error);
/* An empty array for such rows. */
GPtrArray *vv_answer_new(void);
/* vv_scope_name, with the product's quote. */
void vv_client_name(const VvClient *client, VvScope *scope, const char *key, const char *name);
/* Reports the driver's own words, less any password; or the interrupt. Returns false. */
bool vv_client_fail(VvClient *client, VvFetchStage stage, const char *cause, VarveError *error);

/* For source/select: every column, narrowed by `parameter` if `from` has a value. */
VvScope *vv_fetch_scope(const VvFetch *fetch, const char *parameter);
/* Unless `is_subquery` it is the query itself, which may then be any statement. */
char *vv_fetch_statement(const VvFetch *fetch, const VvScope *scope, bool is_subquery);

#endif
