#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS(NO_PART_IN_REPAIRS, "at", "rows", "rejected", "versions"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_rename(call->varve, call->arguments[0], call->arguments[1],
                                      call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {DRY_RUN_FLAG, {0}};

static const Example examples[] = {
    {"Give a table another name", "varve rename customer client"},
    {0},
};

const Command rename_command = {
    .name = "rename",
    .synonyms = VV_WORDS("mv", "move"),
    .arguments = "OLD NEW",
    .min_arguments = 2,
    .max_arguments = 2,
    .summary = "Give a table another name",
    .description =
        "Renames the table and its views. Its history, log, ids and snapshots stay as they are. "
        "First give it the new name in varve.yml, and in the views and derived tables there that "
        "read it. It is "
        "refused while a contract or a view made by hand reads the table.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
