/* Which of a table's columns something else depends on. */
#ifndef VV_PUBLISH_READERS_H
#define VV_PUBLISH_READERS_H

#include "engine/engine.h"
#include "model/model.h"

/* The withdrawn columns of `table` that a check, contract or view of either model may name, or a
 * view that was made by hand. It errs on the side of too many. The caller frees the array. */
GPtrArray *vv_readers_find_needed(VvEngine *engine, const VvTable *table, const VvModel *applied,
                                  const VvModel *wanted, VarveError *error);

#endif
