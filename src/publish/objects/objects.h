/* The history of the definitions in the warehouse, kept in varve_meta.objects. */
#ifndef VV_PUBLISH_OBJECTS_OBJECTS_H
#define VV_PUBLISH_OBJECTS_OBJECTS_H

#include "engine/engine.h"

/* Adds a version for each object that differs from its last one, inside the caller's transaction.
 * Listing DuckDB's macros costs as much as a quarter of a small load, so with `in_haste` they are
 * looked at only if something else has changed. */
VvOk vv_objects_record(VvEngine *engine, bool in_haste, VarveError *error);

/* Each object's latest version. */
VarveRows *vv_objects_list(VvEngine *engine, VarveError *error);
/* `name` is SCHEMA.NAME, or a name that only one schema has. */
VarveRows *vv_objects_versions(VvEngine *engine, const char *name, VarveError *error);
/* The rows of vv_lines_diff. Version 0, like a drop, has no lines. */
VarveRows *vv_objects_diff(VvEngine *engine, const char *name, int64_t from, int64_t to,
                           VarveError *error);

#endif
