/* Everything on standard error: errors, warnings, notes and the progress bar. Thread-safe. */
#ifndef VV_CLI_CONSOLE_H
#define VV_CLI_CONSOLE_H

#include "varve.h"

/* Shows the notices and progress of `varve`. The bar appears only on a terminal, and only once the
 * work has lasted long enough to wonder about. */
void console_follow(Varve *varve);
/* Erases the bar for good. Call it before printing results. */
void console_end_progress(void);

void console_error(const VarveError *error);
void console_note(const char *message);

#endif
