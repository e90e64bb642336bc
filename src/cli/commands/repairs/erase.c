#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS(NO_PART_IN_REPAIRS, "at", "versions"),
    .minor = VV_WORDS("source"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_erase(call->varve, call->arguments[0], call->arguments + 1,
                                     call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    YES_FLAG,
    {VV_OPT_CASCADE, NULL,
     "Also erase the keys that ever referred to it, by `references` in varve.yml."},
    {VV_OPT_KEYS, "FILE", "Erase every key in this file, which has the key's columns."},
    {VV_OPT_COLUMN, "NAME", "Erase this column's values, for all keys."},
    {VV_OPT_LIFT, NULL, "Let later loads bring an erased key or column back. Its past stays gone."},
    NULL_AS_FLAG,
    DRY_RUN_FLAG,
    READER_FLAGS,
    {0},
};

static const Example examples[] = {
    {"See what erasing customer 42 would remove", "varve erase customer 42 --dry-run"},
    {"Erase it", "varve erase customer 42 --yes"},
    {"Accept it in later loads again", "varve erase customer 42 --lift"},
    {"Erase a column", "varve erase customer --column city --yes"},
    {0},
};

const Command erase_command = {
    .name = "erase",
    .synonyms = VV_WORDS("delete", "forget", "purge", "remove"),
    .arguments = "TABLE [KEY...]",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Remove the values of keys, or of a column, for good",
    .description =
        "Removes the key from every version, rejected row, persisted view, derived table and "
        "snapshot, and "
        "from the bytes of a DuckDB file. A key takes one argument for each key column. "
        "Later loads leave it out, and count its rows as `suppressed`. An erased column stays, "
        "and loads leave it empty.\n"
        "`rows` counts the stored versions that went, or lost the column's value, and `rejected` "
        "the rejected rows. If the command is cut off, run it again.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
