#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("mode", "loaded_at", "user", "digest"),
    .minor = VV_WORDS("load", "entity", "delivery", "contract", "duplicates", "rejected",
                      "suppressed", "undone_by"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_sync(call->varve, call->arguments, call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_AT, "TIME",
     "The time of the reads from databases. Files keep their own. Default: now."},
    {VV_OPT_KEEP_GOING, NULL,
     "Land the tables of a database that are not refused. The exit status is still 3."},
    {VV_OPT_DISMISS, "FILE", "Give up a refused file, and sync only its table."},
    {VV_OPT_FOLLOW, NULL,
     "Keep taking the changes of the sources with `capture: log`, until interrupted."},
    {VV_OPT_RELEASE, "SOURCE",
     "Sync nothing, and drop that source's replication slot and publication."},
    DRY_RUN_FLAG,
    {VV_OPT_NO_CACHE, NULL, "Parse every row, as for `load`."},
    {VV_OPT_SYNC_MODE, "MODE",
     "With full, tables with a watermark or a log are read whole. It holds for files "
     "only if their table is named."},
    {VV_OPT_WINDOW_FROM, "VALUE", "Where the window starts, for the tables that have one."},
    {VV_OPT_MAX_DELETES, "LIMIT",
     "As for `load`, like the flags below: in place of the model's setting, for this run."},
    {VV_OPT_MAX_CHANGES, "LIMIT", "The most keys that a delivery may change."},
    {VV_OPT_MAX_ADDS, "LIMIT", "The most keys that a delivery may add."},
    {VV_OPT_DUPLICATES, "RULE", "For differing rows with one key."},
    {VV_OPT_BAD_ROWS, "RULE", "Whether a bad row refuses the delivery or is set aside."},
    {VV_OPT_SHORT_ROWS, "RULE", "Whether a row with too few fields is bad or is filled up."},
    {VV_OPT_MISSING_COLUMNS, "RULE", "Whether a missing column refuses the delivery or is NULL."},
    {0},
};

static const Example examples[] = {
    {"Load all that is new, as cron would", "varve sync"},
    {"See what one source would change", "varve sync crm --dry-run"},
    {"Let one large removal through", "varve sync price --max-deletes 100%"},
    {"Take each commit of a PostgreSQL source as it comes", "varve sync crm --follow"},
    {"Give up a file that will never be mended", "varve sync --dismiss price_2024-01-03.csv"},
    {0},
};

const Command sync_command = {
    .name = "sync",
    .synonyms = VV_WORDS("run", "refresh", "pull", "update"),
    .arguments = "[NAME...]",
    .max_arguments = ANY_NUMBER,
    .summary = "Load all that is new in the sources",
    .description =
        "Takes every source in varve.yml and every table with a source or a query, or those that "
        "are named. "
        "It prints the new loads, and nothing if there are none.\n"
        "A database's tables are read in one snapshot, and land together or not at all. Files are "
        "loaded once each, oldest first; a refused one is reported once, and tried again when it "
        "or the model changes.\n"
        "Derived tables come last: each is worked out for the times at which its inputs differ "
        "from "
        "what it last read. Naming one takes the derived tables that it reads too.\n"
        "One source's trouble does not stop another's. The exit status is 1 if any failed, else 3 "
        "if any was refused. Each outcome is recorded in varve_meta.runs.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};

static VarveStatus run_status(const Call *call, VarveError *error) {
    const TableStyle of_status = {.minor = VV_WORDS("missing_until", "rejected"),
                                  .needs_rows = true,
                                  .empty_note = "there are no tables yet"};
    VarveRows *rows = NULL;
    VarveStatus status = varve_status(call->varve, call->arguments[0], call->options, &rows, error);
    return output_rows(call->output, status, rows, &of_status, error);
}

static const Flag status_flags[] = {
    {VV_OPT_AT, "TIME", "Judge the deliveries up to this time, as if it were now."},
    {VV_OPT_EACH, NULL,
     "List each table's last thirty deliveries and the gaps among them instead, and exit with 0."},
    {0},
};

static const Example status_examples[] = {
    {"See whether the night went well", "varve status"},
    {"One table, for a monitor", "varve status price --format json"},
    {0},
};

const Command status_command = {
    .name = "status",
    .synonyms = VV_WORDS("health", "freshness", "state"),
    .arguments = "[TABLE]",
    .max_arguments = 1,
    .summary = "Show which tables are late, refused, failed or behind",
    .description =
        "Prints each table's state, its last delivery, when the next is due by its `every`, and "
        "how many never came between the last thirty. A source's name stands for its tables. It "
        "exits with status 1 unless every state is ok.",
    .flags = status_flags,
    .examples = status_examples,
    .run = run_status,
};

static VarveStatus run_syncs(const Call *call, VarveError *error) {
    const TableStyle of_syncs = {
        .hidden = VV_WORDS("ended_at", "hint"),
        .minor = VV_WORDS("outcome", "source", "table", "file", "message"),
        .needs_rows = true,
        .empty_note = "no sync has run yet",
    };
    VarveRows *rows = NULL;
    VarveStatus status = varve_syncs(call->varve, call->options, &rows, error);
    return output_rows(call->output, status, rows, &of_syncs, error);
}

static const Flag syncs_flags[] = {
    {VV_OPT_LAST, "N", "How many syncs. Default: 10."},
    {0},
};

static const Example syncs_examples[] = {
    {"What the last syncs refused", "varve syncs"},
    {0},
};

const Command syncs_command = {
    .name = "syncs",
    .synonyms = VV_WORDS("runs"),
    .arguments = "",
    .summary = "List the last syncs, with their refusals and failures",
    .description = "Prints the newest sync first, with the number of its loads: a row for each "
                   "refusal or failure, or one if it had none.\n"
                   "The table format leaves out ended_at and hint. The other formats have them.",
    .flags = syncs_flags,
    .examples = syncs_examples,
    .run = run_syncs,
};
