#include <stdlib.h>

#include "base/options.h"
#include "cli/command.h"
#include "cli/reader_flags.h"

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
    {"model", "FILE", "The file to write, which must not exist. Default: varve.yml.", NULL},
    {"dry-run", NULL, "Print the model and write nothing.", NULL},
    READER_FLAGS,
    {0},
};

static const Example examples[] = {
    {"Start a model from the extracts at hand", "varve init extracts/*.csv"},
    {"Get a suggestion to paste into an existing model", "varve init orders.csv --dry-run"},
    {0},
};

const Command init_command = {
    .name = "init",
    .synonyms = WORDS("infer", "new", "scaffold"),
    .arguments = "FILE...",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Write a varve.yml with a suggested key and types",
    .description = "Files whose names differ only in a date or an ending are extracts of one "
                   "table. Every row is read. A column stays text, with a comment that says why, "
                   "where a type could lose or misread something, as with 007 or 03/04/2024.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
