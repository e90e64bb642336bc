#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS(NO_PART_IN_REPAIRS, "at", "source", "rejected"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status =
        varve_rebuild(call->varve, call->arguments[0], call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_KEY, "COLUMN,...", "The new key, for a table that varve.yml gives none."},
    YES_FLAG,
    DRY_RUN_FLAG,
    {0},
};

static const Example examples[] = {
    {"See what the present varve.yml would make of the history",
     "varve rebuild customer --dry-run"},
    {"Give a table another key", "varve rebuild customer --key id,city --yes"},
    {0},
};

const Command rebuild_command = {
    .name = "rebuild",
    .synonyms = VV_WORDS("rekey", "collapse", "merge"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Rewrite a history under the present model",
    .description =
        "Gives the history another key or hash, merges two columns of which one is now an alias of "
        "the other, and collapses the versions that only an untracked column told apart. At every "
        "time, the table holds the rows that it held before. The new history is built beside the "
        "old one and verified before it takes its place.\n"
        "A derived table gets its new query, and is worked out again for every time.\n"
        "`rows` counts the versions before, and `versions` those after. --known-at no longer "
        "reaches back before the rebuild.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
