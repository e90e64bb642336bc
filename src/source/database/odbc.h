/* What the files of the ODBC client share. */
#ifndef VV_SOURCE_DATABASE_ODBC_H
#define VV_SOURCE_DATABASE_ODBC_H

#include "source/database/driver.h"

#ifdef VARVE_SOURCE_ODBC

#include <sql.h>
#include <sqlext.h>

enum { VV_ODBC_DECIMAL_DIGITS = 38 }; /* the most that a decimal has */

/* Cancels a statement that keeps the caller waiting after an interrupt. */
typedef struct VvOdbcWatch VvOdbcWatch;

VvOdbcWatch *vv_odbc_watch_new(VvMonitor *monitor);
/* The statement at work, or NULL. Returns the one before, which may then be freed. */
SQLHSTMT vv_odbc_watch(VvOdbcWatch *watch, SQLHSTMT statement);
void vv_odbc_watch_free(VvOdbcWatch *watch);

/* A VvClient's handle. */
typedef struct {
    SQLHENV environment;
    SQLHDBC connection;
    VvOdbcWatch *watch;
    SQLHSTMT outer; /* the statement that is watched again once the present one ends */
    bool is_in_utc; /* asked only of MySQL */
} VvOdbc;

/* A new statement, which is watched until it ends; or NULL. Two may be open at once. */
SQLHSTMT vv_odbc_begin_statement(VvClient *client, VarveError *error);
void vv_odbc_end_statement(VvClient *client, SQLHSTMT statement);
/* Appends the rows of an executed statement, as VvSourceDriver.ask does. */
VvOk vv_odbc_read_answer(VvClient *client, SQLHSTMT statement, GPtrArray *rows, VarveError *error);
SQLWCHAR *vv_odbc_widen(const char *text);
/* Reports the diagnostics of the statement, or for NULL of the connection. Returns false. */
bool vv_odbc_fail(VvClient *client, VvFetchStage stage, SQLHSTMT statement, VarveError *error);

/* The members of VvSourceDriver that have files of their own. */
VvOk vv_odbc_ask(VvClient *client, const char *text, GPtrArray *rows, VarveError *error);
VvOk vv_odbc_fetch(const VvFetch *fetch);
GPtrArray *vv_odbc_list(VvClient *client, VvListing listing, const VvSourceRelation *of,
                        VarveError *error);

typedef struct {
    const VvFetch *fetch;
    SQLHSTMT statement;
    VvProduct product;
    bool is_in_utc;
} VvOdbcSession;

typedef struct {
    char *name;
    SQLSMALLINT sql_type, digits;
    SQLULEN size;
    VvResultType type;
    bool is_exact;   /* a number that is read as text, because a double could round it */
    bool is_instant; /* and not known to be in UTC, so that a value is wrong without an offset */
    bool is_money;
    bool is_respelled; /* by psqlODBC, and wanted as libpq gives it */
} VvOdbcColumn;

/* VvOdbcColumn, of the prepared or executed statement. NULL if the driver fails. */
GArray *vv_odbc_columns(const VvOdbcSession *session);
VvOk vv_odbc_spool_result(const VvOdbcSession *session, const GArray *columns);

#endif

#endif
