/* What separates an applied table from the one that varve.yml wants. */
#ifndef VV_MODEL_DIFFERENCE_DIFFERENCE_H
#define VV_MODEL_DIFFERENCE_DIFFERENCE_H

#include "model/model.h"

typedef enum {
    VV_ADDITION,    /* a new table, column or alias: `load` applies it by itself */
    VV_NEEDS_APPLY, /* any other change that history survives */
    VV_IMPOSSIBLE   /* such as another key or hash, once the table has had a load */
} VvChangeKind;

typedef struct {
    VvChangeKind kind;
    char *column; /* NULL for the table itself */
    char *what;   /* "type: text -> integer" */
    char *why;    /* for VV_IMPOSSIBLE the reason and the way out, else NULL */
} VvChange;

/* Returns the table as it would be applied, settled, and appends a VvChange for each difference.
 * `applied` is NULL for a new table. A stored column that `wanted` leaves out stays, with its type,
 * and its other settings return to their defaults. A wanted column whose alias names an applied
 * one is that column, renamed. A wanted table without a key keeps the applied key. */
VvTable *vv_table_reconcile(const VvTable *applied, const VvTable *wanted, GPtrArray *changes);
/* An empty array that owns its VvChange items. */
GPtrArray *vv_changes_new(void);

#endif
