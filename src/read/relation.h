/* Shows a layout's rows to the embedded DuckDB, as a table function with a name of its own. */
#ifndef VV_READ_RELATION_H
#define VV_READ_RELATION_H

#include "engine/engine.h"
#include "read/columns/columns.h"

typedef struct VvRelation VvRelation;

/* The layout must outlive the relation. A function that was registered in a transaction ends with
 * that transaction's rollback. */
VvRelation *vv_relation_new(VvEngine *engine, const VvLayout *layout, VarveError *error);
void vv_relation_free(VvRelation *relation);

const char *vv_relation_sql(const VvRelation *relation);
/* False if a reading failed. Of several failures, gives the one nearest to the start. */
VvOk vv_relation_check(VvRelation *relation, VarveError *error);

#endif
