#include "cli/commands/definition.h"

static const char *const minor[] = {
    "entity", "delivery", "contract", "duplicates", "rejected", "suppressed", "undone_by", NULL,
};

static VarveStatus run(const Call *call, VarveError *error) {
    const char *table = call->arguments[0];
    const TableStyle style = {
        /* The list ends before "table" unless every row would name the same one. */
        .hidden = VV_WORDS("loaded_at", "user", "digest", table != NULL ? "table" : NULL),
        .minor = minor,
        .needs_rows = true,
        .empty_note = "nothing has been loaded yet",
    };
    VarveRows *rows = NULL;
    VarveStatus status = varve_log_page(call->varve, table, call->options, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Flag flags[] = {
    PAGE_FLAGS,
    {0},
};

static const Example examples[] = {
    {"The loads of one table", "varve log customer"},
    {"Every load, with all that is recorded about it", "varve log --format json"},
    {0},
};

const Command log_command = {
    .name = "log",
    .synonyms = VV_WORDS("loads", "list", "ls"),
    .arguments = "[TABLE]",
    .max_arguments = 1,
    .summary = "List the loads",
    .description =
        "Prints one row for each load, of one table or of all. added, changed and removed count "
        "keys at the delivery's own time, and versions those that the load began, at any time.\n"
        "The table format leaves out loaded_at, user, digest and the columns that no load used. "
        "The other formats have them.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
