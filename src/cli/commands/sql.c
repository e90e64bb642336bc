#include <stdlib.h>

#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    char *sql = NULL;
    VarveStatus status = varve_sql(call->varve, call->arguments[0], call->options, &sql, error);
    if (status == VARVE_OK) {
        status = output_text(call->output, sql, error);
    }
    free(sql);
    return status;
}

static const Flag flags[] = {
    {VV_OPT_DIALECT, "DIALECT", "The engine to print for. Default: the warehouse's."},
    {VV_OPT_PART, "PART", "Only the tables and views, or only the load. Default: both."},
    {VV_OPT_SCRIPT_MODE, "MODE", "What the stage holds. Default: the table's mode."},
    {0},
};

static const Example examples[] = {
    {"Keep the history in PostgreSQL, with a procedure to load it",
     "varve sql customer --dialect postgres --output customer.sql"},
    {"Get the script to run for each delivery", "varve sql customer --part load --output load.sql"},
    {0},
};

const Command sql_command = {
    .name = "sql",
    .synonyms = VV_WORDS("ddl", "script", "generate", "compile"),
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print a table's tables, views and load as SQL",
    .description = "The SQL runs without varve, and loads from a stage table. The table comes from "
                   "the warehouse, or from varve.yml if that lists its key and columns. The T-SQL "
                   "has never been run on SQL Server.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
