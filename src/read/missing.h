/* Decides which columns a file may lack, and explains the others. */
#ifndef VV_READ_MISSING_H
#define VV_READ_MISSING_H

#include "read/input.h"

/* Call it with the table settled, before `since_load` of the new columns is set. `matches` are
 * those of vv_headers_match. */
VvOk vv_check_missing_columns(const GPtrArray *parts, const GPtrArray *matches,
                              const VvBinding *binding, VvMonitor *monitor, VarveError *error);
/* How the column steers this load, such as "time column"; NULL if it does not. */
const char *vv_steering_role(const VvBinding *binding, const VvColumn *column);
bool vv_is_filled_by_entity(const VvBinding *binding, const VvColumn *column);

/* For a message: quoted, and cut short if there are many. */
char *vv_list_names(const GPtrArray *names);

#endif
