#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    static const TableStyle style = {.needs_rows = true, .empty_note = "no errors"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_errors(call->varve, call->arguments[0], call->options, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Flag flags[] = {PAGE_FLAGS, {0}};

static const Example examples[] = {
    {"What was set aside, and why", "varve errors customer"},
    {0},
};

const Command errors_command = {
    .name = "errors",
    .synonyms = VV_WORDS("rejects", "rejected"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print rejected rows and failed checks",
    .description = "Prints the table's errors view: the rows that loads set aside, and the current "
                   "rows that fail a check.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
