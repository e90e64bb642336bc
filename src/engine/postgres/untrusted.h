/* Looks at a user's SQL before it runs. */
#ifndef VV_ENGINE_POSTGRES_UNTRUSTED_H
#define VV_ENGINE_POSTGRES_UNTRUSTED_H

#include "engine/postgres/connection.h"

/* The server parses and binds `sql` without running it, and refuses several statements. */
PGresult *vv_pg_describe(VvPg *pg, const char *sql, VarveError *error);
/* `sql`, or a query around it that gives its arrays and records as JSON. Fails unless `shape`, its
 * description, is that of a query. */
char *vv_pg_runnable(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error);
/* Says that a query may only read. Returns false. */
bool vv_pg_refuse_statement(VarveError *error);

#endif
