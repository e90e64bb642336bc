#include "history/import/import.h"

#include <inttypes.h>

#include "base/connection.h"
#include "base/text.h"
#include "history/erase/erase.h"
#include "history/import/private.h"
#include "history/imported/imported.h"
#include "history/migrate/migrate.h"

enum { PROBLEMS_SHOWN = 10 };
/* The columns of import/overlaps, and of import/summary. */
enum { TOTAL, LINE, NEXT_LINE, NEXT_START, FIRST_KEY_PART };
enum { VERSIONS, OFFERED, EARLIEST, LATEST, KEEPS_ROW_IDS, LAST_GIVEN_ID };

static VvOk check_table_is_empty(const VvLog *log, const VvTable *table, VarveError *error) {
    const VvLogEntry *standing = vv_log_latest_standing(log);
    if (standing == NULL) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has a history already: load %" PRId64 " stands", table->name,
            standing->load);
    g_autofree char *name = vv_shell_word(table->name);
    return vv_hint(error,
                   "import under another name, or first give that history up with `varve drop %s`",
                   name);
}

static char *source_of(const VvImportRequest *request, const VvTable *table) {
    if (request->source != NULL) {
        return g_strdup(request->source);
    }
    g_autofree char *path = vv_location_shown(request->path);
    g_autofree char *name = g_utf8_make_valid(path, -1);
    const VvListedFile listed = {.path = path, .name = name, .frame = request->frame};
    g_autofree char *label = vv_file_label(&listed);
    return vv_file_record_source(&(VvFile){.listed = listed, .label = label}, NULL, table);
}

static char *column_numbers(const VvImport *import) {
    GString *numbers = g_string_new("");
    for (guint i = 0; i < import->table->columns->len; i++) {
        const VvColumn *column = import->table->columns->pdata[i];
        if (column->stored != NULL &&
            vv_input_has_column(import->input, vv_table_column(import->file_table, column->name))) {
            g_string_append_printf(numbers, "%s%d", numbers->len > 0 ? "," : "", column->number);
        }
    }
    return g_string_free(numbers, FALSE);
}

static void append_rest(GString *list, int64_t total) {
    if (total > PROBLEMS_SHOWN) {
        g_string_append_printf(list, "\n  and %" PRId64 " more", total - PROBLEMS_SHOWN);
    }
}

static VvOk check_rows(const VvImport *import) {
    VarveError *error = import->sql.error;
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&import->sql, SQL(import, bad_rows, VV_INT("shown", PROBLEMS_SHOWN)));
    int64_t total = 0;
    while (vv_rows_next(rows, error)) {
        g_string_append_printf(
            list, "\n  %s, line %" PRId64 ": %s",
            vv_input_part(import->input, (size_t)vv_rows_int(rows, 3))->source->name,
            vv_rows_int(rows, 0), varve_rows_text(rows, 1, NULL));
        total = vv_rows_int(rows, 2);
    }
    if (!vv_rows_ok(rows) || total == 0) {
        return vv_rows_ok(rows);
    }
    append_rest(list, total);
    vv_fail(error, VARVE_REFUSED, "%s has %" PRId64 " bad row%s:%s", import->name, total,
            total == 1 ? "" : "s", list->str);
    return vv_input_hint_at_bad_rows(import->input,
                                     ", or the column's `type` in varve.yml; an import sets no "
                                     "row aside, since that would leave a hole in the history",
                                     error);
}

static void append_overlap(GString *list, const VvTable *table, const VarveRows *row) {
    g_string_append(list, "\n  ");
    for (guint i = 0; i < table->key->len; i++) {
        g_autofree char *shown = vv_excerpt(varve_rows_text(row, FIRST_KEY_PART + i, NULL), -1);
        g_string_append_printf(list, "%s%s %s", i > 0 ? ", " : "",
                               (const char *)table->key->pdata[i], shown);
    }
    g_string_append_printf(list, ": lines %" PRId64 " and %" PRId64 " both hold at %s",
                           vv_rows_int(row, LINE), vv_rows_int(row, NEXT_LINE),
                           varve_rows_text(row, NEXT_START, NULL));
}

static VvOk check_overlaps(const VvImport *import) {
    VarveError *error = import->sql.error;
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&import->sql, SQL(import, overlaps, VV_INT("shown", PROBLEMS_SHOWN)));
    int64_t total = 0;
    while (vv_rows_next(rows, error)) {
        append_overlap(list, import->table, rows);
        total = vv_rows_int(rows, TOTAL);
    }
    if (!vv_rows_ok(rows) || total == 0) {
        return vv_rows_ok(rows);
    }
    append_rest(list, total);
    const char *plural = total == 1 ? "" : "s";
    if (import->request->trims_overlaps) {
        vv_notify(vv_engine_monitor(import->sql.engine), VARVE_WARNING, NULL,
                  "%s: trimmed %" PRId64 " overlap%s:%s", import->name, total, plural, list->str);
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has %" PRId64 " overlap%s between versions of one key:%s",
            import->name, total, plural, list->str);
    return vv_hint(error, "check that the key is complete, then mend the rows, or pass "
                          "--overlaps trim to end each version where the next one starts");
}

static VvOk stage(VvImport *import, const VvLog *log) {
    const VvArgument input = VV_SQL("input", vv_input_relation(import->input));
    bool staged = vv_sql_bring(&import->sql, SQL(import, stage, input), &import->entry.rows);
    return vv_input_check(import->input, import->sql.error) && staged &&
           vv_suppress(&import->sql, import->table, log, &import->entry.suppressed) &&
           check_rows(import);
}

static VvOk add_keys(const VvImport *import, const VvLog *log) {
    const bool are_given = import->request->keys_path != NULL;
    int64_t added = 0;
    if ((are_given && !vv_import_surrogate_keys(import, log)) ||
        !vv_sql_run_counted(&import->sql, SQL(import, add_keys), &added)) {
        return false;
    }
    if (are_given && added > 0) {
        vv_notify(vv_engine_monitor(import->sql.engine), VARVE_WARNING,
                  "if Yres had them, check that jsonKey spells their values as the history does",
                  "%s has %s without an intKey; they count on from the highest", import->name,
                  vv_count(added, "key").text);
    }
    return true;
}

static VvOk build_timeline(const VvImport *import) {
    const VvSql *sql = &import->sql;
    const VvStatement spans =
        import->style.by_role[VV_ROLE_END] != NULL
            ? SQL(import, spans)
            : SQL(import, spans_without_ends, VV_FLAG("is_timeline", import->style.is_timeline));
    if (!vv_sql_make(sql, spans, NULL) || !check_overlaps(import)) {
        return false;
    }
    return import->table->by_day ? vv_sql_make(sql, SQL(import, midnights), NULL) &&
                                       vv_sql_make(sql, SQL(import, timeline_by_day), NULL)
                                 : vv_sql_make(sql, SQL(import, timeline), NULL);
}

static void tell_outcome(const VvImport *import, int64_t versions, int64_t dropped) {
    VvMonitor *monitor = vv_engine_monitor(import->sql.engine);
    const VvLogEntry *entry = &import->entry;
    vv_notify(monitor, VARVE_NOTE, NULL, "%s holds %" PRId64 " version%s, from %s to %s",
              import->name, versions, versions == 1 ? "" : "s",
              vv_time_text(entry->earliest_at).text, vv_time_text(entry->latest_at).text);
    if (dropped > 0) {
        vv_notify(monitor, VARVE_NOTE, NULL, "dropped %" PRId64 " empty version%s", dropped,
                  dropped == 1 ? ", which ends where it starts" : "s, which end where they start");
    }
    if (entry->latest_at > vv_time_now() + VV_DAY) {
        vv_notify(monitor, VARVE_WARNING,
                  "if that date means \"still open\", undo the import and empty it in the rows",
                  "%s speaks of %s, more than a day ahead, and no load can be dated before that",
                  import->name, vv_time_text(entry->latest_at).text);
    }
}

/* `dropped` counts the empty versions. */
static VvOk keep_ids(const VvImport *import, int64_t dropped) {
    const VvSql *sql = &import->sql;
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    int64_t lost = 0;
    int64_t removals = 0;
    if (!vv_catalogue_ensure(sql->engine, "imported_ids", sql->error) ||
        !vv_imported_ids_keep(sql, import->table, &lost) ||
        !vv_sql_int(sql, SQL(import, count_removals), &removals)) {
        return false;
    }
    if (removals > 0 && !import->table->style_options.shows_removals) {
        vv_notify(monitor, VARVE_NOTE,
                  "to show them, with their ids, set styles: {dbt: {hard_deletes: new_record}}",
                  "%s has %s with dbt_is_deleted, which the style dbt leaves out", import->name,
                  vv_count(removals, "row").text);
    }
    if (dropped > 0) {
        vv_notify(monitor, VARVE_NOTE, NULL,
                  "the style dbt shows an empty version's id with the key's values at that time");
    }
    if (lost > 0) {
        vv_notify(monitor, VARVE_WARNING, NULL,
                  "%s has %s before any version of the key; "
                  "their ids are not kept",
                  import->name, vv_count(lost, "row").text);
    }
    return true;
}

static VvOk write_versions(VvImport *import) {
    const VvSql *sql = &import->sql;
    VvLogEntry *entry = &import->entry;
    g_autoptr(VarveRows) summary = vv_sql_row(sql, SQL(import, summary));
    if (summary == NULL) {
        return false;
    }
    int64_t versions = vv_rows_int(summary, VERSIONS);
    if (versions == 0) {
        vv_fail(sql->error, VARVE_REFUSED, "%s holds no version to import", import->name);
        return vv_hint(sql->error, "check the export, or start the table with `varve load`");
    }
    bool keeps_row_ids = vv_rows_flag(summary, KEEPS_ROW_IDS);
    entry->versions = versions;
    entry->earliest_at = vv_rows_time(summary, EARLIEST);
    entry->delivered_at = entry->stated_at = entry->latest_at = vv_rows_time(summary, LATEST);
    entry->last_row_id =
        keeps_row_ids ? vv_rows_int(summary, LAST_GIVEN_ID) : entry->last_row_id + versions;
    if (!vv_horizon_check_statement(import->table, import->name, entry->earliest_at, sql->error) ||
        !vv_sql_run(sql, SQL(import, insert, VV_FLAG("keeps_row_ids", keeps_row_ids),
                             VV_TEXT("source", entry->source))) ||
        !vv_sql_run(sql, SQL(import, add_delivery, VV_TIME("at", entry->stated_at)))) {
        return false;
    }
    const int64_t dropped = vv_rows_int(summary, OFFERED) - versions;
    tell_outcome(import, versions, dropped);
    if (!keeps_row_ids && import->style.by_role[VV_ROLE_ROW_ID] != NULL) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "the row ids in %s are missing, repeated or used before; the versions got new "
                  "ones",
                  import->name);
    }
    return import->style.by_role[VV_ROLE_SCD_ID] == NULL || keep_ids(import, dropped);
}

static VvOk run_steps(VvImport *import, const VvLog *log, const VvTable *applied,
                      bool *table_changed) {
    const VvSql *sql = &import->sql;
    if (!vv_import_bind(import) ||
        !vv_storage_sync(sql->engine, applied, import->table, table_changed, sql->error)) {
        return false;
    }
    g_autofree char *source = source_of(import->request, import->table);
    g_autofree char *numbers = column_numbers(import);
    VvLogEntry *entry = &import->entry;
    entry->mode = "import";
    entry->source = source;
    entry->column_numbers = numbers;
    entry->digest = vv_input_digest(import->input);
    import->sql.scope = vv_table_scope(sql->engine, import->table);
    vv_scope_int(sql->scope, "load", entry->load);
    vv_scope_int(sql->scope, "last_row_id", entry->last_row_id);
    vv_import_describe_columns(import);
    return stage(import, log) && vv_tuning_expect(sql, entry->rows) && add_keys(import, log) &&
           build_timeline(import) && write_versions(import) &&
           vv_tuning_finish(sql, entry->rows, 0) && vv_log_count_changes(sql, entry) &&
           vv_log_append(sql, entry);
}

static VvInput *open_input(VvEngine *engine, const VvTable *table, const VvImportRequest *request,
                           VarveError *error) {
    const VvForeknowledge known = {.table = table, .read = request->read};
    if (request->frame != NULL) {
        return vv_input_open_frame(engine, request->frame, &known, error);
    }
    return request->extract != NULL ? vv_input_open_extract(engine, request->extract, &known, error)
                                    : vv_input_open(engine, VV_WORDS(request->path), &known, error);
}

VvOk vv_import(VvEngine *engine, const VvTable *applied, VvTable *table,
               const VvImportRequest *request, VvLoadOutcome *outcome, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
    if (log == NULL || !check_table_is_empty(log, table, error)) {
        return false;
    }
    g_autofree char *shown = vv_location_shown(request->path);
    VvImport import = {
        .sql = {engine, NULL, error},
        .request = request,
        .name = g_str_equal(request->path, "-") ? "standard input" : shown,
        .table = table,
        .input = open_input(engine, table, request, error),
        .style.all = g_ptr_array_new(),
        .entry = vv_log_start_entry(log),
    };
    *outcome = (VvLoadOutcome){.load = import.entry.load};
    bool done = import.input != NULL && run_steps(&import, log, applied, &outcome->table_changed);
    vv_scope_free(import.sql.scope);
    vv_input_close(import.input);
    vv_table_free(import.file_table);
    g_ptr_array_unref(import.style.all);
    return done;
}
