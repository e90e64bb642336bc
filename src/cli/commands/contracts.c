#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    const TableStyle style = {
        .hidden = VV_WORDS("identity"), .needs_rows = true, .empty_note = "there are no contracts"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_contracts(call->varve, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Example examples[] = {
    {"What each version publishes", "varve contracts"},
    {0},
};

const Command contracts_command = {
    .name = "contracts",
    .arguments = "",
    .summary = "List each contract version's columns and rules",
    .description = "Prints one row for each column and rule of each table in each applied version, "
                   "with the rules that it inherits from earlier versions. The formats other than "
                   "table add `identity`, which is the same for all names of one column.",
    .examples = examples,
    .run = run,
};
