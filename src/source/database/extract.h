/* Reading one query over an open connection. */
#ifndef VV_SOURCE_DATABASE_EXTRACT_H
#define VV_SOURCE_DATABASE_EXTRACT_H

#include "source/database/driver.h"

/* Gives a new extract the query's result, as vv_extract_run describes it. `fetch` has a table and
 * no spool, and its `from` is the standing watermark. */
VvOk vv_extract_fill(VvExtract *extract, VvFetch fetch, VvOptions read);
/* Gives it the query's fields, and no rows. */
VvOk vv_extract_describe(VvExtract *extract, VvClient *client, const char *query,
                         VarveError *error);

/* Sets *from to the watermark's `value` less the table's lookback; to NULL, for every row, if there
 * is no value. VARVE_USAGE, with or without one, if `field` is nothing to look back on. */
VvOk vv_look_back(const VvTable *table, const VvResultField *field, const char *value, char **from,
                  VarveError *error);

#endif
