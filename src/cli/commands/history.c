#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("_is_current", "_row_id", "_key_id", "_hash", "_source", "_line"),
};

static VarveStatus run(const Call *call, VarveError *error) {
    const char *const *key = call->arguments[1] != NULL ? call->arguments + 1 : NULL;
    VarveRows *rows = NULL;
    VarveStatus status =
        varve_history(call->varve, call->arguments[0], key, call->options, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_STYLE, "STYLE",
     "Show the versions in another tool's columns, or as a dimension. The model need not list the "
     "style."},
    KNOWN_AT_FLAG,
    NULL_AS_FLAG,
    {0},
};

static const Example examples[] = {
    {"Every version of customer 42", "varve history customer 42"},
    {"A key of two columns", "varve history phone 42 mobile"},
    {"The whole history as a file", "varve history customer --output history.csv"},
    {"The history as a dbt snapshot", "varve history customer --style dbt"},
    {0},
};

const Command history_command = {
    .name = "history",
    .synonyms = VV_WORDS("versions", "timeline"),
    .arguments = "TABLE [KEY...]",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Print every version of a table, or of one key",
    .description =
        "A key takes one argument for each key column. A version holds from _valid_from up to, but "
        "not including, _valid_to, which is NULL while it is open.\n"
        "The table format leaves out _is_current, _row_id, _key_id, _hash, _source and _line. The "
        "other formats have them.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
