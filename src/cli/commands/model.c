#include <stdlib.h>

#include "cli/commands/definition.h"

static VarveStatus run(const Call *call, VarveError *error) {
    char *yaml = NULL;
    const char *tool = vv_option_text(call->options, VV_OPT_FOR);
    VarveStatus status = tool != NULL ? varve_model_for(call->varve, tool, &yaml, error)
                                      : varve_model(call->varve, &yaml, error);
    if (status == VARVE_OK) {
        status = output_text(call->output, yaml, error);
    }
    free(yaml);
    return status;
}

static const Flag flags[] = {
    {VV_OPT_FOR, "TOOL", "Print the published views instead, as that tool's sources.yml."},
    {0},
};

static const Example examples[] = {
    {"See the keys, columns and settings in force", "varve model"},
    {"Start a model file from what the loads have set up", "varve model --output varve.yml"},
    {"Declare the views to dbt", "varve model --for dbt --output sources.yml"},
    {0},
};

const Command model_command = {
    .name = "model",
    .synonyms = VV_WORDS("schema", "describe", "config"),
    .arguments = "",
    .summary = "Print the applied model as YAML",
    .description = "The applied model is the one that the warehouse holds. It has the form of "
                   "varve.yml.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
