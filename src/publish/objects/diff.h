/* The difference between two definitions, line by line. */
#ifndef VV_PUBLISH_OBJECTS_DIFF_H
#define VV_PUBLISH_OBJECTS_DIFF_H

#include "base/rows.h"

/* Every line of both, in order, as the rows change (added, removed, kept), old_line, new_line and
 * text. As many as possible are kept; a comma at a line's end is no difference. */
VarveRows *vv_lines_diff(const GPtrArray *old_lines, const GPtrArray *new_lines);

#endif
