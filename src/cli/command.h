/* Commands are data. To add one, define it in commands/NAME.c, declare it here and list it in
 * command.c: parsing, help, suggestions and docs/commands.md all follow from the definition. */
#ifndef VV_CLI_COMMAND_H
#define VV_CLI_COMMAND_H

#include "cli/output.h"

/* A NULL-terminated list of strings. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { ANY_NUMBER = G_MAXINT };

/* Lists of flags and of examples end with {0}. */
typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
    const char *const *choices; /* the values allowed; NULL for any */
} Flag;

typedef struct {
    const char *purpose;
    const char *line;
} Example;

/* What a command runs with. */
typedef struct {
    Varve *varve;
    const char *const *arguments; /* NULL-terminated; their number has been checked */
    const char *const *options;   /* the command's own flags, as varve.h takes them */
    Output *output;
    const char *const *warehouse_options; /* to open more handles with */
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

extern const Command load_command, show_command, history_command, changes_command, log_command,
    undo_command, erase_command, verify_command, import_command, query_command, model_command,
    apply_command, init_command, snapshot_command, objects_command, sql_command, tables_command,
    contracts_command, errors_command, serve_command;

/* In the order of the help; NULL-terminated. */
extern const Command *const all_commands[];

extern const Flag warehouse_flags[]; /* go to varve_open */
extern const Flag program_flags[];   /* answered without running a command */

/* The command called `name`, or NULL and a usage error that suggests the nearest. */
const Command *command_find(const char *name, VarveError *error);
/* As output_rows, for a command that writes. After a dry run it says that nothing was written. */
VarveStatus command_report(const Call *call, VarveStatus status, VarveRows *rows,
                           const TableStyle *style, VarveError *error);
/* The flags that steer where and how a command of this kind prints. */
const Flag *output_flags(OutputKind kind);
/* `flags` may be NULL. */
const Flag *flag_find(const Flag *flags, const char *name);

#endif
