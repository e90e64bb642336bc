/* PostgreSQL's types as varve's, for warehouses and for sources. It needs no libpq. */
#ifndef VV_BASE_PG_TYPES_H
#define VV_BASE_PG_TYPES_H

#include "base/type.h"

/* From a result's OID and modifier. A NUMERIC without bounds, or with bounds that no decimal has,
 * gets the precision 0. */
VvType vv_pg_type(unsigned oid, int modifier);
bool vv_pg_is_instant(unsigned oid);
/* False for a type that may be an array or a record. */
bool vv_pg_is_plain_type(unsigned oid);
/* Whether the SQLSTATE is that of a lock that timed out, or of a deadlock. */
bool vv_pg_is_contention(const char *state);

#endif
