/* The result of an executed ODBC statement, and what the ODBC files share. */
#ifndef VV_READ_DATABASE_ODBC_ROWS_H
#define VV_READ_DATABASE_ODBC_ROWS_H

#include "read/database/driver.h"

#ifdef VARVE_SOURCE_ODBC

#include <sql.h>
#include <sqlext.h>

typedef struct {
    char *name;
    SQLSMALLINT sql_type, digits;
    SQLULEN size;
} VvOdbcColumn;

/* `number` counts from 1. The caller frees the name. */
bool vv_odbc_describe(SQLHSTMT statement, SQLUSMALLINT number, VvOdbcColumn *column);
/* `is_mysql`: columns of the type TIMESTAMP are instants, shown in the session's zone, UTC. */
bool vv_odbc_spool_result(const VvFetch *fetch, SQLHSTMT statement, bool is_mysql);
/* Reports the handle's diagnostics. Returns false. */
bool vv_odbc_fail(const VvFetch *fetch, VvFetchStage stage, SQLSMALLINT kind, SQLHANDLE handle);

#endif
#endif
