/* What a source database's catalog says of its tables, and the snapshot in which it holds. */
#ifndef VV_SOURCE_DATABASE_CATALOG_H
#define VV_SOURCE_DATABASE_CATALOG_H

#include "source/database/driver.h"

typedef enum {
    VV_PLAIN_TABLE,
    VV_PARTITIONED_TABLE,
    VV_LOOSE_TABLE, /* its engine has no transactions */
    VV_PLAIN_VIEW,
    VV_MATERIALIZED_VIEW
} VvRelationKind;

/* Every VvSourceRelation is the start of one of these. */
typedef struct {
    VvSourceRelation relation;
    char *given_schema; /* empty if the product has none */
    VvRelationKind kind;
    char *identity;       /* differs if another table has taken the name */
    bool is_denied;       /* the catalog says that the user may not read it */
    bool is_locked;       /* since before the snapshot */
    GPtrArray *invisible; /* the columns that * leaves out */
    GPtrArray *json;      /* those that psqlODBC would take for text */
    GPtrArray *arrays;
    GPtrArray *columns; /* all of them in order, if it has arrays */
} VvEntry;

/* VvEntry: those that the source selects, in order, as yet without keys and references. */
GPtrArray *vv_catalog_list(VvClient *client, const VvDatabaseSource *source, VarveError *error);
/* Adds their keys, references and notable columns. */
VvOk vv_catalog_complete(VvClient *client, GPtrArray *entries, VarveError *error);
/* Gives the scope what source/relation takes. */
void vv_entry_describe(const VvEntry *entry, const VvClient *client, VvScope *scope);

/* An array is read as JSON into a json column, which under `json: native` a new one becomes. */
bool vv_array_is_read_as_json(const VvTable *table, const char *array);
/* The connection that holds its snapshot. */
VvClient *vv_database_client(const VvDatabase *database);

/* Takes the snapshot, and lists its entries. *time is when. `exporter` may be NULL. */
GPtrArray *vv_snapshot_take(VvClient *client, const VvDatabaseSource *source,
                            const VvExporter *exporter, VvTime *time, VarveError *error);
/* After reading an entry: fails if the rows were not those of the snapshot. */
VvOk vv_snapshot_confirm(VvClient *client, const VvEntry *entry, VarveError *error);
/* Makes the snapshot usable again, however a statement has ended. Fails if it is gone. */
VvOk vv_snapshot_resume(VvClient *client, VarveError *error);

#endif
