#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_copy(call->varve, call->options, &report, error);
    return output_rows(call->output, status, report, NULL, error);
}

static const Flag flags[] = {
    {VV_OPT_TO, "DB", "Where the copy goes: a new file, or a database without a warehouse."},
    {VV_OPT_REPLACE, NULL, "Swap an existing DuckDB file for the copy, even while others read it."},
    {VV_OPT_YES, NULL, "Replace a file even if it is not an earlier copy of this warehouse."},
    DRY_RUN_FLAG,
    {0},
};

static const Example examples[] = {
    {"Renew the copy that reports read", "varve copy --to reports.duckdb --replace"},
    {"See whether the warehouse can move to PostgreSQL",
     "varve copy --to postgresql:///history --dry-run"},
    {"Take a server's warehouse home", "varve copy --db postgresql:///history --to local.duckdb"},
    {0},
};

const Command copy_command = {
    .name = "copy",
    .synonyms = VV_WORDS("backup", "clone", "migrate"),
    .arguments = "",
    .summary = "Copy the whole warehouse, also to another engine",
    .description =
        "The copy answers every question as the original does, with the same ids, log, snapshots, "
        "watermarks and erasures, and can be loaded on. Either may be on DuckDB, PostgreSQL or "
        "Trino. It is compared with the original before anybody sees it, and nothing is written to "
        "the "
        "original.\n"
        "`rows` counts the stored versions, also those that were corrected or undone, `keys` the "
        "ids "
        "that were given out, and `rejected` the rejected rows. A dry run builds the copy too, and "
        "discards it.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
