/* Faults on purpose, for tests. VARVE_FAULT=N fails the process's Nth step, N:kill kills it
 * there, and N:stop stops it until SIGCONT. A step is a statement, or a part of a commit that can
 * fail by itself. */
#ifndef VV_BASE_FAULT_H
#define VV_BASE_FAULT_H

#include "base/error.h"

/* Counts a step. False, with the error set, if it is the one to fail. */
VvOk vv_step(VarveError *error);

#endif
