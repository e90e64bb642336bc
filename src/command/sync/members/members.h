/* Which history each table of a source database goes to, and under which definition. */
#ifndef VV_COMMAND_SYNC_MEMBERS_MEMBERS_H
#define VV_COMMAND_SYNC_MEMBERS_MEMBERS_H

#include "command/sync/job/job.h"

typedef struct {
    char *name;                       /* of its history */
    const VvSourceRelation *relation; /* NULL if it has vanished */
    VvReadout readout;
    VvHeld notices;      /* of its last load, which are given once that has landed */
    VarveError *trouble; /* or NULL */
    bool is_left_out;    /* retired, or not asked for */

    /* Under `capture: log`. */
    bool is_followed;  /* so its readout is a snapshot at a position in the log */
    bool is_current;   /* it needs no reading */
    bool holds_log;    /* to go on without it would lose its changes */
    VvReadout changes; /* which are loaded first; without an extract if there are none */
} VvMember;

typedef struct {
    const VvJob *job;
    const VvDatabaseSource *source;
    bool has_no_schemas;  /* so its tables are qualified by the name of the database */
    GPtrArray *relations; /* VvSourceRelation */
    GPtrArray *all;       /* VvMember */

    /* Under `capture: log`: how far that was read, and the time of the last change. */
    char position[32];
    VvTime changed_at;
} VvMembers;

/* Inside a transaction. Fills `relations` and `all`, anew if it has them. A table that has
 * vanished, or whose name is taken, has its trouble already. Fails if there is none at all. */
VvOk vv_members_find(VvMembers *members, const VvDatabase *database, VarveError *error);
void vv_members_clear(VvMembers *members);
/* Whether the last load of its history came from this very table of this source. */
bool vv_member_is_incumbent(const VvMembers *members, const VvMember *member);
/* Refuses it if its name is that of another table's view, or the reverse. */
VvOk vv_member_check_name(const VvMembers *members, const VvMember *member, VarveError *error);
/* The one that is SCHEMA.TABLE in the source, or NULL. */
const VvMember *vv_members_by_origin(const VvMembers *members, const char *origin);
/* Takes what `error` holds, and clears it. */
void vv_member_blame(VvMember *member, VarveError *error);

/* catalog.c. The table to load with: as vv_request_table, with the catalog's key and references.
 * Once the member is read or has changes, with the types that the source has widened too. */
VvTable *vv_member_table(const VvMembers *members, const VvMember *member, VarveError *error);
/* Warns where that table keeps a key or a type that the source no longer has. */
void vv_member_warn_of_drift(const VvMembers *members, const VvMember *member,
                             const VvTable *table);
/* vv_deliver with that table. A widening that `apply` would not allow is a refusal. */
VvOk vv_member_deliver(const VvMembers *members, const VvMember *member, const VvOrder *order,
                       VvLoadOutcome *outcome, VarveError *error);

#endif
