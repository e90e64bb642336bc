#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("table", "mode", "loaded_at", "user", "digest"),
    .minor = VV_WORDS("load", "entity", "delivery", "contract", "changed", "removed", "duplicates",
                      "rejected", "suppressed", "undone_by"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_import(call->varve, call->arguments[0], call->arguments[1],
                                      call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_STYLE, "STYLE", "The tool that kept the history, so not dimension. Required."},
    {VV_OPT_KEY, "COLUMN,...", "The columns that identify a row, unless the model gives them."},
    {VV_OPT_QUERY, "SQL",
     "Read the history from the warehouse's own database, in place of a file."},
    {VV_OPT_SURROGATE_KEYS, "FILE",
     "An export of Yres's SurrogateKeys. Each intKey becomes its key's _key_id."},
    {VV_OPT_OVERLAPS, "RULE",
     "Whether overlapping versions refuse the file (the default), or each ends where the next "
     "one starts."},
    {VV_OPT_IMPORT_MODE, "MODE",
     "The mode of later loads, for a table that no model describes. Default: full."},
    DRY_RUN_FLAG,
    {VV_OPT_SOURCE, "LABEL",
     "The source in the log, and of versions that name none. Default: the file's name."},
    {VV_OPT_TIME_ZONE, "ZONE",
     "The zone of times without an offset. Default: the table's, else UTC. Varve's own exports "
     "are in UTC."},
    READER_FLAGS,
    {0},
};

static const Example examples[] = {
    {"Take over a dbt snapshot", "varve import customer snapshot.csv --style dbt --key id"},
    {"See what mending its overlaps would give",
     "varve import customer snapshot.csv --style dbt --key id --overlaps trim --dry-run"},
    {0},
};

const Command import_command = {
    .name = "import",
    .synonyms = VV_WORDS("adopt", "migrate"),
    .arguments = "TABLE [FILE]",
    .min_arguments = 1,
    .max_arguments = 2,
    .summary = "Adopt a history that another tool kept",
    .description =
        "FILE holds every version, with the tool's own columns; - is standard input. Without a "
        "file or --query, it reads the table's source in varve.yml. The table "
        "must have no standing load. Later loads go on from the history's last start or end, and "
        "before it they can only repeat what it holds.\n"
        "An end that is empty, or in 2099 or later, leaves its version open. Empty versions are "
        "dropped and counted, and equal neighbours stay apart. Times are ISO 8601, cut to the "
        "microsecond. A bad row or an end before its start refuses the file.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
