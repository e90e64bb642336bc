/* The rows with which a writing call tells what it logged. */
#ifndef VV_COMMAND_REPORT_H
#define VV_COMMAND_REPORT_H

#include "engine/engine.h"

/* Appends the log's row of `load` to *report, which is made if it is NULL. */
VvOk vv_report_add(VarveRows **report, VvEngine *engine, int64_t load, VarveError *error);

#endif
