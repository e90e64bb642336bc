#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    static const TableStyle style = {.needs_rows = true, .empty_note = "no delivery stands"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_times(call->varve, call->arguments[0], call->options, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Flag flags[] = {
    KNOWN_AT_FLAG,
    {VV_OPT_SAMPLE, "N", "Only the first time and this many more, spread evenly up to the last."},
    {0},
};

static const Example examples[] = {
    {"The times that are worth giving to --at", "varve times customer"},
    {0},
};

const Command times_command = {
    .name = "times",
    .synonyms = VV_WORDS("dates", "deliveries"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "List the times at which a table may have changed",
    .description =
        "Prints the time of each delivery and batch that stands, and of each change that "
        "a row dated itself. `place` counts them from 1.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
