#include "cli/commands/definition.h"

static const TableStyle style = {
    .shows_changes = true,
    .needs_rows = true,
    .empty_note = "no changes",
};

static VarveStatus run(const Call *call, VarveError *error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)call->options);
    const bool counts = vv_option_flag(call->options, VV_OPT_SUMMARY) ||
                        vv_option_flag(call->options, VV_OPT_COUNT) ||
                        vv_option_flag(call->options, VV_OPT_BY_LOAD);
    if (call->output->format == FORMAT_TABLE && !counts) {
        g_strv_builder_add_many(builder, vv_option_name(VV_OPT_WITH_OLD), "true", NULL);
    }
    g_auto(GStrv) options = g_strv_builder_end(builder);
    VarveRows *rows = NULL;
    VarveStatus status =
        varve_changes(call->varve, call->arguments[0], (const char *const *)options, &rows, error);
    return output_rows(call->output, status, rows, counts ? NULL : &style, error);
}

static const Flag flags[] = {
    {VV_OPT_FROM, "TIME", "The earlier of the two times to compare."},
    {VV_OPT_TO, "TIME", "The later of the two."},
    {VV_OPT_LOAD, "N", "What load N changed, instead of two times. Default: the latest load."},
    {VV_OPT_EACH, NULL,
     "List every change that the load made, at whatever time, with that time as _at."},
    {VV_OPT_SUMMARY, NULL, "Count the keys instead, and the changes in each column."},
    {VV_OPT_SNAPSHOT, "ID",
     "How that snapshot's table differs from what `show --restated` prints."},
    {VV_OPT_BY_LOAD, NULL,
     "With --snapshot: list the loads that changed it since, the latest first. Takes --limit."},
    PAGE_FLAGS,
    {0},
};

static const Example examples[] = {
    {"What the latest load changed", "varve changes customer"},
    {"The difference between two days", "varve changes customer --from 2024-01-01 --to 2024-01-05"},
    {"Every change in a load of events", "varve changes customer --load 2 --each"},
    {"What load 2 changed, for another program", "varve changes customer --load 2 --format jsonl"},
    {0},
};

const Command changes_command = {
    .name = "changes",
    .synonyms = VV_WORDS("diff", "compare"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print what was added, changed and removed",
    .description =
        "Prints one row for each key whose tracked columns differ. _change says added, changed or "
        "removed, and _changed names the columns. The values are the new ones, or the last ones of "
        "a removed key. The table format shows a changed value as old → new.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
