/* The names and types of a result's columns, for Arrow. It is a reference-counted box. */
#ifndef VV_ENGINE_ARROW_HEADING_H
#define VV_ENGINE_ARROW_HEADING_H

#include "base/rows.h"

typedef struct VvArrowHeading VvArrowHeading;

/* The names are those of `named`, and the types those of `typed`. */
VvArrowHeading *vv_arrow_heading_new(const VarveRows *named, const VarveRows *typed);
void vv_arrow_heading_release(VvArrowHeading *heading);
/* The schema keeps the heading. */
void vv_arrow_heading_export(VvArrowHeading *heading, struct ArrowSchema *schema);

#endif
