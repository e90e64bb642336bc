#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    static const TableStyle style = {.needs_rows = true, .empty_note = "there are no tables yet"};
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
    .description =
        "Prints each table's name, schema, mode and key. `varve model` has all settings.",
    .examples = examples,
    .run = run,
};
