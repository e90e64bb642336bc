/* The warehouse's tables, views and functions: creates, replaces and drops those that users read,
 * and keeps the history of all definitions in varve_meta.objects. */
#ifndef VV_PUBLISH_OBJECTS_OBJECTS_H
#define VV_PUBLISH_OBJECTS_OBJECTS_H

#include "history/dependants/dependants.h"
#include "model/model.h"

/* The writes run inside a transaction. Where the engine ties objects to what they read, their
 * grants and dependants are kept. */

/* Makes the object from the query `body`, in a schema that exists. Without `replaces`, one of that
 * name is an error. A function takes the other inputs of replace/create_function from the scope. */
VvOk vv_object_create(const VvSql *sql, VvObject object, const char *body, bool replaces);
/* Succeeds if there is no such object. */
VvOk vv_object_drop(const VvSql *sql, VvObject object);
/* Where the engine has such ties: gives it another name in its schema. */
VvOk vv_object_rename(const VvSql *sql, VvObject object, const char *new_name);
/* Before a view of a table is replaced: renames its columns from those of the definition `applied`
 * to those of `table`, so that what depends on it follows. */
VvOk vv_object_follow_names(const VvSql *sql, VvObject view, const VvTable *applied,
                            const VvTable *table);
/* After a failure of these: true for an interrupt, or a refusal that has its own hint. */
bool vv_object_failure_is_explained(const VvSql *sql);
/* Says of any other failure that the object cannot be created. Returns false. */
bool vv_object_explain_failure(const VvSql *sql, VvObject object, const char *hint);

/* Adds a version for each object that differs from its last one, inside the caller's transaction.
 * Listing DuckDB's macros costs as much as a quarter of a small load, so with `in_haste` they are
 * looked at only if something else has changed, and on a shared server only some of
 * others' objects are. `is_owed` if earlier commits went without it. */
VvOk vv_objects_record(VvEngine *engine, bool in_haste, bool is_owed, VarveError *error);

/* Each object's latest version. */
VarveRows *vv_objects_list(VvEngine *engine, VarveError *error);
/* `name` is SCHEMA.NAME, also in SQL's quotes, or a name that only one schema has. */
VarveRows *vv_objects_versions(VvEngine *engine, const char *name, VarveError *error);
/* The rows change, old_line, new_line and text. Version 0, like a drop, has no lines. */
VarveRows *vv_objects_diff(VvEngine *engine, const char *name, int64_t from, int64_t to,
                           VarveError *error);

#endif
