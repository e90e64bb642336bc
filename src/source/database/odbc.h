/* The result of an ODBC statement: the type that each column gets, and how its values are read. */
#ifndef VV_SOURCE_DATABASE_ODBC_H
#define VV_SOURCE_DATABASE_ODBC_H

#include "source/database/driver.h"

#ifdef VARVE_SOURCE_ODBC

#include <sql.h>
#include <sqlext.h>

enum { VV_ODBC_DECIMAL_DIGITS = 38 }; /* the most that a decimal has */

/* MySQL stands for MariaDB too. */
typedef enum { VV_ODBC_OTHER, VV_ODBC_MYSQL, VV_ODBC_POSTGRESQL } VvOdbcProduct;

typedef struct {
    const VvFetch *fetch;
    SQLHSTMT statement;
    VvOdbcProduct product;
    bool is_in_utc; /* asked only of MySQL */
} VvOdbcSession;

typedef struct {
    char *name;
    SQLSMALLINT sql_type, digits;
    SQLULEN size;
    VvResultType type;
    bool is_exact;   /* a number that is read as text, because a double could round it */
    bool is_instant; /* and not known to be in UTC, so that a value is wrong without an offset */
    bool is_money;
} VvOdbcColumn;

/* VvOdbcColumn, of the prepared or executed statement. NULL if the driver fails. */
GArray *vv_odbc_columns(const VvOdbcSession *session);
VvOk vv_odbc_spool_result(const VvOdbcSession *session, const GArray *columns);
SQLWCHAR *vv_odbc_widen(const char *text);
/* Reports the handle's diagnostics. Returns false. */
bool vv_odbc_fail(const VvFetch *fetch, VvFetchStage stage, SQLSMALLINT kind, SQLHANDLE handle);

#endif

#endif
