/* Decides which columns a file may lack, by its table or its contract, and explains the others. */
#ifndef VV_READ_COLUMNS_MISSING_H
#define VV_READ_COLUMNS_MISSING_H

#include "read/columns/columns.h"

/* The field that holds `column`, or -1. */
int vv_match_find(const VvMatch *match, const VvColumn *column);
/* How the column steers this load, such as "time column"; NULL if it does not. */
const char *vv_steering_role(const VvBinding *binding, const VvColumn *column);
bool vv_is_filled_by_entity(const VvBinding *binding, const VvColumn *column);

/* Holds a header to the contract version that it was delivered under. `match` has the column of
 * each of the part's fields. VARVE_REFUSED names what is missing and what is unexpected. */
VvOk vv_check_contract_terms(const VvPart *part, const GPtrArray *match, const VvBinding *binding,
                             VarveError *error);
/* Call it with the table settled, before `since_load` of the new columns is set. `matches` are
 * those of vv_headers_match, and get their `shortfall`. */
VvOk vv_check_missing_columns(const GPtrArray *parts, const GPtrArray *matches,
                              const VvBinding *binding, VvMonitor *monitor, VarveError *error);

#endif
