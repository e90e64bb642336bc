#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_copy(call->varve, call->options, &report, error);
    return output_rows(call->output, status, report, NULL, error);
}

static const Flag flags[] = {
    {VV_OPT_TO, "DB", "Where the copy goes: a new file, or an empty database."},
    {VV_OPT_REPLACE, NULL, "Swap an existing file for the copy, even while others read it."},
    {VV_OPT_YES, NULL, "Replace a file that is not an earlier copy of this warehouse."},
    DRY_RUN_FLAG,
    {0},
};

static const Example examples[] = {
    {"Renew the copy that reports read", "varve copy --to reports.duckdb --replace"},
    {0},
};

const Command copy_command = {
    .name = "copy",
    .synonyms = VV_WORDS("backup", "clone", "migrate"),
    .arguments = "",
    .summary = "Copy the whole warehouse, also to another engine",
    .description = "The copy answers every question as the original does.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
