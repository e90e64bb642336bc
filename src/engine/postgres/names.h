/* PostgreSQL cuts names at 63 bytes, so that long ones may collide. Varve shortens them first: the
 * start of the name, "_", and 16 hex digits of the whole name's SHA-256. */
#ifndef VV_ENGINE_POSTGRES_NAMES_H
#define VV_ENGINE_POSTGRES_NAMES_H

#include <glib.h>

/* A name that fits is unchanged. */
char *vv_pg_short_name(const char *name);
/* `sql` with every name shortened, also in the dollar-quoted body of a routine. Adds each name that
 * changed to `long_names`, under its short form. */
char *vv_pg_shorten_names(const char *sql, GHashTable *long_names);

#endif
