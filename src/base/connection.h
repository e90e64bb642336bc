/* URLs, ODBC's connection strings and paths: their passwords and their ${NAME}s. */
#ifndef VV_BASE_CONNECTION_H
#define VV_BASE_CONNECTION_H

#include "base/error.h"

/* Whether it is a PostgreSQL URL. */
bool vv_connection_is_url(const char *connection);
/* With *** for each password that is written out. A ${NAME} stays. */
char *vv_connection_redact(const char *connection);
/* The same for an address of files or else a path, which has none. Each value in the query of an
 * https:// address counts as a password. */
char *vv_location_redact(const char *location);
/* What messages and labels call such a location: it has neither password nor query. */
char *vv_location_shown(const char *location);
/* With the environment's value for each ${NAME}; one that stands for a password is escaped.
 * VARVE_USAGE for an unset name, an empty one in a part that says where to connect, a redacted
 * password, or one that would be taken for the host. */
char *vv_connection_expand(const char *connection, VarveError *error);
/* The same for what is a URL or else a path. A path that turns out relative starts at `folder`. */
char *vv_location_expand(const char *location, const char *folder, VarveError *error);
/* `message` without the passwords of the expanded connection. */
char *vv_connection_scrub(const char *expanded, const char *message);

#endif
