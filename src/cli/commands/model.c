#include <stdlib.h>

#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    char *yaml = NULL;
    VarveStatus status = varve_model(call->varve, &yaml, error);
    if (status == VARVE_OK) {
        status = output_text(call->output, yaml, error);
    }
    free(yaml);
    return status;
}

static const Example examples[] = {
    {"See the keys, columns and settings in force", "varve model"},
    {"Start a model file from what the loads have set up", "varve model --output varve.yml"},
    {0},
};

const Command model_command = {
    .name = "model",
    .synonyms = VV_WORDS("schema", "describe", "config"),
    .arguments = "",
    .summary = "Print the applied model as YAML",
    .description = "The applied model is the one that the warehouse holds. It has the form of "
                   "varve.yml.",
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
