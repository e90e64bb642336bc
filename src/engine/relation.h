/* Shows rows that C makes to the embedded engine, as a table function with a name of its own. */
#ifndef VV_ENGINE_RELATION_H
#define VV_ENGINE_RELATION_H

#include "base/value.h"
#include "engine/engine.h"

/* The maker of the rows defines these: what there is to read, one reading of it, and one thread's
 * part in that. */
typedef struct VvLayout VvLayout;
typedef struct VvScan VvScan;
typedef struct VvCursor VvCursor;

typedef struct {
    const char *name;
    VvType type;
    bool is_small; /* an integer of 32 bits */
} VvRelationColumn;

typedef struct {
    /* False past the last column. */
    bool (*column)(const VvLayout *layout, size_t index, VvRelationColumn *column);
    int64_t (*guess_rows)(const VvLayout *layout);
    int64_t (*most_threads)(const VvLayout *layout);
    VvScan *(*new_scan)(const VvLayout *layout, VvMonitor *monitor);
    void (*free_scan)(VvScan *scan);
    /* For a statement that asks for these columns. One that needs none, such as count(*), may ask
     * for an index past the last, which this must replace by that of a 64-bit integer. */
    VvCursor *(*new_cursor)(const VvLayout *layout, size_t *columns, size_t count);
    void (*free_cursor)(VvCursor *cursor);
    /* Says how many rows are ready; 0 at the end. Ends the life of the cursor's earlier texts. */
    VvOk (*fill)(VvCursor *cursor, VvScan *scan, size_t *ready, VarveError *error);
    /* All values of the next ready row, or NULL on failure. */
    const VvValue *(*next)(VvCursor *cursor, VarveError *error);
    /* The place among all rows of the one that comes next, or that failed. */
    int64_t (*place)(const VvCursor *cursor);
} VvRowMaker;

typedef struct VvRelation VvRelation;

/* The layout must outlive the relation. A function that was registered in a transaction ends with
 * that transaction's rollback. */
VvRelation *vv_relation_new(VvEngine *engine, const VvRowMaker *maker, const VvLayout *layout,
                            VarveError *error);
void vv_relation_free(VvRelation *relation);

const char *vv_relation_sql(const VvRelation *relation);
/* False if a reading failed. Of several failures, gives the one nearest to the start. */
VvOk vv_relation_check(VvRelation *relation, VarveError *error);

#endif
