/* Commands are data. To add one, define it in NAME.c, declare it in definition.h and list it in
 * commands.c: parsing, help, suggestions and docs/reference/commands.md all follow from the
 * definition. */
#ifndef VV_CLI_COMMANDS_COMMANDS_H
#define VV_CLI_COMMANDS_COMMANDS_H

#include "cli/output/output.h"

/* Lists of flags and of examples end with {0}. */
typedef struct {
    VvOption option;
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
} Flag;

typedef struct {
    const char *purpose;
    const char *line;
} Example;

/* What a command runs with. */
typedef struct {
    Varve *varve;
    const char *const *arguments; /* NULL-terminated; their number has been checked */
    VvOptions options;            /* the command's own flags, as varve.h takes them */
    Output *output;
    VvOptions warehouse_options; /* to open more handles with */
} Call;

typedef struct {
    const char *name;
    const char *const *synonyms; /* other tools' words for it, to suggest it by */
    const char *arguments;
    int min_arguments;
    int max_arguments;
    const char *summary;
    const char *description;
    const Flag *flags;
    const Example *examples;
    OutputKind prints;
    VarveStatus (*run)(const Call *call, VarveError *error);
} Command;

/* In the order of the help; NULL-terminated. */
extern const Command *const all_commands[];

extern const Flag warehouse_flags[]; /* go to varve_open */
extern const Flag program_flags[];   /* answered without running a command */

/* The command called `name`, or NULL and a usage error that suggests the nearest. */
const Command *command_find(const char *name, VarveError *error);
/* The flags that steer where and how a command of this kind prints. */
const Flag *output_flags(OutputKind kind);
/* What may be typed as its value; NULL for anything. */
const char *const *flag_choices(const Flag *flag);
/* `flags` may be NULL. */
const Flag *flag_find(const Flag *flags, const char *name);

#endif
