#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("table", "loaded_at", "user", "digest", "rows", "versions"),
    .minor = VV_WORDS("entity", "delivery", "contract", "duplicates", "rejected", "suppressed",
                      "undone_by"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    const char *load = call->arguments[1];
    const char *options[] = {vv_option_name(VV_OPT_DRY_RUN),
                             call->output->is_dry_run ? "true" : "false",
                             load != NULL ? vv_option_name(VV_OPT_UNDO_LOAD) : NULL, load, NULL};
    VarveRows *report = NULL;
    VarveStatus status = varve_undo(call->varve, call->arguments[0], options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {DRY_RUN_FLAG, {0}};

static const Example examples[] = {
    {"Withdraw the latest load", "varve undo customer"},
    {"See what withdrawing load 2 would change", "varve undo customer 2 --dry-run"},
    {0},
};

const Command undo_command = {
    .name = "undo",
    .synonyms = VV_WORDS("revert", "rollback"),
    .arguments = "TABLE [LOAD]",
    .min_arguments = 1,
    .max_arguments = 2,
    .summary = "Withdraw a load",
    .description =
        "Leaves the history that the other loads would have made. Default: the table's "
        "latest load that still stands. The undo takes a load number itself, and "
        "--known-at still shows the table as it was before.\n"
        "The counts compare the table at the withdrawn load's time. `varve changes TABLE "
        "--load LOAD` lists the rows that the load changed.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
