#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *findings = NULL;
    VarveStatus status = varve_verify(call->varve, call->arguments[0], &findings, error);
    return output_findings(call->output, status, findings, error);
}

static const Example examples[] = {
    {"Check one table", "varve verify customer"},
    {"Check the whole warehouse and keep the findings", "varve verify --output findings.csv"},
    {0},
};

const Command verify_command = {
    .name = "verify",
    .synonyms = VV_WORDS("check", "fsck", "validate", "test"),
    .arguments = "[TABLE]",
    .max_arguments = 1,
    .summary = "Check that the stored history is sound",
    .description = "Checks every invariant of one table or of all. If one is broken, it prints a "
                   "row for each finding and exits with status 1.",
    .examples = examples,
    .run = run,
};
