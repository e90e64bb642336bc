#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *rows = NULL;
    VarveStatus status = varve_query(call->varve, call->arguments[0], &rows, error);
    return output_rows(call->output, status, rows, NULL, error);
}

static const Example examples[] = {
    {"Count the current rows", "varve query \"SELECT count(*) FROM his.customer_current\""},
    {"Ask about the past",
     "varve query \"SELECT * FROM his.customer_as_of('2024-01-03')\" --format csv"},
    {0},
};

const Command query_command = {
    .name = "query",
    .synonyms = VV_WORDS("select", "exec", "run"),
    .arguments = "SQL",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Run a read-only SQL query",
    .description = "For a table T, his.T holds every version, his.T_current the current rows and "
                   "his.T_keys the keys. his.T_as_of(time) and his.T_changes(from, to) are table "
                   "functions.",
    .examples = examples,
    .run = run,
};
