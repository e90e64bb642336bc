/* What the files of the styles share. */
#ifndef VV_PUBLISH_STYLES_PRIVATE_H
#define VV_PUBLISH_STYLES_PRIVATE_H

#include "publish/objects/objects.h"

/* query.c */

/* The scope must have the table, what is known, and `wanted_key`. The style's values are added.
 * With `last_only`, it has each key's last version. */
char *vv_style_query(const VvSql *sql, const VvTable *table, VvStyle style, bool last_only);
/* The same for all keys as they are known now, in a scope that has just the table. */
char *vv_style_object_query(const VvSql *sql, const VvTable *table, VvStyle style, bool last_only);

/* satellite.c; for T_vault as a table. */

/* Follows its creation. */
VvOk vv_satellite_identify(const VvSql *sql, VvObject object);
/* Whether the one that `replaced` made can go on, with at most some more columns. */
bool vv_satellite_can_stay(const VvEngine *engine, const VvTable *replaced, const VvTable *table);
/* Adds those. They stay empty until the next refresh. */
VvOk vv_satellite_widen(const VvSql *sql, VvObject object, const VvTable *replaced,
                        const VvTable *table);

#endif
