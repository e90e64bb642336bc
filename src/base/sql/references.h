/* What a query in the SQL of PostgreSQL or Trino reaches for, judged by its words alone. */
#ifndef VV_BASE_SQL_REFERENCES_H
#define VV_BASE_SQL_REFERENCES_H

#include "base/rows.h"

/* Rows of a kind and a name, as sql/dialects/duckdb/contracts/references.sql gives them:
 *   function   a call, in lower case
 *   table      a table without a schema that is no WITH query
 *   outside    any other table, or a function of some schema
 *   unstable   a keyword for the clock, the session or a sample */
VarveRows *vv_sql_references(const char *query);

#endif
