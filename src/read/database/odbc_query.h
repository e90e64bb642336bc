/* Puts a source's query to an open ODBC connection. */
#ifndef VV_READ_DATABASE_ODBC_QUERY_H
#define VV_READ_DATABASE_ODBC_QUERY_H

#include "read/database/odbc_rows.h"

#ifdef VARVE_SOURCE_ODBC

/* Settles the session, runs the query and spools its result. `quote` surrounds a name. */
VvOk vv_odbc_query(VvOdbcSession *session, const char *quote);

#endif
#endif
