#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS(NO_PART_IN_REPAIRS, "at", "source", "versions"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_drop(call->varve, call->arguments[0], call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {YES_FLAG, DRY_RUN_FLAG, {0}};

static const Example examples[] = {
    {"See what would go", "varve drop customer --dry-run"},
    {"Drop it", "varve drop customer --yes"},
    {0},
};

const Command drop_command = {
    .name = "drop",
    .synonyms = VV_WORDS("destroy", "truncate"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Remove a table and its history",
    .description = "Removes the table with its history, log and views, also from the bytes of a "
                   "DuckDB file. The name is free again. It is refused while a snapshot, contract, "
                   "view or derived table reads the table, or varve.yml would bring it back.\n"
                   "`rows` counts the versions that went, and `rejected` the rejected rows. If the "
                   "command is cut off, run it again.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
