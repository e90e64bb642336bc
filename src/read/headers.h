/* Matches the headers of a delivery's files to a table's columns, as vv_input_bind describes. */
#ifndef VV_READ_HEADERS_H
#define VV_READ_HEADERS_H

#include "read/format.h"
#include "read/input.h"

/* Returns, for each VvPart, a GPtrArray with the VvColumn of each field of its header. */
GPtrArray *vv_headers_match(const GPtrArray *parts, const VvBinding *binding, VvMonitor *monitor,
                            VarveError *error);
/* The field that holds `column` in one of those arrays, or -1. */
int vv_match_find(GPtrArray *match, const VvColumn *column);
/* Whether any of the parts has `column`. */
bool vv_matches_have(const GPtrArray *matches, const VvColumn *column);

#endif
