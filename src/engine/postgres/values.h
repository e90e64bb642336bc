/* The server's types and texts as varve's. */
#ifndef VV_ENGINE_POSTGRES_VALUES_H
#define VV_ENGINE_POSTGRES_VALUES_H

#include <libpq-fe.h>

#include "base/pg_types.h"
#include "base/rows.h"

VvType vv_pg_column_type(const PGresult *result, int column);
/* A cell of the first row, as varve_rows_text promises. It lies in the result or in `buffer`. */
VvCell vv_pg_cell(const PGresult *result, int column, GString *buffer);

#endif
