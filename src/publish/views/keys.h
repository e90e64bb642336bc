/* The views of keys: a table's T_keys, and Yres's SurrogateKeys over all tables that ask for it. */
#ifndef VV_PUBLISH_VIEWS_KEYS_H
#define VV_PUBLISH_VIEWS_KEYS_H

#include "engine/sql.h"
#include "model/model.h"

/* `sql` has the table's scope. */
char *vv_keys_query(const VvSql *sql, const VvTable *table);
/* Takes the table's part of SurrogateKeys from the definition `applied` (may be NULL) to `table`.
 * The other parts follow the catalogue. Runs no statement if this one stays the same. */
VvOk vv_surrogates_follow(const VvSql *sql, const VvTable *applied, const VvTable *table);

#endif
