#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    const TableStyle style = {.minor = VV_WORDS("time_zone", "references"),
                              .needs_rows = true,
                              .empty_note = "there are no tables yet"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_tables(call->varve, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Example examples[] = {
    {"The warehouse's tables and their keys", "varve tables"},
    {0},
};

const Command tables_command = {
    .name = "tables",
    .arguments = "",
    .summary = "List the tables",
    .description = "Prints each table's name, schema, mode and key, and any time zone and "
                   "references. `varve model` has all settings.",
    .examples = examples,
    .run = run,
};

static VarveStatus run_lineage(const Call *call, VarveError *error) {
    static const TableStyle style = {.needs_rows = true, .empty_note = "there are no tables yet"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_lineage(call->varve, &rows, error);
    return output_rows(call->output, status, rows, &style, error);
}

static const Example lineage_examples[] = {
    {"What feeds what", "varve lineage"},
    {0},
};

const Command lineage_command = {
    .name = "lineage",
    .synonyms = VV_WORDS("graph", "dependencies", "dag"),
    .arguments = "",
    .summary = "List what each table, contract and view reads",
    .description =
        "Prints a row for each input of each table, derived table, published table and view in "
        "the applied model, or one row if it has none. A table's input is one of `sources`, its "
        "files, or the database of its query. Objects that were made by hand are left out.",
    .examples = lineage_examples,
    .run = run_lineage,
};
