/* Creates, replaces and drops what users read, inside a transaction. Where the engine ties objects
 * to what they read, their grants and dependants are kept: see history/store/dependants.h. */
#ifndef VV_PUBLISH_REPLACE_H
#define VV_PUBLISH_REPLACE_H

#include "history/store/dependants.h"

/* Makes the view from the query {{body}}, in a schema that exists. Without `replaces`, an object of
 * that name is an error. Sets {{object}} in the scope, as the others do. */
VvOk vv_replace_view(const VvSql *sql, const char *schema, const char *name, bool replaces);
/* The same for a table, and for a table function with the values of views/create_function.sql. */
VvOk vv_replace_table(const VvSql *sql, const char *schema, const char *name, bool replaces);
VvOk vv_replace_function(const VvSql *sql, const char *schema, const char *name, bool replaces);

/* Each succeeds if there is no such object. */
VvOk vv_drop_view(const VvSql *sql, const char *schema, const char *name);
VvOk vv_drop_table(const VvSql *sql, const char *schema, const char *name);
VvOk vv_drop_function(const VvSql *sql, const char *schema, const char *name);

/* After a failure here: false if it was an interrupt, or a refusal that has its own hint. */
bool vv_replace_failed_unexplained(const VvSql *sql);

#endif
