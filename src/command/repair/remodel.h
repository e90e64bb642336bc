/* The definitions that a rebuild goes through. `wanted` is the model file's table. */
#ifndef VV_COMMAND_REPAIR_REMODEL_H
#define VV_COMMAND_REPAIR_REMODEL_H

#include "model/model.h"

/* First: `table` with the wanted types, and one type for columns that are to be merged. `apply`'s
 * conversion leads there. Appends a text to `changes` for each. */
VvTable *vv_remodel_types(const VvTable *table, const VvTable *wanted, GPtrArray *changes);
/* Then: the wanted table itself, with those columns merged and no former ones. */
VvTable *vv_remodel(const VvTable *table, const VvTable *wanted, GPtrArray *changes);

#endif
