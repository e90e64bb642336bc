/* The server's types and texts as varve's. */
#ifndef VV_ENGINE_POSTGRES_VALUES_H
#define VV_ENGINE_POSTGRES_VALUES_H

#include <libpq-fe.h>

#include "base/rows.h"

/* A NUMERIC without bounds, or with bounds that no decimal has, gets the precision 0. */
VvType vv_pg_column_type(const PGresult *result, int column);
/* False for a type that may be an array or a record. */
bool vv_pg_is_plain_type(Oid type);
/* A cell of the first row, as varve_rows_text promises. It lies in the result or in `buffer`. */
VvCell vv_pg_cell(const PGresult *result, int column, GString *buffer);

#endif
