/* Brings a warehouse of an earlier format to VV_FORMAT. docs/architecture.md lists the formats. */
#ifndef VV_HISTORY_STORE_UPGRADE_H
#define VV_HISTORY_STORE_UPGRADE_H

#include "engine/engine.h"
#include "model/model.h"

/* Inside a transaction that holds the whole warehouse. Does nothing to one that is up to date. */
VvOk vv_upgrade(VvEngine *engine, VvModel *applied, VarveError *error);
/* Just the statements that change the layout. They can be run again, so printed SQL has them. */
VvOk vv_upgrade_layout(VvEngine *engine, VarveError *error);

#endif
