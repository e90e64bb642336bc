#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("table", "at", "user", "source", "digest", "entity", "delivery", "contract",
                       "added", "changed", "removed", "duplicates", "suppressed", "undone_by"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_erase(call->varve, call->arguments[0], call->arguments + 1,
                                     call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_YES, NULL, "Confirm the erasure, which cannot be undone."},
    {VV_OPT_LIFT, NULL, "Let later loads bring an erased key back. Its past stays gone."},
    DRY_RUN_FLAG,
    {0},
};

static const Example examples[] = {
    {"See what erasing customer 42 would remove", "varve erase customer 42 --dry-run"},
    {"Erase it", "varve erase customer 42 --yes"},
    {"Accept it in later loads again", "varve erase customer 42 --lift"},
    {0},
};

const Command erase_command = {
    .name = "erase",
    .synonyms = VV_WORDS("delete", "forget", "purge", "remove"),
    .arguments = "TABLE KEY...",
    .min_arguments = 2,
    .max_arguments = ANY_NUMBER,
    .summary = "Remove one key's values for good",
    .description =
        "Removes the key from every version, rejected row, persisted view and snapshot, and "
        "from the bytes of a DuckDB file. A key takes one argument for each key column. "
        "Later loads leave it out, and count its rows as `suppressed`.\n"
        "`rows` counts the stored versions that went, and `rejected` the rejected rows. If "
        "the command is cut off, run it again.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
