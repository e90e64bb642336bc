#include <stdlib.h>

#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    char *yaml = NULL;
    VarveStatus status = varve_init(call->varve, call->arguments, call->options, &yaml, error);
    if (status == VARVE_OK && vv_option_flag(call->options, VV_OPT_DRY_RUN)) {
        status = output_text(call->output, yaml, error);
    }
    free(yaml);
    return status;
}

static const Flag flags[] = {
    {VV_OPT_MODEL, "FILE", "The file to write, which must not exist. Default: varve.yml."},
    {VV_OPT_DRY_RUN, NULL, "Print the model and write nothing."},
    READER_FLAGS,
    {0},
};

static const Example examples[] = {
    {"Start a model from the extracts at hand", "varve init extracts/*.csv"},
    {"Keep the history of a whole database", "varve init postgresql://reader@db.example.com/crm"},
    {"Get a suggestion to paste into an existing model", "varve init orders.csv --dry-run"},
    {0},
};

const Command init_command = {
    .name = "init",
    .synonyms = VV_WORDS("infer", "new", "scaffold"),
    .arguments = "FILE... | DATABASE",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Write a varve.yml for extracts or for a database",
    .description =
        "Files whose names differ only in a date or an ending are extracts of one "
        "table. Every row is read. A column stays text, with a comment that says why, "
        "where a type could lose or misread something, as with 007 or 03/04/2024. Dated files that "
        "one pattern matches become the table's source, for `varve sync`. DATABASE is a "
        "postgresql:// URL or an ODBC connection string: the model then brings each table that its "
        "user can read, with a variable in place of the password.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
