/* Which history each table of a source database goes to, and under which definition. */
#ifndef VV_COMMAND_SYNC_MEMBERS_H
#define VV_COMMAND_SYNC_MEMBERS_H

#include "command/sync/job.h"

typedef struct {
    char *name;                       /* of its history */
    const VvSourceRelation *relation; /* NULL if it has vanished */
    VvReadout readout;
    VvHeld notices;      /* of its last load, which are given once that has landed */
    VarveError *trouble; /* or NULL */
    bool is_left_out;    /* retired, or not asked for */
} VvMember;

typedef struct {
    const VvJob *job;
    const VvDatabaseSource *source;
    GPtrArray *all; /* VvMember */
} VvMembers;

/* Inside a transaction. `relations` are VvSourceRelation items, and must outlive the result. A
 * table that has vanished, or whose name is taken, has its trouble already. */
GPtrArray *vv_members_find(const VvJob *job, const VvDatabaseSource *source,
                           const GPtrArray *relations);
/* The one that is SCHEMA.TABLE in the source, or NULL. */
const VvMember *vv_members_by_origin(const VvMembers *members, const char *origin);
/* Takes what `error` holds, and clears it. */
void vv_member_blame(VvMember *member, VarveError *error);

/* catalog.c. The table to load with: as vv_request_table, with the catalog's key and references.
 * Once the member is read, with the types that the source has widened too. */
VvTable *vv_member_table(const VvMembers *members, const VvMember *member, VarveError *error);

#endif
