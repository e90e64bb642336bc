#include "cli/commands/definition.h"

static const TableStyle style = {
    .needs_rows = true,
    .empty_note = "the warehouse already matches the model",
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *plan = NULL;
    VarveStatus status = varve_apply(call->varve, call->options, &plan, error);
    return output_rows(call->output, status, plan, &style, error);
}

static const Flag flags[] = {DRY_RUN_FLAG, {0}};

static const Example examples[] = {
    {"See what an edit of varve.yml would change", "varve apply --dry-run"},
    {"Make the change", "varve apply"},
    {0},
};

const Command apply_command = {
    .name = "apply",
    .synonyms = VV_WORDS("migrate", "plan"),
    .arguments = "",
    .summary = "Bring the warehouse in line with varve.yml",
    .description = "Prints one row for each change. Existing versions stay as they are, and so do "
                   "tables that the file leaves out. A change of key or hash is refused, as is a "
                   "change of type that would lose a value.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
