/* The result of an executed ODBC statement, and what the ODBC files share. */
#ifndef VV_READ_DATABASE_ODBC_ROWS_H
#define VV_READ_DATABASE_ODBC_ROWS_H

#include "read/database/odbc_columns.h"

#ifdef VARVE_SOURCE_ODBC

VvOk vv_odbc_spool_result(const VvOdbcSession *session, const GArray *columns);
SQLWCHAR *vv_odbc_widen(const char *text);
/* Reports the handle's diagnostics. Returns false. */
bool vv_odbc_fail(const VvFetch *fetch, VvFetchStage stage, SQLSMALLINT kind, SQLHANDLE handle);

#endif
#endif
