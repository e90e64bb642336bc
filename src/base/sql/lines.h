/* Makes two SQL definitions comparable by eye. An engine may store each as one long line. */
#ifndef VV_BASE_SQL_LINES_H
#define VV_BASE_SQL_LINES_H

#include "base/rows.h"

/* Indented lines, one for each column and clause. Only white space outside quotes changes, and the
 * final semicolon goes. NULL has no lines. */
GPtrArray *vv_definition_lines(const char *definition);

/* Every line of both, in order, as the rows change (added, removed, kept), old_line, new_line and
 * text. As many as possible are kept; a comma at a line's end is no difference. */
VarveRows *vv_lines_diff(const GPtrArray *old_lines, const GPtrArray *new_lines);

#endif
