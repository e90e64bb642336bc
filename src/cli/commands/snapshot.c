#include "base/text.h"
#include "cli/commands/definition.h"

static const TableStyle registry_style = {
    .minor = VV_WORDS("entity", "exposure_contract", "rules", "delivery", "contract", "dropped_at",
                      "erased_at", "reported_rows"),
    .needs_rows = true,
    .empty_note = "there are no snapshots yet",
};

static VarveStatus create(const Call *call, VarveError *error) {
    if (call->arguments[1] != NULL) {
        vv_fail(error, VARVE_USAGE, "`snapshot create` takes no argument");
        vv_hint(error, "it covers every published table; give the reporting date with --date");
        return error->status;
    }
    VarveRows *row = NULL;
    VarveStatus status = varve_snapshot_create(call->varve, call->options, &row, error);
    return output_rows(call->output, status, row, &registry_style, error);
}

static VarveStatus list(const Call *call, VarveError *error) {
    VarveRows *rows = NULL;
    VarveStatus status = varve_snapshot_list(call->varve, call->arguments[1], &rows, error);
    return output_rows(call->output, status, rows, &registry_style, error);
}

static VarveStatus verify(const Call *call, VarveError *error) {
    VarveRows *findings = NULL;
    VarveStatus status = varve_snapshot_verify(call->varve, call->arguments[1], &findings, error);
    return output_findings(call->output, status, findings, error);
}

static VarveStatus drop(const Call *call, VarveError *error) {
    VarveRows *row = NULL;
    VarveStatus status =
        varve_snapshot_drop(call->varve, call->arguments[1], call->options, &row, error);
    return output_rows(call->output, status, row, &registry_style, error);
}

static VarveStatus run(const Call *call, VarveError *error) {
    const char *action = call->arguments[0];
    if (g_str_equal(action, "create")) {
        return create(call, error);
    }
    if (g_str_equal(action, "drop")) {
        return drop(call, error);
    }
    if (!g_strv_contains(VV_WORDS("list", "verify"), action)) {
        g_autofree char *shown = vv_excerpt(action, -1);
        vv_fail(error, VARVE_USAGE, "unknown action %s", shown);
        vv_hint(error,
                "use create, list, verify or drop; `varve show TABLE --snapshot ID` prints rows");
        return error->status;
    }
    if (call->options != NULL && call->options[0] != NULL) {
        vv_fail(error, VARVE_USAGE, "--%s does not go with `snapshot %s`", call->options[0],
                action);
        vv_hint(error, "it is a flag of `snapshot create` or `snapshot drop`");
        return error->status;
    }
    return g_str_equal(action, "list") ? list(call, error) : verify(call, error);
}

static const Flag flags[] = {
    {VV_OPT_DATE, "DATE", "The reporting date. `create` needs it."},
    {VV_OPT_ENTITY, "ENTITY", "Only this entity's rows, in the tables that have an entity column."},
    {VV_OPT_CONTRACT, "N", "The version whose tables and columns it has. Default: the latest."},
    {VV_OPT_RULES, "M", "The version whose content rules apply. Default: the latest."},
    {VV_OPT_AT, "TIME", "The time of its rows. Default: the last microsecond of --date."},
    {VV_OPT_YES, NULL, "Confirm a `drop`, which cannot be undone."},
    DRY_RUN_FLAG,
    {0},
};

static const Example examples[] = {
    {"Fix what is reported for the first quarter", "varve snapshot create --date 2024-03-31"},
    {"See which deliveries snapshot 1 rests on", "varve snapshot list 1"},
    {"Check that every snapshot still returns its rows", "varve snapshot verify"},
    {0},
};

const Command snapshot_command = {
    .name = "snapshot",
    .synonyms = VV_WORDS("freeze", "pin", "tag"),
    .arguments = "create|list|verify|drop [ID]",
    .min_arguments = 1,
    .max_arguments = 2,
    .summary = "Fix a report, so that its rows can be read again",
    .description =
        "`create` registers the published tables as they are known now for a reporting date, and "
        "warns of each table or entity whose last delivery is older. No rows are copied. `varve "
        "show TABLE --snapshot ID` returns the same rows ever after, less what is erased.\n"
        "`list` prints the snapshots, or one snapshot's deliveries and digests. `verify` "
        "recomputes the digests, and exits with status 1 if one differs. `drop` gives one up, so "
        "that its history can be pruned or dropped; its row stays in the list, with `dropped_at`.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
