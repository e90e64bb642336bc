/* The first SIGINT or SIGTERM asks the running call to roll back. A second one ends the process at
 * once, which is safe too: the engine drops an open transaction. */
#ifndef VV_CLI_SIGNALS_H
#define VV_CLI_SIGNALS_H

#include "base/error.h"

/* Also makes a closed pipe and a file size limit show as failed writes instead of killing. */
void signals_install(void);
/* The handle to interrupt. Pass NULL before closing it. */
void signals_watch(Varve *varve);
/* The signal that asked to stop, or 0. */
int signals_received(void);
/* False, with an error, once a signal has asked to stop. */
VvOk signals_check(VarveError *error);

#endif
