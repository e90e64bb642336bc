#include "cli/commands/definition.h"

static const TableStyle style = {
    .hidden = VV_WORDS("table", "mode", "loaded_at", "user", "digest"),
    .minor = VV_WORDS("load", "entity", "delivery", "contract", "duplicates", "rejected",
                      "suppressed", "undone_by"),
    .needs_rows = true,
};

static VarveStatus run(const Call *call, VarveError *error) {
    VarveRows *report = NULL;
    VarveStatus status = varve_load(call->varve, call->arguments[0], call->arguments + 1,
                                    call->options, &report, error);
    return output_rows(call->output, status, report, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_KEY, "COLUMN,...", "The columns that identify a row. The first load remembers them."},
    {VV_OPT_AT, "TIME",
     "When the extract was taken: an ISO 8601 time, `name` for the date or time in "
     "each file's name, or `mtime` for when each file was last modified. Default: now."},
    {VV_OPT_MODE, "MODE",
     "A full delivery (the default) removes the keys that it lacks; a delta leaves "
     "them alone. Reload also starts a new version of every key. Overwrite deletes the history "
     "first. A window removes only the keys that it lacks from a value on. Append makes each row a "
     "new record."},
    {VV_OPT_WINDOW, "COLUMN", "The column that bounds a window."},
    {VV_OPT_WINDOW_FROM, "VALUE",
     "The lowest value of the window in that column. Default: the source's watermark."},
    {VV_OPT_QUERY, "SQL",
     "In place of files: a query on the warehouse's own engine. Its rows stay there."},
    {VV_OPT_YES, NULL,
     "Confirm --mode overwrite, which cannot be undone, or an overwrite that is dated before "
     "a standing load."},
    {VV_OPT_KEEP_GOING, NULL,
     "Pass over the refused files of a series. The exit status is still 3."},
    DRY_RUN_FLAG,
    {VV_OPT_NO_CACHE, NULL,
     "Parse every row, and neither read nor write the cache of the last delivery. The result is "
     "the same."},
    {VV_OPT_SOURCE, "LABEL", "What the log calls this delivery. Default: the file's name."},
    {VV_OPT_REPLACES, "LOAD",
     "Undo that load and put this delivery in its place, with its time, mode, entity and contract, "
     "as one "
     "step."},
    {VV_OPT_ENTITY, "NAME", "Who delivers: fills the table's entity_column."},
    {VV_OPT_CONTRACT, "N", "Expect exactly the columns that this contract version delivers."},
    {VV_OPT_DELIVERY, "NUMBER", "The source's own number for this delivery, for the log."},
    {VV_OPT_TIME_COLUMN, "COLUMN",
     "Each row carries its own time in this column. Like the next three, it keeps that role "
     "in later loads unless it is stored; `none` ends the role."},
    {VV_OPT_BATCH_COLUMN, "COLUMN",
     "The input holds many deliveries, told apart by the time in this column."},
    {VV_OPT_DELETE_MARKER, "COLUMN=VALUE,...",
     "A row with one of these values states that its key is gone."},
    {VV_OPT_SEQUENCE, "COLUMN",
     "Among rows with one key and time, the highest number or time in this column wins."},
    {VV_OPT_UNCHANGED, "TEXT,...",
     "Values that mean \"as before\", and are filled from the key's previous state. `null` stands "
     "for NULL, and `none` for no value."},
    {VV_OPT_ENVELOPE, "KIND",
     "The files hold change events, which tell their own times and removals."},
    {VV_OPT_EXPECT_ROWS, "N", "Refuse a delivery with any other number of rows."},
    {VV_OPT_MAX_DELETES, "LIMIT",
     "Refuse a full delivery or window that removes more keys than this: a count or "
     "a share. Default: 50%; under 20 keys, only an empty delivery."},
    {VV_OPT_MAX_CHANGES, "LIMIT", "The same for the keys that a delivery changes. Default: none."},
    {VV_OPT_MAX_ADDS, "LIMIT", "The same for the keys that a delivery adds. Default: none."},
    {VV_OPT_DUPLICATES, "RULE", "For differing rows with one key. Default: refuse."},
    {VV_OPT_BAD_ROWS, "RULE",
     "Whether a bad row refuses the delivery (the default) or is set aside."},
    {VV_OPT_SHORT_ROWS, "RULE",
     "Whether a row with too few fields is bad (the default) or is filled up "
     "with NULL."},
    {VV_OPT_MISSING_COLUMNS, "RULE",
     "Whether a missing column refuses the delivery (the default) or "
     "reads as NULL."},
    {VV_OPT_TIME_ZONE, "ZONE",
     "The zone of times without an offset, such as Europe/Oslo. Default: the "
     "table's, else UTC."},
    READER_FLAGS,
    {0},
};

static const Example examples[] = {
    {"Start a history", "varve load customer monday.csv --key id --at 2024-01-01"},
    {"Load a folder of dated extracts; those already loaded are skipped",
     "varve load customer extracts/*.csv --at name"},
    {"Add only the rows that changed, from standard input",
     "varve load customer - --mode delta < changed.csv"},
    {"Read the table's database source", "varve load customer"},
    {"Load what is already on the server",
     "varve load customer --query 'SELECT * FROM landing.customer'"},
    {"See what a file would change", "varve load customer friday.csv --dry-run"},
    {0},
};

const Command load_command = {
    .name = "load",
    .synonyms = VV_WORDS("add", "ingest", "insert"),
    .arguments = "TABLE [FILE...]",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Add an extract to a table's history",
    .description =
        "The first load creates the warehouse and the table. Extracts may arrive in any order: "
        "each lands at its own time. A load that fails or is refused writes nothing.\n"
        "Several files are parts of one delivery. With --at name or --at mtime they are a series "
        "instead, with one load for each time, oldest first. The file - is standard input. A "
        "folder, a quoted pattern, or a zip or tar archive stands for its files.\n"
        "Without a file, it runs --query, or else the query of the table's source in varve.yml.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_REPORT,
    .run = run,
};
