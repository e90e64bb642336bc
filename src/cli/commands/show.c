#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *rows = NULL;
    VarveStatus status = varve_show(call->varve, call->arguments[0], call->options, &rows, error);
    return output_rows(call->output, status, rows, NULL, error);
}

static const Flag flags[] = {
    {VV_OPT_AT, "TIME",
     "An ISO 8601 time; a date alone means its midnight. Default: the current rows."},
    KNOWN_AT_FLAG,
    {VV_OPT_CONTRACT, "VERSION", "Show the table as that contract version publishes it."},
    {VV_OPT_RULES, "VERSION", "Apply that version's content rules. Default: the latest."},
    {VV_OPT_SNAPSHOT, "ID",
     "The rows of that snapshot, which fixes the times, contract and rules."},
    {VV_OPT_RESTATED, NULL,
     "With --snapshot: the same time, contract and rules, from what is known now."},
    PAGE_FLAGS,
    {0},
};

static const Example examples[] = {
    {"The current rows", "varve show customer"},
    {"The rows as they were on one day, saved as a file",
     "varve show customer --at 2024-01-03 --output customer.parquet"},
    {"The columns of contract version 1, under its own rules",
     "varve show agreement --contract 1 --rules 1"},
    {0},
};

const Command show_command = {
    .name = "show",
    .synonyms = VV_WORDS("cat", "export", "get", "view"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print a table's rows, now or at any time",
    .description = "Prints the table's own columns, in key order.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
