/* A part of a result: searched, sorted and cut by the engine. */
#ifndef VV_PUBLISH_PAGE_H
#define VV_PUBLISH_PAGE_H

#include "base/options.h"
#include "engine/engine.h"

/* For the lists of known options. */
#define VV_PAGE_OPTIONS "search", "sort", "descending", "limit", "offset", "count"

bool vv_page_is_wanted(VvOptions options);
/* The rows of the unordered `query` that the options ask for, or their number. They are in the
 * order of `order`, names of its columns, where "sort" leaves that open. */
VarveRows *vv_page_rows(VvEngine *engine, const char *query, const GPtrArray *order,
                        VvOptions options, VarveError *error);

#endif
