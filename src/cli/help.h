/* Help pages, made from the commands' definitions. */
#ifndef VV_CLI_HELP_H
#define VV_CLI_HELP_H

#include "cli/commands/commands.h"

/* The page of `command`, or the general one for NULL. Release it with g_free. */
char *help_page(const Command *command);
/* A flag with its value's name, and what it does with its choices. */
char *help_flag_term(const Flag *flag);
char *help_flag_text(const Flag *flag);

#define HELP_EXIT_STATUSES                                                                         \
    "0 done, 1 failure, 2 wrong usage or model, 3 input refused, 130 or 143 stopped by SIGINT or " \
    "SIGTERM."

#endif
