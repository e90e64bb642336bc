/* Help pages, made from the commands' definitions. */
#ifndef VV_CLI_HELP_H
#define VV_CLI_HELP_H

#include "cli/command.h"

/* The page of `command`, or the general one for NULL. Release it with g_free. */
char *help_page(const Command *command);

#endif
