/* The columns of an ODBC statement: the type that each gets, and how its values must be read. */
#ifndef VV_READ_DATABASE_ODBC_COLUMNS_H
#define VV_READ_DATABASE_ODBC_COLUMNS_H

#include "read/database/driver.h"

#ifdef VARVE_SOURCE_ODBC

#include <sql.h>
#include <sqlext.h>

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

#endif
#endif
