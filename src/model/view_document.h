/* `views` in varve.yml. Private to src/model. */
#ifndef VV_MODEL_VIEW_DOCUMENT_H
#define VV_MODEL_VIEW_DOCUMENT_H

#include "model/model.h"
#include "model/node.h"

/* `node` may be NULL. */
VvOk vv_views_read(const VvNode *node, VvModel *model, VarveError *error);
/* NULL if there are none. */
VvNode *vv_views_write(const VvModel *model);

#endif
