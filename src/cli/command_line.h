/* Reads the command line against the commands' definitions. Flags may stand anywhere, as
 * `--name value` or `--name=value`. `-`, negative numbers and everything after `--`
 * are arguments. */
#ifndef VV_CLI_COMMAND_LINE_H
#define VV_CLI_COMMAND_LINE_H

#include "cli/commands/commands.h"

typedef enum { REQUEST_RUN, REQUEST_HELP, REQUEST_VERSION } Request;

/* The lists are NULL-terminated and borrow their strings from argv and the definitions. The three
 * lists of options hold name, value pairs. */
typedef struct {
    Request request;
    const Command *command; /* NULL for the version and the general help */
    GPtrArray *arguments;
    GPtrArray *command_options;
    GPtrArray *warehouse_options;
    GPtrArray *output_options;
} CommandLine;

/* `words` is argv without the program's name. Clear `line` whatever the outcome. */
VvOk command_line_parse(CommandLine *line, const char *const *words, VarveError *error);
void command_line_clear(CommandLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)

/* One of the lists above, as varve.h takes it. */
const char *const *as_words(const GPtrArray *list);

#endif
